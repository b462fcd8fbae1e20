//! The report.

mod findings;
mod log;
mod sections;
mod size;

use serde_json::{Value, json};

use crate::browser::{HOSTILE, Page, WIDTHS};
use crate::support::*;

#[test]
fn the_report_works_offline_by_keyboard_and_in_the_dark() {
    let text = format!(
        "{}\n## \\{}\n\nSee `src/a.rs` {HOSTILE}\n",
        log(&entry(TODAY, "db", "use WAL")),
        HOSTILE.replace("><", ">\\<")
    );
    let project = Sandbox::citing(&text, &["src/a.rs"]);
    project.git(&format!("commit -q --amend -m '{HOSTILE}'"));
    project.remove("src/a.rs").commit();
    project.run("report").exits(0);
    let Some(mut page) = Page::open(&project, "evolve-md-report.html") else { return };

    assert!(
        page.text("#findings pre").ends_with(HOSTILE) && page.text("#findings mark") == "src/a.rs"
    );
    assert!(page.text("#tokens").contains("window.hit") && page.text("#log").contains("db"));
    assert!(page.text("#size .steps").contains("window.hit"));
    assert_eq!(page.eval("document.querySelectorAll('#size path').length"), 1);

    (0..7).for_each(|_| page.press("Tab"));
    page.press("Enter");
    assert_eq!(page.eval("document.querySelector('#tokens details').open"), false);

    let mut background = |scheme: &str| {
        page.send(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        page.eval("getComputedStyle(document.body).backgroundColor")
    };
    assert_ne!(background("light"), background("dark"));
    page.is_inert();
}

/// Writes the report, and tries it at each width. At none may it scroll sideways.
fn at_each_width(project: &Sandbox, test: impl Fn(&mut Page)) {
    project.run("report -o ../page.html").exits(0);
    let Some(mut page) = Page::open(project, "../page.html") else { return };
    for width in WIDTHS {
        page.resize(width);
        let fits = "document.documentElement.scrollWidth <= document.documentElement.clientWidth";
        assert_eq!(page.eval(fits), true, "at {width} px");
        test(&mut page);
    }
    page.is_inert();
}

/// The text of each match that is drawn, with its white space as single spaces.
fn shown(page: &mut Page, selector: &str) -> Vec<String> {
    let script = format!(
        "[...document.querySelectorAll({})].filter(it => it.checkVisibility())
            .map(it => it.innerText.trim().replace(/\\s+/g, ' '))",
        json!(selector)
    );
    serde_json::from_value(page.eval(&script)).unwrap()
}

/// So many KB of text.
fn filler(kb: usize) -> String {
    "Be kind to all.\n".repeat(64 * kb)
}

#[test]
fn the_plan_is_that_of_compact_and_changes_nothing() {
    let section = |title: &str| {
        let lines =
            (0..60).map(|n| format!("Part {n} of the {title} is described here at length.\n"));
        format!("## {title}\n\n{}\n", String::from_iter(lines))
    };
    let old = many_entries(12, "2026-01-05");
    let text = format!("{}\n{}{}", log(&old), section("Background"), section("Design"));
    let project = Sandbox::with(&[("CLAUDE.md", &text)]);
    project.configure(json!({"file_warn_kb": 5})).commit();
    let printed = project.run("compact --budget 5KB").exits(0).stdout;
    let moves = project.run("compact --budget 5KB --json").json()["moves"].clone();
    let archived = project.run("compact --json").json()["size_after_age_out"]["kb"].clone();
    at_each_width(&project, |page| {
        let sizes = shown(page, ".moves .bars .number");
        assert!(printed.contains(&format!("{} → {} at launch", sizes[0], sizes[1])), "{sizes:?}");
        assert!(sizes[0] != sizes[1] && sizes[2] == "5.0 KB");
        assert_eq!(shown(page, ".destination code")[0], moves[0]["to"].as_str().unwrap());
        let sizes = shown(page, ".archive .bars .number");
        assert_eq!(sizes[1], format!("{:.1} KB", archived.as_f64().unwrap()));
    });
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn statements_are_counted_as_check_counts_them_and_the_grade_has_its_scale() {
    let text = "# Shop\n\n- See `src/a.rs`.\n- See `src/b.rs`.\n\
        - `src/a.rs` retries each payment three times before it gives up on the order.\n";
    let project = Sandbox::citing(text, &["src/a.rs", "src/b.rs"]);
    project.remove("src/b.rs").commit();
    let known = project.report("--coverage")["coverage"].clone();
    let counts =
        ["proved", "confirmed", "read", "false", "undecided", "unreviewed"].map(|it| &known[it]);
    assert_eq!(counts, [1, 0, 0, 1, 0, 1]);
    at_each_width(&project, |page| {
        assert_eq!(shown(page, "#statements .number"), counts.map(Value::to_string));
        assert!(page.text("#statements").contains("3 statements"));
        assert_eq!(shown(page, ".figures b")[..3], ["C", "0.1 KB", "1 of 3"]);
        assert_eq!(shown(page, ".scale li"), ["A 0", "B 1–2", "C 3–5", "D 6–11", "F 12+"]);
        assert_eq!(shown(page, ".scale [aria-current]"), ["C 3–5"]);
        assert!(page.text("#findings").contains("1 error and 0 warnings come to 3 points"));
    });
}

#[test]
fn the_totals_agree() {
    let sections = String::from_iter((0..9).map(|n| format!("## Part {n}\n\nOdd text.\n")));
    let text = format!("<!-- {} -->\n\n{}{sections}", "unsent ".repeat(300), filler(2));
    let project = Sandbox::with(&[("CLAUDE.md", &text), (".gitignore", "CLAUDE.local.md\n")]);
    project.write("CLAUDE.local.md", filler(1));
    let tokens = project.run("context --json").json()["total"]["tokens"].as_u64().unwrap();
    at_each_width(&project, |page| {
        let files = shown(page, "#tokens .launch > summary");
        let of_file = |summary: &String| summary.split(' ').nth(1).unwrap().parse::<u64>().unwrap();
        assert_eq!(files.iter().map(of_file).sum::<u64>(), tokens);
        assert!(page.text(".figures").contains(&format!("about {tokens} tokens in 2 files")));
        assert_eq!(shown(page, ".figures b")[1], "3.2 KB");
        let size = page.text("#size");
        assert!(
            size.contains("has been 2.2 KB") && size.contains("add 1.0 KB, which makes 3.2 KB")
        );
    });
}
