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

fn commit_on(project: &Sandbox, date: &str, subject: &str) -> String {
    let dated = project.var("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z"));
    dated.git("add -A");
    dated.git(&format!("commit -q --allow-empty -m '{subject}'"));
    dated.git("rev-parse --short=7 HEAD")
}

fn empty_repository() -> Sandbox {
    let project = Sandbox::plain();
    project.git("init -q -b main");
    project
}

/// So many KB of text.
fn filler(kb: usize) -> String {
    "Be kind to all.\n".repeat(64 * kb)
}

#[test]
fn a_file_counts_only_from_the_commit_that_imports_it() {
    let project = empty_repository();
    project.write("CLAUDE.md", filler(20));
    let first = commit_on(&project, "2026-01-10", "Start");
    project.write("AGENTS.md", filler(30));
    commit_on(&project, "2026-02-10", "Copy for other agents");
    project.write("CLAUDE.md", "@AGENTS.md\n");
    let import = commit_on(&project, "2026-04-10", "Import the copy");
    project.write("src/a.rs", "");
    commit_on(&project, "2026-05-10", "Add code");
    at_each_width(&project, |page| {
        let text = page.text("#size");
        assert!(text.contains("from 20.0 KB on 2026-01-10 to 30.0 KB today"), "{text}");
        assert!(!text.contains("peak") && text.contains("budget for the launch is 40.0 KB"));
        let steps = [
            format!(
                "1 +20.0 KB on 2026-01-10, in {first} Start 0.0 KB → 20.0 KB: CLAUDE.md began to load"
            ),
            format!(
                "2 +10.0 KB on 2026-04-10, in {import} Import the copy 20.0 KB → 30.0 KB: AGENTS.md began to load, CLAUDE.md shrank"
            ),
        ];
        assert_eq!(shown(page, ".steps li"), steps);
        // The line reaches 30 KB of the 40 at which the budget is drawn.
        let height = "document.querySelector('path.size').getBBox().height
            / (1000 - document.querySelector('line.budget').y1.baseVal.value)";
        assert!((page.eval(height).as_f64().unwrap() - 0.75).abs() < 0.01);
    });
}

#[test]
fn the_chart_has_rules_and_links_that_are_gone_and_work_that_is_not_committed() {
    let project = empty_repository();
    project
        .write("docs/a.txt", "")
        .write("notes/all.md", filler(1))
        .link("CLAUDE.md", "notes/all.md");
    project
        .write(".claude/rules/web/scoped.md", format!("---\npaths: docs/*\n---\n{}", filler(50)));
    commit_on(&project, "2026-01-10", "Start");
    project.write(".claude/rules/web/all.md", filler(8));
    commit_on(&project, "2026-02-10", "Add a rule");
    project.write("notes/all.md", filler(3));
    commit_on(&project, "2026-03-10", "Write behind the link");
    project.write(".claude/rules/web/all.md", filler(4));
    commit_on(&project, "2026-03-20", "Trim the rule");
    project.write(".claude/settings.json", r#"{"claudeMdExcludes": ["**/web/all.md"]}"#);
    commit_on(&project, "2026-04-10", "Exclude the rule");
    project.remove(".claude/rules/web/all.md");
    commit_on(&project, "2026-05-10", "Remove it");
    project.write("notes/all.md", filler(6));
    at_each_width(&project, |page| {
        assert!(page.text("#size").contains("Its peak was 11.0 KB, on 2026-03-10"));
        assert_eq!(
            shown(page, ".steps b"),
            ["+8.0 KB", "−4.0 KB", "−4.0 KB", "+3.0 KB", "+2.0 KB"]
        );
        let dates = ["2026-02-10", "2026-03-20", "2026-04-10", TODAY, "2026-03-10"];
        assert_eq!(shown(page, ".steps time"), dates);
        assert!(shown(page, ".steps li")[3].contains("not committed yet"));
    });
}

#[test]
fn a_shallow_clone_says_so_and_blames_no_commit_for_what_came_before() {
    let project = Sandbox::with(&[("CLAUDE.md", &filler(2))]);
    project.commit();
    project.git(&format!("clone -q --depth 1 'file://{}' ../clone", project.root.display()));
    let mut clone = project.at(".");
    clone.root = project.root.with_file_name("clone");
    at_each_width(&clone, |page| {
        assert!(page.text("#size").contains("shallow clone"));
        assert!(shown(page, ".steps li").is_empty());
    });
}

#[test]
fn the_charts_labels_are_dated_readable_and_apart() {
    const FAULTS: &str = "(() => {
        const card = document.querySelector('#size').getBoundingClientRect();
        const labels = [...document.querySelectorAll('.chart span')].filter(it => it.checkVisibility());
        const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return labels.filter(label => {
            const box = label.getBoundingClientRect();
            return box.height < 12 || box.left < card.left || box.right > card.right
                || labels.some(other => other !== label && overlap(box, other.getBoundingClientRect()));
        }).map(label => label.textContent);
    })()";
    for start in ["2026-06-10", "2026-03-25", "2025-12-19", "2014-01-01"] {
        let project = empty_repository();
        for (kb, date) in [(10, start), (30, start), (60, TODAY), (100, TODAY), (150, TODAY)] {
            project.write("docs/long.txt", filler(kb)).write("CLAUDE.md", "@docs/long.txt\n");
            commit_on(&project, date, "Grow");
        }
        at_each_width(&project, |page| {
            assert_eq!(page.eval(FAULTS), json!([]), "from {start}");
            let dates = shown(page, ".chart .date");
            assert!(dates.len() >= 2 && dates.iter().all(|it| it.starts_with("20")), "{dates:?}");
            assert_eq!(shown(page, ".chart .pin").len(), 5);
        });
    }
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
        assert_eq!(shown(page, ".destinations code")[0], moves[0]["to"].as_str().unwrap());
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
fn a_fix_says_what_it_adds_to_the_launch_if_it_adds_a_file() {
    let guide = format!("<!-- {} -->\n\n@more.md\n\n{}", "unsent ".repeat(300), filler(30));
    let project = Sandbox::with(&[
        ("CLAUDE.md", "@docs/guide.md\n\nSee `src/a.rs`.\n"),
        ("docs/guide.md", &guide),
        ("docs/more.md", &filler(15)),
        ("src/a.rs", "fn a() {}\n"),
    ]);
    project.rename("docs", "manual").rename("src/a.rs", "src/b.rs").commit();
    at_each_width(&project, |page| {
        assert_eq!(page.text("#findings").matches("corrects this").count(), 2);
        let adds = shown(page, ".adds");
        assert_eq!(adds.len(), 1);
        assert!(adds[0].starts_with("The fix adds 45.0 KB to the launch"), "{adds:?}");
        assert!(adds[0].ends_with("over the budget of 40.0 KB."), "{adds:?}");
        assert!(page.text("#findings").contains("45.0 KB more"));
    });
}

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
            "Under 14 days old: 1 entry, 0.1 KB",
            "14 to 89 days old: 2 entries, 1.1 KB",
            "90 days or older: 1 entry, 0.1 KB",
            "Struck: 1 entry, 0.1 KB",
        ];
        assert_eq!(shown(page, "#log h3"), groups);
        let rows = shown(page, "#log tbody tr");
        assert!(rows[1].starts_with("2026-03-18 1.0 KB 7 long word"), "{rows:?}");
        assert!(rows[2].starts_with("2026-06-01 0.1 KB 6 due fourteen days"), "{rows:?}");
        assert_eq!((rows.len(), &*shown(page, ".figures b")[3]), (5, "5"));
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
        let rows = shown(page, "#tokens .number");
        assert_eq!(rows.iter().map(|it| it.parse::<u64>().unwrap()).sum::<u64>(), tokens);
        assert!(page.text(".figures").contains(&format!("about {tokens} tokens in 2 files")));
        assert_eq!(shown(page, ".figures b")[1], "3.2 KB");
        let size = page.text("#size");
        assert!(
            size.contains("has been 2.2 KB") && size.contains("add 1.0 KB, which makes 3.2 KB")
        );
    });
}
