//! The log.

use super::*;

#[test]
fn the_log_lists_each_entry_once_under_its_age() {
    let entries = [
        entry("2026-06-02", "fresh", "thirteen days"),
        entry("2026-06-01", "due", "fourteen days"),
        entry("2026-03-18", "long", &"word ".repeat(200)),
        entry("2026-03-17", "old", "ninety days"),
        "- ~~2026-06-10 — **gone** — struck. Why: it broke once.~~\n".to_owned(),
    ];
    let project = Sandbox::with_log(&entries.concat());
    at_each_width(&project, |page| {
        let groups = [
            "By tag",
            "Under 14 days old: 1 entry, 0.1 KB",
            "14 to 89 days old: 2 entries, 1.1 KB",
            "90 days or older: 1 entry, 0.1 KB",
            "Struck: 1 entry, 0.1 KB",
        ];
        assert_eq!(shown(page, "#log h3"), groups);
        let rows = shown(page, "#log .entries tbody tr");
        assert!(rows[1].starts_with("2026-03-18 1.0 KB 7 long — word"), "{rows:?}");
        assert!(rows[2].starts_with("2026-06-01 0.1 KB 6 due — fourteen days"), "{rows:?}");
        assert_eq!((rows.len(), &*shown(page, ".figures b")[3]), (5, "5"));
    });
}

#[test]
fn the_log_has_totals_by_tag() {
    let entries = [
        entry(TODAY, "ui", "short"),
        entry(TODAY, "db", &"word ".repeat(200)),
        entry("2026-01-05", "DB", &"word ".repeat(200)),
        format!("- {TODAY} — an entry without a tag\n"),
    ];
    let project = Sandbox::with_log(&entries.concat());
    at_each_width(&project, |page| {
        let totals = ["db 2 entries 2.1 KB", "ui 1 entry 0.1 KB", "no tag 1 entry 0.1 KB"];
        assert_eq!(shown(page, "#log .tags tr"), totals);
    });
}

#[test]
fn an_entrys_marks_become_styles_and_its_html_stays_text() {
    let entries = [
        entry(TODAY, "cut", &format!("it is **{}end**", "very ".repeat(40))),
        entry(TODAY, "html", &format!("**bold** {HOSTILE}")),
        entry(TODAY, "marks", "see `src/**`, [the guide](//x.test) and ![this](//x.test/a.png)"),
        format!("- ~~{TODAY} — **gone** — *old*.~~\n"),
    ];
    let project = Sandbox::with_log(&entries.concat());
    at_each_width(&project, |page| {
        let rows = shown(page, "#log .entries td:last-child");
        assert!(rows[0].ends_with('…') && !rows[0].contains('*'), "{rows:?}");
        assert!(rows[1].starts_with(&format!("html — bold {HOSTILE}")), "{rows:?}");
        assert!(rows[2].starts_with("marks — see src/**, the guide and this."), "{rows:?}");
        assert_eq!(rows[3], "gone — old.");
        assert_eq!(shown(page, "#log strong")[1], "bold");
        assert!(shown(page, "#log a").is_empty());
    });
}
