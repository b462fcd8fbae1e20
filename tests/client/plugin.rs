use serde_json::json;

use crate::harness::isolated;
use crate::model::{bash, call};
use crate::support::*;

#[test]
fn validation_warns_of_the_name_alone() {
    isolated(|| {
        let machine = Sandbox::plain();
        let manifests = [source_root().display().to_string(), machine.stage()].map(|root| {
            ["plugin.json", "marketplace.json"].map(|name| format!("{root}/.claude-plugin/{name}"))
        });
        for manifest in manifests.as_flattened() {
            let verdict =
                machine.claude(&["plugin", "validate", "--json", manifest]).exits(0).json();
            for part in verdict["contents"].as_array().unwrap().iter().chain([&verdict["manifest"]])
            {
                for warning in part["warnings"].as_array().unwrap() {
                    assert!(warning["path"].as_str().unwrap().ends_with("name"), "{warning}");
                }
            }
        }
    });
}

#[test]
fn our_events_are_the_clients() {
    isolated(|| {
        let settings = json!({"hooks": {"Unheard": [{"hooks": [{"command": "true"}]}]}});
        let project = Sandbox::with(&[(".claude/settings.json", &settings.to_string())]);
        let ours = Vec::from_iter(evolving_claude_md::project::agents::claude::events::all());
        project.claude(&["doctor"]).says(&format!("Valid events: {}\n", ours.join(", ")));
    });
}

#[test]
fn the_audit_reaches_the_model_at_start_and_after_compaction() {
    isolated(|| {
        let project = Sandbox::with_log(&many_entries(40, &days_ago(1)));
        let session = project.install().session(&["go", "/compact", "again"], vec![]);
        assert!(session.sent(0).contains("the log has 40 entries"));
        let after = session.last_sent();
        assert!(after.contains("Summary.") && after.contains("the log has 40 entries"));
        assert!(after.contains("1 warning in the project's instructions"));
        assert!(!after.contains("hookSpecificOutput") && !after.contains("validation failed"));
    });
}

#[test]
fn the_person_is_told_of_a_new_error_once() {
    isolated(|| {
        let project = Sandbox::citing("See `src/a.rs`.\n", &["src/a.rs"]);
        project.rename("src/a.rs", "lib/a.rs").commit();
        let line = "the project's instructions have 1 error";
        let first = project.install().session(&["go"], vec![]);
        assert!(first.hooks("SessionStart")[0]["stdout"].as_str().unwrap().contains(line));
        assert!(first.sent(0).contains("[missing-path]") && !first.sent(0).contains(line));
        let next = project.session(&["go"], vec![]);
        assert!(
            next.sent(0).contains("[missing-path]")
                && !json!(next.events).to_string().contains(line)
        );
    });
}

#[test]
fn a_healthy_project_adds_nothing() {
    isolated(|| {
        let project = Sandbox::with_log(&entry(&days_ago(1), "db", "use WAL"));
        let session = project.install().session(&["go"], vec![]);
        assert_eq!(session.hooks("SessionStart")[0]["stdout"], "");
        assert!(!session.sent(0).contains("SessionStart hook"));
    });
}

#[test]
fn a_bad_entry_is_denied_and_the_corrected_one_lands_after_the_prompt() {
    isolated(|| {
        let project = Sandbox::with_log("");
        let (path, date) = (project.path("CLAUDE.md"), days_ago(0));
        let add = |line: &str| {
            call(
                "Edit",
                json!({"file_path": path, "old_string": HEADING, "new_string": format!("{HEADING}{line}")}),
            )
        };
        let good = entry(&date, "db", "use WAL");
        let source = call("Write", json!({"file_path": project.path("a.rs"), "content": ""}));
        let script = vec![
            call("Read", json!({"file_path": path})),
            add(&good.replace('—', "-")),
            add(&good),
            source,
        ];
        let session = project.install().session(&["go"], script);

        assert!(session.sent(2).contains(&format!("Write: {}", good.trim_end())));
        assert_eq!(
            project.read("CLAUDE.md"),
            log("").replace(HEADING, &format!("{HEADING}{good}"))
        );
        let asked: Vec<_> = session.prompts.iter().map(|prompt| &prompt["tool_name"]).collect();
        assert_eq!(asked, ["Edit", "Write"]);
        assert_eq!(session.hooks("PreToolUse").len(), 2, "a source file starts no process");
    });
}

#[test]
fn moving_a_cited_file_is_told_to_the_model_once() {
    isolated(|| {
        let project = Sandbox::with(&[
            ("CLAUDE.md", "# P\n\nQueries are in `src/db.rs`.\n"),
            ("src/db.rs", "fn q() {}\n"),
        ]);
        let script = vec![bash("git mv src/db.rs src/store.rs"), bash("git commit -qm move")];
        let session = project.install().session(&["go"], script);
        assert!(!session.sent(0).contains("CLAUDE.md:3"));
        assert!(
            session.sent(1).contains("CLAUDE.md:3")
                && session.sent(1).contains("now at `src/store.rs`")
        );
        assert_eq!(session.last_sent().matches("CLAUDE.md:3").count(), 1);
        assert_eq!(session.requests.len(), 3, "the alert forces no turn");
    });
}

#[test]
fn renaming_a_cited_script_is_told_after_the_edit() {
    isolated(|| {
        let project = Sandbox::with(&[
            ("CLAUDE.md", "Run `npm run seed`.\n"),
            ("package.json", r#"{"scripts": {"seed": "node s"}}"#),
        ]);
        let path = project.path("package.json");
        let edit =
            call("Edit", json!({"file_path": path, "old_string": "seed", "new_string": "db:seed"}));
        let session = project
            .install()
            .session(&["go"], vec![call("Read", json!({"file_path": path})), edit]);
        assert!(session.sent(2).contains("renamed to `db:seed`"));
    });
}

#[test]
fn a_dead_command_and_a_missing_path_are_told_once_as_they_are_written() {
    isolated(|| {
        let project = Sandbox::with(&[
            ("CLAUDE.md", "# App\n"),
            ("package.json", r#"{"scripts": {"test": "a"}}"#),
            ("src/a.ts", ""),
        ]);
        let path = project.path("CLAUDE.md");
        let edit = |old: &str, new: &str| {
            call("Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
        };
        let script = vec![
            call("Read", json!({"file_path": path})),
            edit("# App", "# App\n\nRun `npm run lint`. Routes are in `src/routes.ts`."),
            edit("# App", "# Shop"),
        ];
        let session = project.install().session(&["go"], script);
        for told in ["has no script `lint`", "`src/routes.ts` does not exist"] {
            assert_eq!(session.sent(2).matches(told).count(), 1, "{told}");
            assert!(session.sent(3).matches(told).count() <= 1, "{told}");
        }
        assert!(project.read("CLAUDE.md").starts_with("# Shop\n\nRun `npm run lint`."));
    });
}
