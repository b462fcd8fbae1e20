//! The faults of a file that loads late are told when it does.

use serde_json::{Value, json};

use crate::support::*;

/// The file's fault is not told at the start.
fn started(file: &str, front: &str) -> Sandbox {
    let text = format!("{front}Read `src/a.ts` first.\n");
    let project = Sandbox::citing("Hello.\n", &["src/a.ts", "src/b.ts", "api/c.ts"]);
    project.write(file, text).commit();
    project.remove("src/a.ts").commit();
    project.start_session().omits("additionalContext").says("have 1 error");
    project
}

fn called(project: &Sandbox, input: Value) -> Run {
    project.hook("audit", "PostToolUse", json!({"tool_input": input}))
}

fn read(project: &Sandbox, path: &str) -> Run {
    called(project, json!({"file_path": project.path(path)}))
}

fn with_skill() -> Sandbox {
    started(".claude/skills/ship/SKILL.md", "---\ndescription: Ships\n---\n")
}

#[test]
fn a_skills_faults_are_told_once_it_is_called_and_again_after_a_compaction() {
    let project = with_skill();
    called(&project, json!({"skill": "other"})).is_silent();
    called(&project, json!({"skill": "ship"})).says("SKILL.md:4 error [missing-path]");
    called(&project, json!({"skill": "ship"})).is_silent();
    project.hook("audit", "SessionStart", json!({"source": "compact"})).is_silent();
    project.ran("ls").is_silent();
    called(&project, json!({"skill": "ship"})).says("SKILL.md:4");
}

#[test]
fn a_skill_also_loads_when_it_is_typed_or_read() {
    let typed = json!({"command_name": "ship"});
    with_skill().hook("audit", "UserPromptExpansion", typed).says("SKILL.md:4");
    with_skill()
        .hook("audit", "UserPromptSubmit", json!({"prompt": "use $ship."}))
        .says("SKILL.md:4");
    with_skill().ran("cat .claude/skills/ship/SKILL.md").says("SKILL.md:4");
    let project = started(".claude/commands/db/seed.md", "");
    called(&project, json!({"skill": "db:seed"})).says("seed.md:1");
}

#[test]
fn a_subagent_and_its_caller_are_each_told() {
    let project = started(".claude/agents/a.md", "---\nname: critic\ndescription: Reviews\n---\n");
    let own = json!({"agent_id": "1", "agent_type": "critic"});
    project.hook("audit", "SubagentStart", own.clone()).says("a.md:5");
    project.hook("audit", "SubagentStart", own).is_silent();
    called(&project, json!({"subagent_type": "critic"})).says("a.md:5");
}

#[test]
fn a_nested_file_and_a_scoped_rule_wait_for_a_file_of_theirs() {
    for (file, front) in
        [("api/CLAUDE.md", ""), (".claude/rules/api.md", "---\npaths: api/**\n---\n")]
    {
        let project = started(file, front);
        read(&project, "src/b.ts").is_silent();
        project.ran("ls api").is_silent();
        read(&project, "api/c.ts").says(file);
        read(&project, "api/c.ts").is_silent();
    }
}

#[test]
fn a_load_that_only_the_client_knows_of_is_told_at_the_next_event() {
    let project = started("api/CLAUDE.md", "");
    let load =
        json!({"file_path": project.path("api/CLAUDE.md"), "load_reason": "nested_traversal"});
    project.hook("record-loads", "InstructionsLoaded", load).is_silent();
    project.ran("ls").says("api/CLAUDE.md:1");
    assert!(!project.has(".claude"));
}

#[test]
fn a_fault_that_was_fixed_meanwhile_is_not_told() {
    let project = with_skill();
    called(project.write("src/a.ts", ""), json!({"skill": "ship"})).is_silent();
}

#[test]
fn a_refuted_line_and_a_file_that_cannot_load_are_told_at_the_start() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Hello.\n"),
        ("api/CLAUDE.md", "Refunds take 3 days.\n"),
        (".claude/agents/a.md", "---\nname: critic\n---\nIt has no description.\n"),
    ]);
    let id = &project.run("review api/CLAUDE.md --json").json()["statements"][0]["id"];
    let verdicts = json!({"verdicts": [{"id": id, "verdict": "false", "reason": "A week."}]});
    project.pipe("review --record", &verdicts.to_string()).exits(0);
    project.start_session().says("[broken-subagent]").says("[refuted]");
    project.start_session().says("[refuted]");
}
