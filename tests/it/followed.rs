//! What a session is told when it follows a line, and that fails.

use serde_json::json;

use crate::support::*;

fn started(text: &str, files: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::with(&[&[("CLAUDE.md", text)], files].concat());
    project.start_session();
    project
}

fn with_tool() -> Sandbox {
    started(
        "# App\n\n```sh\n# Serve\nfrob serve --dev\n```\n\nMigrate with `frob up <name>`.\n",
        &[],
    )
}

fn in_next_session(project: &Sandbox, command: &str) -> Run {
    let payload =
        json!({"session_id": "next", "tool_input": {"command": command}, "error": "Exit code 1"});
    project.hook("audit", "PostToolUseFailure", payload)
}

#[test]
fn a_documented_command_that_fails_is_told_once_whatever_the_tool() {
    let project = with_tool();
    project.failed("frob serve --dev 2>&1", 127).says("CLAUDE.md:5 `frob serve --dev`");
    project.failed("frob serve --dev", 1).is_silent();
    project.failed("CI=1 timeout 60 frob up users", 2).says("CLAUDE.md:8 `frob up <name>`");
    in_next_session(&project, "frob serve --dev").says("CLAUDE.md:5");
}

#[test]
fn line_endings_and_other_scripts_make_no_difference() {
    let project = started("\u{feff}```sh\r\nfrob 文档/é\r\n```\r\n\r\n`frob ünï`\r\n", &[]);
    project.failed("frob 文档/é", 1).says("CLAUDE.md:2");
    project.failed("frob ünï", 1).says("CLAUDE.md:5");
}

#[test]
fn a_failure_that_may_be_anothers_is_not_told() {
    let project = with_tool();
    for command in [
        "frob serve",
        "frob serve --dev --port 1",
        "frob serve --dev | grep ok",
        "frob serve --dev; false",
        "ls nowhere && frob serve --dev",
        "cd /tmp && frob serve --dev",
    ] {
        project.failed(command, 1).is_silent();
    }
    for stopped in [124, 130, 143] {
        project.failed("frob serve --dev", stopped).is_silent();
    }
    project.failed("frob serve --dev", 1).says("CLAUDE.md:5");
}

#[test]
fn a_hidden_status_does_not_show_that_a_command_works() {
    let project = with_tool();
    for command in ["frob serve --dev | tail", "frob serve --dev &", "frob serve --dev || true"] {
        project.ran(command).is_silent();
    }
    let input = json!({"command": "frob serve --dev", "run_in_background": true});
    project.hook("audit", "PostToolUse", json!({"tool_input": input})).is_silent();
    project.failed("frob serve --dev", 1).says("CLAUDE.md:5");
}

#[test]
fn a_command_that_has_worked_is_not_told_until_its_definition_changes() {
    let scripts = |scripts: &str| format!("{{\n  \"scripts\": {{\n    {scripts}\n  }}\n}}\n");
    let test = r#""test": "vitest""#;
    let project = started("Run `npm test`.\n", &[("package.json", &scripts(test))]);
    project.ran("npm test").is_silent();
    project.write("package.json", scripts(&format!("{test},\n    \"dev\": \"vite\"")));
    in_next_session(&project, "npm test").is_silent();
    in_next_session(&project.worktree("lane"), "npm test").is_silent();
    project.write("package.json", scripts(r#""test": "jest""#));
    project.failed("npm test", 1).says("CLAUDE.md:1");

    let project = started("Run `npm test`.\n", &[("package.json", r#"{"scripts":{"test":"a"}}"#)]);
    project.ran("npm test").is_silent();
    project
        .write("package.json", r#"{"scripts":{"test":"a","b":"c"}}"#)
        .failed("npm test", 1)
        .is_silent();
    project
        .write("package.json", r#"{"scripts":{"test":"b"}}"#)
        .failed("npm test", 1)
        .says("CLAUDE.md:1");

    let project = started("Run `./seed.sh`.\n", &[("seed.sh", "psql")]);
    project.ran("./seed.sh").is_silent();
    project.failed("./seed.sh", 1).is_silent();
    project.write("seed.sh", "mysql").failed("./seed.sh", 1).says("CLAUDE.md:1");
}

#[test]
fn a_command_counts_only_where_the_text_has_it_run() {
    let text = "Run `cd api && frob up`.\n\n## Web\n\nRun `frob dev`.\n";
    let project = started(text, &[("api/a", ""), ("web/a", "")]);
    project.failed("frob up", 1).is_silent();
    project.at("api").failed("frob dev", 1).is_silent();
    project.at("api").failed("cd api && frob up", 1).says("CLAUDE.md:1");
    project.failed("(cd web && frob dev)", 1).says("CLAUDE.md:5");

    let project =
        started("```sh\ncd web\nfrob lint\n```\n\nIn `web/`, run `frob dev`.\n", &[("web/a", "")]);
    project.failed("frob lint", 1).is_silent();
    project.at("web").failed("frob lint", 1).says("CLAUDE.md:3");
    project.at("web").ran("frob dev").is_silent();
    project.failed("frob dev", 1).is_silent();
}

#[test]
fn a_forbidden_command_and_one_of_an_unused_skill_were_not_followed() {
    let skill = "---\ndescription: Ships\n---\nRun `frob ship`.\n";
    let project = started(
        "Never run `frob wipe`.\n\nRun `frob old`. <!-- audit-skip-line: all -->\n",
        &[(".claude/skills/ship/SKILL.md", skill)],
    );
    project.failed("frob wipe", 1).is_silent();
    project.failed("frob old", 1).is_silent();
    project.failed("frob ship", 1).is_silent();
    project.hook("audit", "PostToolUse", json!({"tool_input": {"skill": "ship"}})).is_silent();
    project.failed("frob ship", 1).says("SKILL.md:4");
}

fn misses(project: &Sandbox, path: &str) -> Run {
    let payload =
        json!({"tool_input": {"file_path": project.path(path)}, "error": "File does not exist."});
    project.hook("audit", "PostToolUseFailure", payload)
}

#[test]
fn a_cited_path_that_is_not_there_is_told_once() {
    let text = "The client is in `src/db.ts`.\n\nJobs are in `src/jobs/`.\n\nSee `src/api.ts`.\n";
    let project = started(text, &[("src/database.ts", "")]);
    misses(&project, "src/db.ts").says("CLAUDE.md:1 `src/db.ts`");
    misses(&project, "src/db.ts").is_silent();
    misses(&project, "src/jobs/mail.ts").says("CLAUDE.md:3 `src/jobs/`");
    let error = "Exit code 1\ncat: src/api.ts: No such file or directory";
    let payload = json!({"tool_input": {"command": "cat src/api.ts"}, "error": error});
    project.hook("audit", "PostToolUseFailure", payload).says("CLAUDE.md:5");
}

#[test]
fn a_wrong_guess_and_an_ignored_file_are_not_the_lines_fault() {
    let text = "The client is `db.ts`, in `src/`. Settings are in `config/local.json`.\n";
    let project = started(text, &[("src/db.ts", ""), (".gitignore", "local.json")]);
    for path in ["db.ts", "src/other.ts", "config/local.json"] {
        misses(&project, path).is_silent();
    }
}

#[test]
fn drift_alerts_switches_it_off() {
    with_tool().configure(json!({"drift_alerts": false})).failed("frob serve --dev", 1).is_silent();
}
