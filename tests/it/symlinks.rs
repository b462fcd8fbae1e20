//! Links that stand where an agent looks, and lead nowhere.
#![cfg(unix)]

use serde_json::json;

use crate::support::*;

const CHECK: &str = "dangling-symlink";
const SKILL: &str = "---\nname: glaze\ndescription: Glazes\n---\nDip twice.\n";

#[test]
fn a_link_whose_skill_has_moved_is_given_the_new_place() {
    let project = Sandbox::with(&[(".agents/skills/glaze/SKILL.md", SKILL)]);
    project.link(".claude/skills/glaze", "../../.agents/skills/glaze").commit();
    project.is_clean();
    let commit = project.rename(".agents/skills/glaze", "tools/glaze").commit();
    project.run("check").exits(1).says("point the link at `../../tools/glaze`");
    assert_eq!(project.findings(CHECK)[0]["evidence"]["commit"], commit);
    assert_eq!(project.report("--since HEAD")["findings"], json!([]));
    project.run("check --since HEAD~").exits(1);
}

#[test]
fn every_place_that_an_agent_reads_is_looked_at() {
    let read = [
        ".agents/skills",
        ".claude/agents/a.md",
        ".claude/commands/group/a.md",
        ".claude/rules/a.md",
        ".claude/skills/a/SKILL.md",
        ".cursor/rules/a.mdc",
        "api/.claude",
        "api/CLAUDE.md",
    ];
    let project = Sandbox::citing("Hello.\n", &[]);
    for link in read.iter().chain(&[".claude/skills/a/data", ".claude/notes.md", "docs/a.md"]) {
        project.link(link, "gone");
    }
    let mut found = project.found(CHECK);
    found.sort();
    assert_eq!(found, read);
}

#[test]
fn a_target_that_may_be_on_another_machine_is_no_error() {
    let project = Sandbox::with(&[(".gitignore", "vendor\n")]);
    project.link(".claude/skills/a", "../../vendor/a").commit();
    project.is_clean();
    project.run("check --hints").exits(0).says("is not installed");
    project.link(".claude/skills/b", "../../../elsewhere/b");
    project.run("check").exits(0).says("warning[dangling-symlink]");
}
