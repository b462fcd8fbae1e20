//! Which files Codex reads, and the forms in which it edits them.

use serde_json::json;

use crate::support::*;

fn loaded(project: &Sandbox) -> Run {
    project.run("context --agent codex").exits(0)
}

#[test]
fn claude_md_loads_only_where_it_is_set_as_a_fallback() {
    let project = Sandbox::with(&[("CLAUDE.md", "See [a](gone.md).\n"), ("TEAM.md", "Tabs.\n")]);
    let codex = project.var("SKILL_CLIENT", "codex");
    loaded(&project).omits("CLAUDE.md");
    codex.start_session().omits("gone.md");

    let fallbacks = "project_doc_fallback_filenames = ['CLAUDE.md', 'TEAM.md']\r\n";
    loaded(project.write("~/.codex/config.toml", fallbacks)).says("CLAUDE.md").omits("TEAM.md");
    codex.start_session().says("gone.md");
    loaded(project.remove("CLAUDE.md")).says("TEAM.md");
    loaded(project.write("AGENTS.md", "Spaces.\n")).says("AGENTS.md").omits("TEAM.md");
}

#[test]
fn a_projects_fallbacks_reach_only_its_own_markdown() {
    let project = Sandbox::with(&[(".env", "KEY=1\n"), ("docs/TEAM.md", "Tabs.\n")]);
    project.write("~/diary.md", "Private.\n");
    let names = json!([".env", "../home/diary.md", project.path("~/diary.md"), "docs/TEAM.md"]);
    project.write(".codex/config.toml", format!("project_doc_fallback_filenames = {names}\n"));
    loaded(&project).says("docs/TEAM.md").omits("diary").omits(".env");
}

#[test]
fn a_patch_is_linted_in_every_form_that_codex_applies() {
    let project = Sandbox::with(&[("AGENTS.md", "No log.\n"), ("my api/AGENTS.md", &log(""))]);
    let lint = |lead: &str, path: &str| {
        let patch = format!("*** Begin Patch\n*** Update File: {path}\n@@\n+- x\n*** End Patch");
        let input = json!({"command": format!("{lead} <<'END'\n{patch}\nEND")});
        let payload = json!({"tool_name": "Bash", "tool_input": input});
        project.var("SKILL_CLIENT", "codex").hook("lint", "PreToolUse", payload)
    };
    lint("applypatch", "my api/AGENTS.md").denies("not applied");
    lint("cd 'my api' && apply_patch", "AGENTS.md").denies("not applied");
    lint("apply_patch", "AGENTS.md").is_silent();
    lint("cd 'my api' && cat", "AGENTS.md").is_silent();
}
