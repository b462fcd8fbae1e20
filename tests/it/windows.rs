//! Paths as Windows and its clients spell them, and files that another program holds open.
#![cfg(windows)]

use std::os::windows::fs::OpenOptionsExt;

use serde_json::json;

use crate::support::*;

const BAD_ENTRY: &str = "- yesterday — **db** — x\n";

/// The project's root, in each way that a client may write it.
fn spellings(project: &Sandbox) -> [String; 4] {
    let root = project.root.display().to_string();
    let small_drive = root[..1].to_lowercase() + &root[1..];
    [small_drive, root.replace('\\', "/"), format!(r"\\?\{root}"), root]
}

#[test]
fn the_lint_knows_a_file_under_every_spelling() {
    let project = Sandbox::with(&[("CLAUDE.md", "@docs/log.md\n"), ("docs/log.md", &log(""))]);
    project.write("docs/other.md", log(""));
    for root in spellings(&project) {
        let lint = |file: String| {
            let input = json!({"file_path": file, "content": log(BAD_ENTRY)});
            let cwd = project.root.display().to_string().to_lowercase();
            let payload = json!({"hook_event_name": "PreToolUse", "cwd": cwd, "tool_name": "Write", "tool_input": input});
            project.raw_hook("lint", payload.to_string())
        };
        lint(format!(r"{root}\docs\log.md")).denies("does not start with a date");
        lint(format!(r"{root}\.claude\rules\new.md")).denies("does not start with a date");
        lint(format!(r"{root}\docs\other.md")).is_silent();
    }
}

#[test]
fn the_audit_finds_the_project_under_every_spelling() {
    let project = Sandbox::with(&[("CLAUDE.md", "See `src/a.rs`.\n"), ("src/a.rs", "a")]);
    project.rename("src/a.rs", "lib/a.rs").commit();
    for (session, root) in spellings(&project).into_iter().enumerate() {
        let payload = json!({"hook_event_name": "SessionStart", "source": "startup", "session_id": session.to_string(), "cwd": format!(r"{root}\src")});
        let told = project.var("CLAUDE_PROJECT_DIR", &root).raw_hook("audit", payload.to_string());
        assert!(told.context().contains("- CLAUDE.md:1"), "{root}: {}", told.stdout);
    }
}

#[test]
fn a_recorded_load_counts_under_every_spelling() {
    let project = Sandbox::with_log("");
    for root in spellings(&project) {
        let unseen = |file: &str| {
            let files = [format!(r"{root}\{file}")];
            let line = |n| json!({"ts": "2099-01-01T00:00:00Z", "session": format!("s{n}"), "files": files});
            let lines: String = (0..5).map(|n| format!("{}\n", line(n))).collect();
            project.write(".claude/evolving-claude-md/loads.jsonl", lines);
            project.found("not-seen-loading").len()
        };
        assert_eq!((unseen("CLAUDE.md"), unseen(r"sub\CLAUDE.md")), (0, 1), "{root}");
    }
}

#[test]
fn a_command_takes_backslashes_and_reports_slashes() {
    let project = Sandbox::with(&[("src/CLAUDE.md", "See `src/a.rs`.\n"), ("src/a.rs", "a")]);
    project.remove("src/a.rs").commit();
    let absolute = spellings(&project).map(|root| format!(r"{root}\src\CLAUDE.md"));
    for path in absolute.iter().map(String::as_str).chain([r".\src\CLAUDE.md"]) {
        let report = project.report(&format!("'{path}'"));
        assert_eq!(of_check(&report, "missing-path")[0]["file"], "src/CLAUDE.md", "{path}");
    }
}

#[test]
#[cfg_attr(feature = "wine", ignore = "Wine 8 cannot give the real name of so long a path")]
fn a_file_beyond_260_characters_is_in_the_project() {
    let file = format!("{}CLAUDE.md", "a-directory-with-a-long-name/".repeat(10));
    let project = Sandbox::with(&[("src/a.rs", "a")]);
    project.git("config core.longpaths true");
    project.write(&file, "See `src/a.rs`.\n").commit();
    project.rename("src/a.rs", "src/b.rs").run("check --fix").exits(0);
    assert_eq!(project.read(&file), "See `src/b.rs`.\n");
}

#[test]
fn a_file_that_another_program_holds_is_left_whole() {
    const SHARE_READ: u32 = 1;
    let project = Sandbox::with_log("");
    let mut options = std::fs::File::options();
    let held = options.read(true).share_mode(SHARE_READ).open(project.path("CLAUDE.md")).unwrap();
    project.run("note db 'Use WAL'").exits(2).says("cannot write");
    assert_eq!(project.git("status --porcelain"), "");
    drop(held);
    project.run("note db 'Use WAL'").exits(0);
}
