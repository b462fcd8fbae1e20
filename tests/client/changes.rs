//! What the model is told while it works, in the real client.

use serde_json::json;

use crate::harness::{Transcript, isolated};
use crate::model::{bash, call};
use crate::support::*;

/// The text first reaches the model in this turn, and is never told again.
#[track_caller]
fn is_told_once(session: &Transcript, turn: usize, text: &str) {
    assert!(turn == 0 || !session.sent(turn - 1).contains(text), "too early");
    assert!(session.sent(turn).contains(text), "{}", session.sent(turn));
    assert_eq!(session.last_sent().matches(text).count(), 1);
}

fn with_sponsors() -> Sandbox {
    Sandbox::with(&[
        ("CLAUDE.md", "# App\n\nSync is only for users with `isSponsor`.\n"),
        ("access.ts", "allow(u.isSponsor);\n"),
        ("user.ts", "isSponsor: boolean\n"),
        ("codemod.sh", "sed -i s/isSponsor/hasPlan/ access.ts\n"),
    ])
}

#[test]
fn an_edit_that_touches_a_line_is_told_once() {
    isolated(|| {
        let project = with_sponsors();
        let path = project.path("access.ts");
        let edit = |old: &str, new: &str| {
            call("Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
        };
        let script = vec![
            call("Read", json!({"file_path": path})),
            edit("isSponsor", "hasPlan"),
            edit("hasPlan", "hasTier"),
            bash("echo $(date) && git commit -qam tiers"),
        ];
        let session = project.install().session(&["go"], script);
        is_told_once(&session, 2, "CLAUDE.md:3");
        assert_eq!(session.hooks("PostToolUse").len(), 4, "one process a call");
        assert_eq!(session.requests.len(), 5);
    });
}

#[test]
fn what_a_script_touches_is_told_with_the_next_prompt() {
    isolated(|| {
        let session =
            with_sponsors().install().session(&["go", "more"], vec![bash("sh codemod.sh")]);
        assert!(
            json!(session.hooks("Stop")).to_string().contains("may have made CLAUDE.md:3 false")
        );
        is_told_once(&session, 2, "CLAUDE.md:3");
        assert_eq!(session.requests.len(), 3, "no turn is forced");
    });
}

#[test]
fn a_failed_command_and_a_missing_file_are_each_told_once() {
    isolated(|| {
        let text = "Serve with `frob serve`.\n\nTest with `sh test.sh`.\n\nSee `src/db.ts`.\n";
        let project = Sandbox::with(&[("CLAUDE.md", text), ("test.sh", "test ! -e broken\n")]);
        let read = call("Read", json!({"file_path": project.path("src/db.ts")}));
        let commands = [
            "frob serve | tail",
            "frob serve",
            "frob serve",
            "sh test.sh",
            "touch broken",
            "sh test.sh",
        ];
        let script = [commands.map(bash).to_vec(), vec![read.clone(), read]].concat();
        let session = project.install().session(&["go"], script);
        is_told_once(&session, 2, "CLAUDE.md:1");
        is_told_once(&session, 7, "CLAUDE.md:5 `src/db.ts`");
        assert!(!session.last_sent().contains("CLAUDE.md:3"), "that command has worked");
    });
}

fn with_late_faults() -> Sandbox {
    let citing =
        |name| format!("---\nname: {name}\ndescription: Use for {name}\n---\nRead `src/a.ts`.\n");
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Hello.\n"),
        (".claude/skills/ship/SKILL.md", &citing("ship")),
        (".claude/agents/critic.md", &citing("critic")),
        ("api/CLAUDE.md", "Read `src/a.ts`.\n"),
        ("api/c.ts", "c"),
        ("src/a.ts", "a"),
        ("src/b.ts", "b"),
    ]);
    project.remove("src/a.ts").commit();
    project.install();
    project
}

#[test]
fn a_skills_faults_are_told_once_it_loads() {
    isolated(|| {
        let project = with_late_faults();
        let skill = call("Skill", json!({"skill": "ship"}));
        let read = call("Read", json!({"file_path": project.path("api/c.ts")}));
        let session =
            project.session(&["go"], vec![bash("ls"), skill.clone(), skill, read, bash("ls")]);
        is_told_once(&session, 2, "ship/SKILL.md:5");
        is_told_once(&session, 4, "api/CLAUDE.md:1");
        assert!(!session.last_sent().contains("critic.md"));

        is_told_once(&project.session(&["/ship", "more"], vec![]), 0, "ship/SKILL.md:5");
    });
}

#[test]
fn a_subagent_is_told_of_its_own_files_faults() {
    isolated(|| {
        let task = json!({"subagent_type": "critic", "description": "d", "prompt": "p", "run_in_background": false});
        let session = with_late_faults().session(&["go"], vec![call("Agent", task)]);
        assert!(!session.sent(0).contains("critic.md:5"));
        for (turn, who) in [(1, "the subagent"), (2, "its caller")] {
            assert_eq!(session.sent(turn).matches("critic.md:5").count(), 1, "{who}");
        }
    });
}
