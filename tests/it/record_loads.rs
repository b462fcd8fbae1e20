use serde_json::{Value, json};

use crate::support::*;

const LOADS: &str = ".claude/evolving-claude-md/loads.jsonl";

fn load(project: &Sandbox, session: &str, file: &str) {
    let payload = json!({"session_id": session, "load_reason": "session_start", "file_path": file});
    project.hook("record-loads", "InstructionsLoaded", payload).is_silent();
}

fn sessions(time: &str, file: impl AsRef<std::path::Path>) -> String {
    let line = |n| {
        json!({"ts": time, "session": format!("s{n}"), "files": [file.as_ref()]}).to_string() + "\n"
    };
    (0..5).map(line).collect()
}

#[test]
fn a_line_has_the_existing_format_and_stays_out_of_git() {
    let project = Sandbox::with(&[("CLAUDE.md", &log("")), ("src/a.rs", "")]);
    load(&project.at("src"), "s", "/é/CLAUDE.md");
    let line = project.read(LOADS);
    assert_eq!(&line[..8], "{\"ts\": \"");
    assert_eq!(
        &line[27..],
        "Z\", \"session\": \"s\", \"reason\": \"session_start\", \"files\": [\"/\\u00e9/CLAUDE.md\"]}\n"
    );
    project.configure(json!({}));
    assert_eq!(
        project.git("status --porcelain -uall"),
        "?? .claude/evolving-claude-md/config.json"
    );
}

#[test]
fn nothing_is_written_without_a_log_or_when_switched_off() {
    let project = Sandbox::citing("# P\n", &[]);
    load(&project, "s", "/a");
    assert!(!project.has(".claude"));
    load(project.configure(json!({"load_evidence": false})), "s", "/a");
    assert!(!project.has(LOADS));
}

#[cfg(unix)]
#[test]
fn no_link_is_written_through() {
    let project = Sandbox::with_log("");
    load(project.link(LOADS, "../../CLAUDE.md"), "s", "/a");
    assert_eq!(project.read("CLAUDE.md"), log(""));
    load(project.remove(".claude").link(".claude", "../home"), "s", "/a");
    assert!(!project.has("~/evolving-claude-md"));
}

#[test]
#[cfg_attr(feature = "wine", ignore = "Wine 8 cannot replace a file that is open")]
fn two_hundred_recorders_lose_no_line_across_a_trim() {
    let project = &Sandbox::with_log("");
    project.write(LOADS, sessions("2026-01-01T00:00:00Z", "/old").repeat(140));
    std::thread::scope(|scope| {
        (0..200).for_each(|n| _ = scope.spawn(move || load(project, "s", &format!("/f{n}"))))
    });
    let lines: Vec<Value> =
        project.read(LOADS).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines.len() <= 800
            && (0..200).all(|n| lines.iter().any(|line| line["files"][0] == format!("/f{n}")))
    );
}

#[test]
fn a_file_is_told_from_its_namesakes_but_not_from_its_clones() {
    let project = Sandbox::with_log("");
    let unseen = |file: std::path::PathBuf| {
        project.write(LOADS, sessions("2099-01-01T00:00:00Z", file)).found("not-seen-loading")
    };
    assert_eq!(unseen(project.path("~/.claude/CLAUDE.md")), ["CLAUDE.md"]);
    assert!(project.start_session().context().contains("no recorded session"));
    project.start_session().is_silent();
    assert_eq!(unseen(project.path("pkg/CLAUDE.md")), ["CLAUDE.md"]);
    assert_eq!(unseen(project.path("CLAUDE.md")), NONE);
    assert_eq!(unseen("/another/clone/CLAUDE.md".into()), NONE);
}

#[test]
fn sessions_from_before_a_file_appeared_do_not_count() {
    let project = Sandbox::with_log("");
    project.write(LOADS, format!("broken\n\n[]\n{}", sessions("2020-01-01T00:00:00Z", "/a")));
    assert_eq!(project.found("not-seen-loading"), NONE);
}
