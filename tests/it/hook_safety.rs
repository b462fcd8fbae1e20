use evolving_claude_md::hooks;
use serde_json::json;

use crate::support::*;

const HOOKS: &[&str] = &["audit", "capture", "lint", "record-loads"];
const DEBUG_LOG: &str = "~/.claude/evolving-claude-md/debug.log";

#[test]
fn bad_input_ends_quietly_and_is_not_logged() {
    let project = Sandbox::with_log("");
    let oversized = format!(r#"{{"cwd": "PRIVATE{}"}}"#, "x".repeat(33 << 20));
    let inputs: [&[u8]; 8] = [
        b"",
        b"PRIVATE \xff\x00",
        b"[]",
        b"null",
        br#""PRIVATE""#,
        br#"{"hook_event_name": ["PRIVATE"]}"#,
        br#"{"tool_name": "Edit", "tool_input": {"file_path": "CLAUDE.md", "old_string": ["PRIVATE"]}}"#,
        oversized.as_bytes(),
    ];
    for (hook, input) in HOOKS.iter().flat_map(|hook| inputs.map(|input| (hook, input))) {
        project.raw_hook(hook, input).is_silent();
    }
    let recorded = project.read(DEBUG_LOG);
    assert!(recorded.contains("32 MiB") && !recorded.contains("PRIVATE"), "{recorded}");
}

#[test]
fn an_unreadable_file_ends_quietly() {
    let project = Sandbox::with(&[("CLAUDE.md/is-a-directory", "")]);
    project.start_session().is_silent();
    project.lint_write("CLAUDE.md", &log("- bad\n")).is_silent();
    assert!(project.read(DEBUG_LOG).contains("CLAUDE.md: InvalidInput"));
}

#[test]
fn a_panic_exits_zero_and_logs_only_its_place() {
    if std::env::var_os("RUN_PANICKING_HOOK").is_some() {
        hooks::serve(|_, payload| panic!("{}", payload.session_id));
        std::process::exit(1);
    }
    let project = Sandbox::plain().var("RUN_PANICKING_HOOK", "1");
    let payload = json!({"hook_event_name": "Stop", "session_id": "PRIVATE"}).to_string();
    let this_test = "--exact hook_safety::a_panic_exits_zero_and_logs_only_its_place --nocapture";
    project.spawn(std::env::current_exe().unwrap(), this_test, payload).exits(0).omits("PRIVATE");
    let recorded = project.read(DEBUG_LOG);
    assert!(recorded.contains("hook_safety.rs") && !recorded.contains("PRIVATE"), "{recorded}");
}

#[test]
fn the_debug_log_is_bounded() {
    let project = Sandbox::plain();
    project.write(DEBUG_LOG, "x".repeat(70_000)).raw_hook("lint", "{");
    assert!(project.read(DEBUG_LOG).len() < 200);
}
