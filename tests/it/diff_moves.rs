//! How `diff` shows text that went from one file to another.

use serde_json::json;

use crate::support::*;

const KEPT: &str = "# P\n\nSee [the guide](docs/guide.md) and [the plan](docs/plan.md).\n";
const SECTION: &str = "## Handlers\n\n- Return typed errors.\n- Log each failure once.\n";

fn project(section: &str) -> Sandbox {
    Sandbox::with(&[
        ("CLAUDE.md", &format!("{KEPT}\n{section}")),
        ("docs/guide.md", ""),
        (".gitignore", "*.local.md\n"),
    ])
}

#[test]
fn text_is_followed_to_every_kind_of_file() {
    for (file, head) in [
        (".claude/rules/api.md", "---\npaths: \"api/**\"\n---\n"),
        ("api/CLAUDE.md", ""),
        (".claude/skills/api/SKILL.md", "---\ndescription: Handlers\n---\n"),
        ("docs/guide.md", ""),
        ("docs/plan.md", ""),
    ] {
        let project = project(SECTION);
        project.write("CLAUDE.md", KEPT).write(file, format!("{head}{SECTION}"));
        let diff = project.run("diff HEAD").exits(0).says(&format!("CLAUDE.md:5-8 → {file}:"));
        diff.says("0 added, 0 removed, 5 moved out")
            .omits("typed errors")
            .says("about 32 → 17 tokens");
        project.commit();
        project.run("diff HEAD HEAD~1").says("→ CLAUDE.md:5-8").omits("typed errors");
    }
}

#[test]
fn a_move_may_adjust_headings_and_links_but_no_words() {
    let project = project("## Api\n\nRead [this](docs/guide.md#a) first.\n\nNever retry.\n");
    let moved = "# Api\n\nRead [this](../docs/guide.md#a) first.\n\nAlways retry.\n";
    project.write("CLAUDE.md", KEPT).write("api/CLAUDE.md", moved);
    project.run("diff HEAD").says("- Never retry.").says("+ Always retry.").omits("first.");
    let diff = project.run("diff HEAD --json").json();
    assert_eq!(diff["moves"][0]["to"], json!({"file": "api/CLAUDE.md", "line": 1, "end_line": 3}));
    assert_eq!([&diff["files"][0]["removed"], &diff["files"][0]["moved_out"]], [6, 5]);
    assert_eq!(diff["after"]["launch"]["bytes"], KEPT.len());
}

#[test]
fn a_copy_a_shared_heading_and_a_file_that_no_one_gets_are_no_moves() {
    let project = project(SECTION);
    project.write("api/CLAUDE.md", SECTION).run("diff HEAD").omits("Moved").says("4 added");
    project.write("CLAUDE.md", KEPT).write("api/CLAUDE.md", "## Handlers\n\nOther words.\n");
    project.write("docs/unlinked.md", SECTION).write("CLAUDE.local.md", SECTION);
    project.write("docs/guide.md", "Unrelated.\n");
    project.run("diff HEAD").omits("Moved").omits("Unrelated").says("- - Return typed errors.");
}

#[test]
fn text_that_a_newly_linked_document_always_had_is_no_move() {
    let project = Sandbox::with(&[("CLAUDE.md", SECTION), ("docs/guide.md", SECTION)]);
    project.write("CLAUDE.md", KEPT).run("diff HEAD").omits("Moved");
}
