//! `doctor`, and the other commands that help with an installation.

use serde_json::json;

use crate::support::*;

fn installed_by_hand() -> Sandbox {
    let project = Sandbox::with_log("");
    project.write("~/.claude/settings.json", project.run("hooks").stdout);
    project
}

#[test]
fn a_working_installation_passes_and_names_its_settings() {
    let project = installed_by_hand();
    project.write(
        "~/.claude/evolving-claude-md/config.json",
        r#"{"recent_days": 7, "lines_warn": 9}"#,
    );
    project.configure(json!({"lines_warn": 50, "disabled_checks": ["no-layout"]}));
    let run = project.run("doctor").exits(0).says("all four run").says("the log is in CLAUDE.md");
    let run = run.says("recent_days = 7, from ~/.claude/").says("lines_warn = 50, from .claude/");
    run.says("no-layout: it is in `disabled_checks`").says("Last logged\n  nothing");
}

#[test]
fn it_shows_what_a_hook_last_logged() {
    let project = installed_by_hand();
    project.raw_hook("lint", "{not json");
    project.run("doctor").exits(0).says("debug.log:\n").says("stdin:1: Syntax error");
}

#[test]
fn each_problem_is_named() {
    let problem = |project: &Sandbox, text: &str| drop(project.run("doctor").exits(1).says(text));
    problem(&Sandbox::plain(), "no hooks are on");
    problem(Sandbox::plain().write("~/.claude/settings.json", "{"), "settings.json");
    problem(installed_by_hand().configure(json!({"lines_wran": 1})), "did you mean `lines_warn`");
    problem(
        installed_by_hand().write(".claude/settings.json", r#"{"disableAllHooks": true}"#),
        "disableAllHooks",
    );

    let project = installed_by_hand();
    project.write(".claude/settings.json", project.run("hooks --dir /nowhere").stdout);
    problem(&project, "has no evolve-md-audit in /nowhere");
    problem(&project, "more than once");

    let project = Sandbox::plain();
    project.plugin("evolving-claude-md", true, &[("scripts/platform.sh", "")]);
    problem(
        project.write("~/.claude/plugins/data/evolving-claude-md-market/build.failed", ""),
        "failed to build",
    );
}

#[cfg(unix)]
#[test]
fn a_program_that_the_repository_ships_is_not_run() {
    let project = Sandbox::with(&[("README.md", "")]);
    for hook in ["audit", "lint", "capture", "record-loads"] {
        project.link(&format!("tools/evolve-md-{hook}"), "/bin/sh");
    }
    project.write(
        ".claude/settings.json",
        project.run(&format!("hooks --dir {}", project.path("tools").display())).stdout,
    );
    project.run("doctor").exits(0).says("were not run");
}

#[test]
fn a_program_that_the_projects_settings_name_is_not_run_wherever_it_is() {
    let project = Sandbox::plain();
    project.write(".claude/settings.json", project.run("hooks").stdout);
    project.run("doctor").exits(0).says("were not run");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Sandbox::plain()
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("add-category")
            .says("fail-on");
    }
}

#[test]
fn the_schema_describes_every_setting_with_its_default() {
    let schema = Sandbox::plain().run("schema").json();
    let settings = schema["properties"].as_object().unwrap();
    assert!(settings.values().all(|setting| setting["description"].is_string()));
    let defaults: serde_json::Map<_, _> =
        settings.iter().map(|(key, setting)| (key.clone(), setting["default"].clone())).collect();
    assert_eq!(defaults.len(), 33);
    assert_eq!(Sandbox::plain().configure(defaults.into()).found("config"), [""; 0]);
}
