use serde_json::json;

use crate::support::*;

fn missing_commands(instructions: &str, manifests: &[&str]) -> Vec<String> {
    let mut files = vec![("CLAUDE.md", instructions)];
    files.extend(manifests.iter().map(|name| {
        (*name, if *name == "package.json" { r#"{"scripts": {"test": "x"}}"# } else { "" })
    }));
    Sandbox::with(&files).found("no-build-command")
}

fn with_dirs(instructions: &str) -> Sandbox {
    let project = Sandbox::with(&[("CLAUDE.md", instructions)]);
    for dir in ["api", "web", "cli", "core", "jobs"] {
        project.write_all(
            &["a", "b", "c"]
                .map(|name| format!("{dir}/{name}"))
                .each_ref()
                .map(|path| (path.as_str(), "")),
        );
    }
    project.commit();
    project
}

#[test]
fn a_build_file_wants_its_command() {
    assert_eq!(
        missing_commands("Always make sure it works.\nmake sure again\n", &["Makefile"]),
        ["Makefile"]
    );
    assert_eq!(missing_commands("Keep the bundle small.", &["package.json"]), ["package.json"]);
    assert_eq!(
        missing_commands("Run `cargo test`.", &["Cargo.toml", "package.json"]),
        ["package.json"]
    );
}

#[test]
fn any_real_command_or_task_runner_covers_it() {
    assert_eq!(missing_commands("# Build\n\n```\nmake test\n```\n", &["Makefile"]), NONE);
    assert_eq!(missing_commands("Run `just test`.", &["Cargo.toml", "justfile"]), NONE);
    assert_eq!(missing_commands("Hi.\n\n<!-- audit-skip: commands -->\n", &["Cargo.toml"]), NONE);
    Sandbox::with(&[
        ("CLAUDE.md", "@AGENTS.md"),
        ("AGENTS.md", "`cargo test`"),
        ("Cargo.toml", ""),
    ])
    .is_clean();
}

#[test]
fn many_directories_want_a_layout() {
    assert_eq!(with_dirs("Mind the infrastructure.").found("no-layout").len(), 1);
    with_dirs("## Architecture\n").is_clean();
    with_dirs("## 目录\n\napi web cli core jobs\n").is_clean();
    with_dirs("Hi.\n\n<!-- audit-skip: layout -->\n").is_clean();
    with_dirs("Hi.").configure(json!({"coverage": false})).is_clean();
}

#[test]
fn a_directory_is_missed_only_where_most_are_named() {
    let layout = "Layout: `api/` `web/` `cli/` `core/`\n";
    assert_eq!(with_dirs(layout).found("unmentioned-dir"), ["jobs/"]);
    with_dirs("Layout: `api/` and the rest").is_clean();
    with_dirs(&format!("{layout}\n<!-- audit-skip: layout-drift -->\n")).is_clean();
}

#[test]
fn a_hand_kept_list_is_offered_the_log() {
    let gotchas = "\n## Gotchas\n- a\n- b\n- c\n";
    assert_eq!(Sandbox::with(&[("CLAUDE.md", gotchas)]).found("unadopted"), ["## Gotchas"]);
    Sandbox::with(&[("CLAUDE.md", &gotchas.replace("Gotchas", "Decision Framework"))]).is_clean();
    let archived = Sandbox::with_log(&format!(
        "- 2026-Q1 — **archived** — 2 entries → docs/decisions/2026-Q1.md.\n{gotchas}"
    ));
    assert_eq!(archived.found("unadopted"), NONE);
}

#[test]
fn an_empty_log_beside_large_docs_is_noticed() {
    let project =
        Sandbox::with(&[("CLAUDE.md", &log("")), ("docs/notes.md", &"lesson ".repeat(200))]);
    project.configure(json!({"empty_log_commits": 2})).is_clean();
    project.commit();
    assert_eq!(project.found("empty-log").len(), 1);
    project.write("CLAUDE.md", log("- 2026-Q1 — 2 entries archived → docs/notes.md\n")).is_clean();
}

#[test]
fn recurrence_needs_a_complaint() {
    let with_page = |text: &str| {
        Sandbox::with(&[("CLAUDE.md", "Hi."), ("docs/ops.md", text)]).found("recurrence")
    };
    assert_eq!(with_page("This is the third time the cache bit us."), ["This is the third time"]);
    assert_eq!(with_page("Watch for \"this is the third time\"."), NONE);
    assert_eq!(with_page("The second time you run it, it is quick."), NONE);
    assert_eq!(with_page("This keeps happening. <!-- audit-skip-line: recurrence -->"), NONE);
}

#[test]
fn a_gemfile_beside_the_real_build_needs_no_command() {
    let found = |gems| {
        let files =
            [("CLAUDE.md", "Run `./gradlew test`."), ("build.gradle", ""), ("Gemfile", gems)];
        Sandbox::with(&files).found("no-build-command")
    };
    assert_eq!(found("gem 'fastlane'"), NONE);
    assert_eq!(found("gem 'rails'"), ["Gemfile"]);
}
