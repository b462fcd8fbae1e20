use serde_json::json;

use crate::harness::isolated;
use crate::model::{bash, call};
use crate::support::*;

const COMMIT: &str = "git commit -q --allow-empty -m 'Turns out the cache lies'";

#[test]
fn the_compact_command_runs_without_a_prompt() {
    isolated(|| {
        let project =
            Sandbox::with_log(&format!("- ~~{} — **db** — use a journal.~~\n", days_ago(40)));
        let script = ["compact", "compact --apply", "compact --verify"]
            .map(|step| bash(&format!("evolve-md {step}")));
        let session =
            project.install().session(&["/evolving-claude-md:compact yes"], script.into());
        assert!(session.sent(0).contains("Mode: `yes`"));
        assert!(session.last_sent().contains("Nothing was lost"));
        assert!(project.read("CLAUDE.md").contains("**archived**") && session.prompts.is_empty());
    });
}

#[test]
fn moved_sections_load_when_they_are_needed() {
    isolated(|| {
        let notes = |word: &str| format!("- {word} is about errors.\n").repeat(60);
        let text = format!(
            "# Shop\n\nA shop.\n\n## About\n\nIt sells.\n\n## Handlers\n\nSee `api/`.\n\n{}\n## Releasing\n\n{}",
            notes("Walrus"),
            notes("Heron")
        );
        let project =
            Sandbox::with(&[("CLAUDE.md", &text), ("api/a.py", "a"), ("web/api/a.ts", "b")]);
        let moves = "9 -> .claude/rules/api.md api/**/* : handlers\n74 -> .claude/skills/release/SKILL.md : when releasing";
        let apply = bash(&format!("evolve-md compact --plan - --apply <<< '{moves}'"));
        let client = project.install();
        let first = client.session(&["/evolving-claude-md:compact yes"], vec![apply]);
        assert!(first.prompts.is_empty(), "{:?}", first.prompts);
        let script = ["web/api/a.ts", "api/a.py"]
            .map(|path| call("Read", json!({"file_path": project.path(path)})));
        let second = client.session(&["go"], script.into());
        assert!(second.sent(0).contains("when releasing"));
        assert!(!second.sent(1).contains("Walrus") && second.sent(2).contains("Walrus"));
        assert!(!second.last_sent().contains("Heron"));
    });
}

#[test]
fn the_session_end_prompt_adds_one_turn() {
    isolated(|| {
        let project = Sandbox::with_log("");
        project.configure(json!({"capture_prompt": "session-end"}));
        let session = project.install().session(&["go", "more"], vec![bash(COMMIT)]);
        assert!(session.sent(2).contains("evolving-claude-md asks, once"));
        assert_eq!(session.requests.len(), 4);
    });
}

#[test]
fn a_commit_is_mined_once() {
    isolated(|| {
        let project = Sandbox::with_log("");
        project.configure(json!({"commit_mining": true}));
        let session =
            project.install().session(&["go"], vec![bash(COMMIT), bash("git commit -m nothing")]);
        assert!(session.sent(1).contains("reads like a lesson"));
        assert_eq!(session.last_sent().matches("reads like a lesson").count(), 1);
    });
}

#[test]
fn a_worktree_notes_without_a_sensitive_file_prompt() {
    isolated(|| {
        let lane = Sandbox::with_log("").worktree("a");
        lane.write(
            "~/.claude/settings.json",
            r#"{"permissions": {"allow": ["Bash(evolve-md note *)"]}}"#,
        );
        let session =
            lane.install().session(&["go"], vec![bash("evolve-md note db 'use WAL' --why locks")]);
        assert!(lane.read(".claude/evolving-claude-md/incoming/a.md").contains("use WAL"));
        assert!(session.prompts.is_empty());
    });
}
