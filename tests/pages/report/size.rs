//! Size over time.

use super::*;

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
            ["+8.0 KB", "+3.0 KB", "+2.0 KB", "+1.0 KB", "−4.0 KB", "−4.0 KB"]
        );
        let dates = ["2026-02-10", TODAY, "2026-03-10", "2026-01-10", "2026-03-20", "2026-04-10"];
        assert_eq!(shown(page, ".steps time"), dates);
        assert!(shown(page, ".steps li")[1].contains("not committed yet"));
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
        let today = [60, 100, 150, 140, 120, 90].map(|kb| (kb, TODAY));
        for (kb, date) in [(10, start), (30, start)].into_iter().chain(today) {
            project.write("docs/long.txt", filler(kb)).write("CLAUDE.md", "@docs/long.txt\n");
            commit_on(&project, date, "Grow");
        }
        at_each_width(&project, |page| {
            assert_eq!(page.eval(FAULTS), json!([]), "from {start}");
            let dates = shown(page, ".chart .date");
            assert!(dates.len() >= 2 && dates.iter().all(|it| it.starts_with("20")), "{dates:?}");
            assert_eq!(shown(page, ".chart .pin").len(), 8);
        });
    }
}

#[test]
fn what_made_the_file_grow_is_listed_although_every_cut_is_larger() {
    let (project, mut kb) = (empty_repository(), 0);
    for round in 0..6 {
        for step in [2, 2, 2, -4] {
            kb += step;
            project.write("CLAUDE.md", filler(usize::try_from(kb).unwrap()));
            commit_on(&project, &format!("2026-0{}-10", round + 1), "Edit");
        }
    }
    at_each_width(&project, |page| {
        assert_eq!(shown(page, ".steps b"), [&["+2.0 KB"; 5][..], &["−4.0 KB"; 3]].concat());
        let headings = [
            "What made it grow: 18 changes added 36.0 KB, 10.0 KB of it in the 5 below",
            "The largest cuts: 6 changes removed 24.0 KB, 12.0 KB of it in the 3 below",
        ];
        assert_eq!(shown(page, "#size h3"), headings);
        assert_eq!(shown(page, ".chart .pin.cut"), ["6", "7", "8"]);
    });
}
