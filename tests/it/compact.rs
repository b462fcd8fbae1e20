use serde_json::json;

use crate::support::*;

const RULE: &str = "Never run migrations against the shared database.\n";
const Q2: &str = "docs/decisions/2026-Q2.md";

fn replaced() -> (Sandbox, String) {
    let new = "- 2026-06-14 — **db** — use WAL. Why: locks. Supersedes: 2026-04-01 db\n";
    let items = [
        new,
        &entry("2026-04-02", "ci", "pin the image"),
        &entry("2026-04-01", "db", "use a journal"),
    ]
    .concat();
    let text = format!("{RULE}\n{}", log(&items));
    (Sandbox::with(&[("CLAUDE.md", &text)]), text)
}

#[test]
fn the_plan_lists_its_steps_in_order_and_changes_nothing() {
    let (project, text) = replaced();
    insta::assert_snapshot!(project.run("compact").exits(0).stdout);
    assert_eq!(project.run("compact --json").json()["age_out"]["count"], 2);
    assert_eq!(project.read("CLAUDE.md"), text);
}

#[test]
fn only_entries_on_one_subject_merge() {
    let burst = [
        ("auth", "Tokens expire hourly"),
        ("ci", "Pin the image in `build.yml`"),
        ("auth-ui", "Show a spinner"),
        ("release", "Tags trigger `build.yml` twice on forks and mirrors"),
        ("jobs", "Retries repeat the payment"),
        ("billing", "A retry repeats a payment"),
        ("css", "Avoid floats"),
    ];
    let merged = |picked: &[usize]| {
        let items = picked.iter().map(|at| entry("2026-06-10", burst[*at].0, burst[*at].1));
        let plan = Sandbox::with_log(&items.collect::<String>()).run("compact --json").json();
        json!(Vec::from_iter(plan["merge"].as_array().unwrap().iter().map(|it| &it["lines"])))
    };
    assert_eq!(merged(&[0, 1, 2, 3, 4, 5, 6]), json!([[5, 7], [6, 8], [9, 10]]));
    assert_eq!(merged(&[0, 1, 4, 6]), json!([]));
    assert_eq!(merged(&[0, 2]), json!([]));
}

#[test]
fn a_burst_over_two_days_merges_and_a_graduated_tag_starts_afresh() {
    let burst = [("10", "db-a"), ("10", "db-b"), ("09", "db-c"), ("09", "db")];
    let plan = |items: String| Sandbox::with_log(&items).run("compact --json").json();
    let merge = plan(burst.map(|(day, tag)| entry(&format!("2026-06-{day}"), tag, tag)).concat());
    assert_eq!(merge["merge"][0]["count"], 4);

    let two = [entry("2026-05-01", "db", "x"), entry("2026-04-20", "db", "y")].concat();
    assert_eq!(
        plan(format!("{two}{}", entry("2026-04-01", "db", "z")))["graduate"][0]["topic"],
        "db"
    );
    let graduated = "- 2026-04-01 — **db** — graduated → see Conventions § Database\n";
    assert_eq!(plan(format!("{two}{graduated}"))["graduate"], json!([]));
}

#[test]
fn apply_moves_no_live_entry() {
    let (project, _) = replaced();
    project.run("compact --apply").exits(0).says("Struck 1");
    assert!(
        project.read(Q2).contains("use a journal")
            && project.read("CLAUDE.md").contains("pin the image")
    );
    project.run("compact --verify").exits(0).says(&format!("moved to {Q2}: 1 entry"));
    project.run("compact --apply").exits(0).says("Nothing can be done");
    assert_eq!(project.found("supersedes"), NONE);
}

#[test]
fn verify_prints_whatever_is_lost() {
    let (project, text) = replaced();
    project.run("compact").exits(0);
    let pinned = entry("2026-04-02", "ci", "pin the image");
    project.write("CLAUDE.md", text.replace(RULE, "").replace(&pinned, ""));
    project.run("compact --verify").exits(1).says(RULE).says(&pinned);
    project.write("docs/rules.md", format!("{RULE}\n{pinned}"));
    project.run("compact --verify").exits(1).says("nothing leads to it");
    project.write("CLAUDE.md", project.read("CLAUDE.md") + "\nSee `docs/rules.md`.\n");
    project.run("compact --verify").exits(0).says("moved to docs/rules.md: 1 entry, 1 rule");
}

#[test]
fn undo_restores_the_start_unless_that_would_discard_an_edit() {
    let (project, text) = replaced();
    project.run("compact --undo").exits(2).says("nothing to undo");
    project.run("compact --apply").exits(0);
    project.run("archive --cutoff 2026-05-01 --apply").exits(0);
    let compacted = project.read("CLAUDE.md");
    project.write("CLAUDE.md", format!("{compacted}\nA later rule.\n"));
    project.run("compact --undo").exits(2).says("A later rule.");
    project.write("CLAUDE.md", compacted).run("compact --undo").exits(0);
    assert!(project.read("CLAUDE.md") == text && !project.has(Q2));
}

#[test]
fn an_edit_between_two_steps_is_not_taken_for_the_compactions_own() {
    let (project, text) = replaced();
    project.run("compact --apply").exits(0);
    project.write("CLAUDE.md", format!("A later rule.\n\n{}", project.read("CLAUDE.md")));
    project.run("archive --cutoff 2026-05-01 --apply").exits(0);
    project.run("compact --undo").exits(2).says("A later rule.");
    project.run("compact --verify").exits(0);
    project
        .run("compact --undo")
        .exits(0)
        .says("went with it:\nA later rule.")
        .says("Removed docs");
    assert_eq!(project.read("CLAUDE.md"), text);
}

#[test]
fn undo_never_takes_a_new_lesson() {
    let (project, _) = replaced();
    project.run("compact --apply").exits(0);
    project.run("note cache Expire --why staleness").exits(0);
    project.run("compact --verify").exits(0);
    project.run("compact --undo").exits(2).says("Expire");
}

#[test]
fn a_rule_that_was_commented_out_is_lost() {
    let (project, text) = replaced();
    project.run("compact").exits(0);
    project.write("CLAUDE.md", text.replace(RULE, &format!("<!--\n{RULE}-->\n")));
    project.run("compact --verify").exits(1).says(RULE);
}

#[test]
fn what_may_still_hold_after_a_strike_waits_for_a_decision() {
    let updated = "- ~~2026-02-02 — **ui** — Use z.~~ UPDATE: always use w.\n";
    let reverted = "- ~~2026-02-01 — **ui** — Use y.~~ Reverted in the next release.\n";
    let old = entry("2026-01-05", "db", "use Postgres");
    let project = Sandbox::with_log(&format!("{updated}{reverted}{old}{RULE}"));
    project.run("note db SQLite --supersedes '2026-01-05 db'").exits(0);
    project.run("compact --apply").exits(0).says("Moved 1 entry");
    let text = project.read("CLAUDE.md");
    assert!(text.contains(updated) && text.contains(&format!(".~~\n{RULE}")), "{text}");
}

#[test]
fn undo_is_refused_after_a_commit() {
    let (project, text) = replaced();
    project.run("compact").exits(0);
    project.write("CLAUDE.md", format!("Never deploy on Friday.\n\n{text}")).commit();
    project.run("compact --verify").exits(0);
    project.run("compact --undo").exits(2).says("git revert");
    assert!(project.read("CLAUDE.md").contains("Friday"));
}

#[test]
fn undo_works_only_on_the_branch_where_the_compaction_began() {
    let (project, text) = replaced();
    project.run("compact --apply").exits(0);
    project.git("switch -qc other");
    project.run("compact --undo").exits(2).says("began on `main`");
    project.git("switch -q main");
    project.run("compact --undo").exits(0);
    assert_eq!(project.read("CLAUDE.md"), text);
}

#[test]
fn undo_knows_a_new_lesson_that_was_archived_with_its_links_adjusted() {
    let (project, _) = replaced();
    project.run("compact").exits(0);
    project.run("note cache 'See [this](notes.md)'").exits(0);
    project.run(&format!("archive --cutoff {TODAY} --apply")).exits(0);
    project.run("compact --undo").exits(2).says("note it again");
    assert!(project.read(Q2).contains("[this]"));
}
