use serde_json::json;

use crate::support::skills::{skill, subagent};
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
    let project = project.var("CLAUDE_CODE_MANAGED_SETTINGS_PATH", project.path("~/managed"));
    insta::assert_snapshot!(project.run("context pkg/a.rs").exits(0).stdout);
}

#[test]
fn the_session_total_has_the_managed_file_the_memory_and_the_listings() {
    let project = Sandbox::citing("Use tabs.\n", &[]);
    let project = project.var("CLAUDE_CODE_MANAGED_SETTINGS_PATH", project.path("~/managed"));
    project.write("~/managed/CLAUDE.md", "Be safe.\n");
    project.write("~/.claude/settings.json", r#"{"autoMemoryDirectory": "~/notes"}"#);
    project.write("~/notes/MEMORY.md", "- note\n".repeat(205));
    project.write(".claude/skills/a/SKILL.md", skill("Short", ""));
    project.write(".claude/skills/b/SKILL.md", skill("Much longer", ""));
    project.write(".claude/commands/c.md", "---\ndisable-model-invocation: true\n---\n");
    project.write(".claude/agents/d.md", subagent("critic", ""));
    project.plugin("asleep", false, &[("agents/e.md", ""), ("commands/f.md", &skill("F", ""))]);

    let launch_cost = project.run("context --json").json();
    let bytes = |key: &str| launch_cost[key]["bytes"].as_u64().unwrap();
    assert_eq!([bytes("total"), bytes("managed"), bytes("memory")], [10, 9, 1400]);
    let parts = ["total", "managed", "memory", "skills", "subagents"];
    assert_eq!(bytes("session_total"), parts.map(bytes).iter().sum::<u64>());
    let names = |key: &str| {
        json!(Vec::from_iter(
            launch_cost[key]["entries"].as_array().unwrap().iter().map(|it| &it["name"])
        ))
    };
    assert_eq!([names("skills"), names("subagents")], [json!(["b", "a"]), json!(["critic"])]);
    project.run("context").says("MEMORY.md  (auto memory, cut off from line 201)").says("critic");
    project.run("context --agent codex").omits("MEMORY.md").omits("managed").omits("critic");
}

#[test]
fn a_listing_costs_no_more_than_its_budget() {
    let project = Sandbox::plain();
    for at in 0..30 {
        project.write(&format!(".claude/commands/c{at}.md"), skill(&"x".repeat(1000), ""));
    }
    assert_eq!(project.run("context --json").json()["skills"]["bytes"], 30_000);
    project.run("context").says("descriptions are dropped past 30000").says("25 smaller skills");
}

#[test]
fn a_listing_that_cannot_be_read_is_said_to_be_left_out() {
    let project = Sandbox::citing("Use tabs.\n", &[]);
    project.write("~/.claude/plugins/installed_plugins.json", "{");
    project.run("context").exits(0).says("Not counted: skills").says("installed_plugins.json");
}

#[test]
fn codex_has_its_own_files_and_a_place_where_it_stops() {
    let rules = "123456789\n".repeat(2000);
    let project = Sandbox::with(&[
        ("CLAUDE.md", "For Claude.\n"),
        ("AGENTS.md", &rules),
        ("api/AGENTS.md", &rules),
        ("api/v1/AGENTS.md", "Last.\n"),
    ]);
    project.run("context --agent codex").says("AGENTS.md  (project file)").omits("Cut off");
    let inner = project.at("api/v1");
    inner.run("context").omits("Cut off");
    inner.run("context --agent codex").says("from api/AGENTS.md:1277").says("v1/AGENTS.md is not");
    let launch_cost = inner.run("context --agent codex --json").json();
    let sizes =
        [&launch_cost["total"], &launch_cost["session_total"], &launch_cost["cutoff"]["lost"]];
    assert_eq!(sizes.map(|size| &size["bytes"]), [40_006, 32_768, 7_238]);
    project.run("context --agent other").exits(2).says("claude, codex");
}

#[test]
fn sections_form_a_tree_with_totals() {
    let small: String = (0..30).map(|n| format!("### S{n:02}\n")).collect();
    let text = format!("Intro line.\n## One\n{small}## Two\n### Big\n{}\n", "x".repeat(399));
    let project = Sandbox::citing(&text, &[]);
    let shown =
        project.run("context").says("0.41     104      Two (line 33)\n    0.40     102        Big");
    shown.says("0.24      62      One (line 2)").says("28        14 smaller sections");
    let sections = &project.run("context --json").json()["launch"][0]["sections"];
    let sizes = |at: usize| {
        json!([sections[at]["depth"], sections[at]["bytes"], sections[at]["total"]["bytes"]])
    };
    assert_eq!(json!([0, 1, 2].map(sizes)), json!([[0, 12, 12], [0, 7, 247], [1, 8, 8]]));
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
