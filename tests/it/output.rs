use serde_json::json;

use crate::support::*;

fn flawed() -> Sandbox {
    Sandbox::with_log("- 2026-06-01 - **db** - use WAL\u{1b}[2J\n")
}

#[test]
fn the_terminal_shows_the_line_and_the_fix() {
    insta::assert_snapshot!(flawed().run("check").exits(0).stdout);
}

#[test]
fn json_has_the_documented_shape() {
    let mut report = flawed().report("");
    report["findings"][0]["message"].take();
    let finding = json!({
        "check": "malformed-entry", "severity": "warning", "file": "CLAUDE.md", "line": 5, "column": 1,
        "text": "2026-06-01 db", "message": null,
        "fix": {
            "replacement": "- 2026-06-01 — **db** — use WAL\u{1b}[2J",
            "range": {"start": {"line": 5, "column": 1}, "end": {"line": 5, "column": 36}},
        },
    });
    assert_eq!(report, json!({"version": 1, "findings": [finding], "skipped": []}));
}

#[test]
fn the_exit_status_follows_fail_on() {
    let project = flawed();
    project.run("check --fail-on warning").exits(1);
    project.run("check --fail-on never").exits(0);
    project.run("check no-such-place").exits(2).says("no-such-place");
    Sandbox::plain().run("check").exits(0).says("No instruction files");
}
