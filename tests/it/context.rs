use serde_json::json;

use crate::support::*;

#[test]
fn every_file_has_its_reason_and_cost() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "# P\n\n<!-- stripped -->\n@docs/a.md\n\n## Build\n\nRun make.\n"),
        ("docs/a.md", "Imported.\n"),
        ("pkg/CLAUDE.md", "Nested.\n"),
        ("web/CLAUDE.md", "Elsewhere.\n"),
        (".claude/rules/rust.md", "---\npaths: \"*.rs\"\n---\nRule.\n"),
        (".claude.local.md", "Mine.\n"),
    ]);
    project.write("~/.claude/CLAUDE.md", "User.\n");
    insta::assert_snapshot!(project.run("context pkg/a.rs").exits(0).stdout);
}

#[test]
fn safe_cuts_are_named_by_their_lines() {
    let tree: String = (0..40).map(|n| format!("├── dir{n}/\n")).collect();
    let project = Sandbox::citing(
        &format!(
            "## Layout\n```\n{tree}```\n## Rules\n- Never force a push.\n- Never force a push.\n"
        ),
        &[],
    );
    let file = &project.run("context --json").json()["launch"][0];
    let lines: Vec<_> = file["cuts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cut| [&cut["line"], &cut["end_line"]])
        .collect();
    assert_eq!(json!(lines), json!([[2, 43], [46, 46]]));
    let sections = file["sections"]
        .as_array()
        .unwrap()
        .iter()
        .map(|section| section["bytes"].as_u64().unwrap());
    assert_eq!(file["bytes"], sections.sum::<u64>());
}

#[test]
fn a_worktree_inside_the_repository_is_not_counted_twice() {
    let project = Sandbox::citing("Run the whole suite before you push.\n", &[]);
    project.git("worktree add -q .claude/worktrees/a");
    for place in [".", ".claude/worktrees/a"] {
        let costs = project.at(place).run("context --json").json();
        assert_eq!(
            (costs["launch"].as_array().unwrap().len(), &costs["on_demand"]),
            (1, &json!([]))
        );
    }
}

#[test]
fn diff_shows_words_sizes_findings_and_grades() {
    let long = |count: &str| {
        format!("{} there are {count} plugins {}\n", "before ".repeat(20), "after ".repeat(20))
    };
    let project =
        Sandbox::citing(&format!("{}Old line.\nSee `src/a.rs`.\n", long("four")), &["src/a.rs"]);
    project
        .write("CLAUDE.md", format!("{}See `src/a.rs`.\nNew line.\n", long("five")))
        .remove("src/a.rs")
        .commit();
    let diff =
        project.run("diff HEAD~1 HEAD").exits(0).says("grade A → C").says("2 added, 2 removed");
    diff.says("~ … before before before there are [-four-] {+five+} plugins after")
        .says("- Old line.")
        .says("Findings gained");
    assert_eq!(project.run("diff HEAD HEAD~1 --json").json()["resolved"][0]["text"], "src/a.rs");
    project.run("diff HEAD").exits(0).says("No instruction file changed");
    project.run("diff nothing").exits(2).says("nothing");
}

#[test]
fn the_report_replaces_only_a_report() {
    let project = Sandbox::with_log("");
    project.run("report").exits(0);
    project.run("report").exits(0);
    project.run("report -o CLAUDE.md").exits(2).says("not a report");
}
