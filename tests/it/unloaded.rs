//! Links and text that the agent does not load.

use crate::support::*;

#[cfg(unix)]
#[test]
fn a_link_checked_out_as_text_is_never_edited() {
    let project = Sandbox::with(&[("AGENTS.md", "Use tabs.\n")]);
    project.link("CLAUDE.md", "AGENTS.md").commit();
    assert_eq!(project.found("text-symlink"), NONE);
    project.remove("CLAUDE.md").git("-c core.symlinks=false checkout CLAUDE.md");
    project.run("check --fix").exits(1).says("core.symlinks").omits("@AGENTS.md");
    assert_eq!(project.read("CLAUDE.md"), "AGENTS.md");
}

#[test]
fn memory_is_reported_at_the_line_where_it_is_cut() {
    let project = Sandbox::citing("Hello.\n", &[]);
    let file = project.memory_file();
    assert_eq!(project.write(&file, "- note\n".repeat(200)).found("truncated-memory"), NONE);
    let text = "- note\n".repeat(205);
    let found = project.write(&file, &text).worktree("other").findings("truncated-memory");
    assert!(found[0]["line"] == 201 && found[0]["severity"] == "warning", "{found:?}");
    project.run("check --fix").exits(0);
    assert_eq!(project.read(&file), text);
    assert_eq!(project.var("SKILL_CLIENT", "codex").found("truncated-memory"), NONE);
    project.write("~/.claude/settings.json", r#"{"autoMemoryEnabled": false}"#);
    assert_eq!(project.found("truncated-memory"), NONE);
}

#[test]
fn codex_has_one_budget_for_all_its_files() {
    let kilobytes = |count| ("x".repeat(1023) + "\n").repeat(count);
    let project = Sandbox::with(&[("AGENTS.md", &kilobytes(30)), ("api/AGENTS.md", &kilobytes(5))]);
    assert_eq!(project.at("api").found("truncated-launch"), NONE);
    let codex = project.var("SKILL_CLIENT", "codex");
    assert_eq!(codex.found("truncated-launch"), NONE);
    let found = codex.at("api").findings("truncated-launch");
    assert!(found[0]["file"] == "api/AGENTS.md" && found[0]["line"] == 3, "{found:?}");
    project.write("~/.codex/config.toml", "project_doc_max_bytes = 1024\n");
    codex.at("api").run("check").says("all of `api/AGENTS.md`");
    project.write(".codex/config.toml", "project_doc_max_bytes = 65536\n");
    assert_eq!(codex.at("api").found("truncated-launch"), NONE);
}
