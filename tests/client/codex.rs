//! The plugin in the real Codex, against a scripted Responses API.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::harness::{client_path, isolated};
use crate::model::Model;
use crate::support::*;
use crate::unloaded::{EXTENSIONS, expand};

fn patch(text: &str) -> Value {
    patch_of("AGENTS.md", text)
}

fn patch_of(path: &str, text: &str) -> Value {
    let input = format!("*** Begin Patch\n*** Update File: {path}\n{text}\n*** End Patch\n");
    json!({"type": "custom_tool_call", "name": "apply_patch", "input": input})
}

fn shell(command: &str) -> Value {
    json!({"type": "function_call", "name": "exec_command", "arguments": json!({"cmd": command}).to_string()})
}

fn model(script: Vec<Value>) -> Model {
    let mut script = VecDeque::from(script);
    Model::serve(move |url, _| {
        let done = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]});
        let mut item = url.ends_with("/responses").then(|| script.pop_front().unwrap_or(done))?;
        item["call_id"] = json!(format!("call_{}", script.len()));
        let events = vec![
            json!({"type": "response.created", "response": {"id": "r"}}),
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": {"id": "r"}}),
        ];
        Some((true, events))
    })
}

fn configure(project: &Sandbox, model: &Model, settings: &str) {
    let provider = format!(
        "name = 'mock'\nbase_url = '{}/v1'\nenv_key = 'MOCK_KEY'\nwire_api = 'responses'",
        model.url
    );
    project.write(
        "~/.codex/config.toml",
        format!("{settings}\nmodel = 'gpt-5.5'\nmodel_provider = 'mock'\n[model_providers.mock]\n{provider}\n"),
    );
}

fn codex(project: &Sandbox, arguments: &[&str]) -> Run {
    let mut command = project.command("timeout");
    command.arg("120").arg(client_path("codex")).args(arguments).env("MOCK_KEY", "made-up-key");
    Run::from(command.output().unwrap()).exits(0)
}

fn session(project: &Sandbox, script: Vec<Value>) -> Vec<String> {
    session_for(project, "hello", script)
}

/// Installs the plugin, runs one session, and returns the conversation that each turn was sent.
fn session_for(project: &Sandbox, prompt: &str, script: Vec<Value>) -> Vec<String> {
    let model = model(script);
    configure(project, &model, "");
    let codex = |arguments: &[&str]| codex(project, arguments);
    codex(&["plugin", "marketplace", "add", &project.stage()]);
    codex(&["plugin", "add", "evolving-claude-md@evolve-md"]);
    // A person would trust the hooks in `/hooks`. Codex's sandbox cannot start inside this test's.
    codex(&["exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", prompt])
        .omits("Failed");
    model.requests().iter().map(|request| request["input"].to_string()).collect()
}

#[test]
fn the_audit_arrives_and_a_bad_entry_is_denied() {
    isolated(|| {
        let agents = format!(
            "The code is in `src/old.rs`.\n\n{HEADING}\n- 2026-01-05 — **db** — Use SQLite. Why: one file.\n"
        );
        let project = Sandbox::with(&[
            ("AGENTS.md", &agents),
            ("CLAUDE.md", "See `src/old.rs`.\n"),
            ("src/old.rs", "fn a() {}\n"),
        ]);
        project.rename("src/old.rs", "src/new.rs").commit();
        let good = "- 2026-01-06 — **api** — Version routes. Why: old clients.";
        let script = vec![
            patch("@@\n+- we version routes"),
            shell(
                "apply_patch <<'END'\n*** Begin Patch\n*** Update File: AGENTS.md\n@@\n+- routes\n*** End Patch\nEND",
            ),
            shell(
                "cd src && applypatch <<'END'\n*** Begin Patch\n*** Update File: ../AGENTS.md\n@@\n+- routes\n*** End Patch\nEND",
            ),
            patch(&format!("@@\n+{good}")),
        ];
        let turns = session(&project, script);
        assert!(
            turns[0].contains("AGENTS.md:1") && turns[0].contains("src/new.rs"),
            "{}",
            turns[0]
        );
        assert!(!turns[0].contains("CLAUDE.md:1"));
        assert!(turns[0].contains("evolving-claude-md:evolving-claude-md"), "the skill is listed");
        assert_eq!(turns[3].matches("The edit was not applied").count(), 3, "{}", turns[3]);
        assert_eq!(project.read("AGENTS.md"), format!("{agents}{good}\n"));
    });
}

#[test]
fn a_shell_command_is_checked_for_drift_and_mined_for_a_lesson() {
    isolated(|| {
        let agents = format!("The code is in `src/old.rs`.\n\n{HEADING}");
        let project = Sandbox::with(&[("AGENTS.md", &agents), ("src/old.rs", "fn a() {}\n")]);
        project.configure(json!({"commit_mining": true})).commit();
        let script = vec![
            shell("git mv src/old.rs src/new.rs"),
            shell("git commit -qm 'Turns out the cache lies'"),
        ];
        let turns = session(&project, script);
        assert!(turns[1].contains("has made these instructions false"), "{}", turns[1]);
        assert!(turns[2].contains("evolve-md note"), "{}", turns[2]);
    });
}

#[test]
fn an_edit_a_failed_command_and_a_skill_are_each_told_once() {
    isolated(|| {
        let skill = |name| format!("---\nname: {name}\ndescription: d\n---\nRead `src/a.ts`.\n");
        let text =
            "Sync needs `isSponsor`.\n\nServe with `frob serve`.\n\nTest with `sh test.sh`.\n";
        let project = Sandbox::with(&[
            ("AGENTS.md", text),
            (".agents/skills/ship/SKILL.md", &skill("ship")),
            (".agents/skills/greet/SKILL.md", &skill("greet")),
            ("access.ts", "allow(u.isSponsor);\n"),
            ("test.sh", "test ! -e broken\n"),
            ("src/a.ts", "a"),
            ("src/user.ts", "isSponsor"),
        ]);
        project.remove("src/a.ts").commit();
        let edit = |hunk: &str| patch_of("access.ts", &format!("@@\n{hunk}"));
        let mut script = vec![
            edit("-allow(u.isSponsor);\n+allow(u.hasPlan);"),
            edit("-allow(u.hasPlan);\n+allow(u.hasTier);"),
        ];
        let read = "cat .agents/skills/ship/SKILL.md";
        let commands =
            ["frob serve", "frob serve", read, read, "sh test.sh", "touch broken", "sh test.sh"];
        script.extend(commands.map(shell));
        let turns = session_for(&project, "$greet", script);
        let told = [
            (0, "greet/SKILL.md:5"),
            (1, "AGENTS.md:1"),
            (3, "AGENTS.md:3"),
            (5, "ship/SKILL.md:5"),
        ];
        for (turn, place) in told {
            assert_eq!(turns.iter().position(|sent| sent.contains(place)), Some(turn), "{place}");
            assert_eq!(turns.last().unwrap().matches(place).count(), 1, "{place}");
        }
        assert!(!turns.last().unwrap().contains("AGENTS.md:5"), "that command has worked");
    });
}

#[test]
fn codex_stops_reading_where_it_is_reported_to() {
    isolated(|| {
        let rules = |name: &str, count: usize| -> String {
            (1..=count).map(|n| format!("{name} rule {n} is about tabs, café.\n")).collect()
        };
        let api = rules("Api", 400);
        for settings in ["", "project_doc_max_bytes = 30000"] {
            let project = Sandbox::with(&[
                ("AGENTS.md", &format!("<!-- This counts too. -->\n{}", rules("Root", 650))),
                ("api/AGENTS.md", &api),
                ("api/v1/AGENTS.md", "Last rule.\n"),
            ]);
            project.write("~/.codex/AGENTS.md", rules("Own", 100));
            let (project, model) = (project.at("api/v1"), model(vec![]));
            configure(&project, &model, settings);
            codex(&project, &["exec", "--sandbox", "danger-full-access", "hello"]);
            let sent = model.requests()[0]["input"].to_string();

            let found = project.var("SKILL_CLIENT", "codex").findings("truncated-launch");
            let place = |key: &str| found[0][key].as_u64().unwrap() as usize - 1;
            let lines: Vec<&str> = api.lines().collect();
            let kept: String = lines[place("line")].chars().take(place("column")).collect();
            let end = format!("{}\\n{kept}", lines[place("line") - 1]);
            let (_, after) = sent.split_once(&end).expect("all before the cut is sent");
            assert!(after.starts_with(['\\', '\u{fffd}']), "{}", &after[..40]);
            assert!(!after.contains("Api rule") && !after.contains("Last rule"));
        }
    });
}

#[test]
fn codex_reads_claude_md_when_it_is_reported_to() {
    isolated(|| {
        let fallback = "project_doc_fallback_filenames = ['CLAUDE.md']";
        for (settings, is_read) in [("", false), (fallback, true)] {
            let (project, model) = (Sandbox::citing("Indent with tabs.\n", &[]), model(vec![]));
            configure(&project, &model, settings);
            codex(&project, &["exec", "--sandbox", "danger-full-access", "hello"]);
            assert_eq!(model.requests()[0]["input"].to_string().contains("with tabs"), is_read);
            assert_eq!(project.run("context --agent codex").stdout.contains("CLAUDE.md"), is_read);
        }
    });
}

/// More texts in the form of `EXTENSIONS`. `LONG` is a name of 64 characters.
const SKILLS: &str = r#"
\u{feff}OK
--- ¶description: STAMP¶  ---
---¶name: LONG¶description: STAMP¶---
---¶name: LONGa¶description: STAMP¶---
---¶name: [a]¶description: STAMP¶---
---¶description: " "¶---
---¶description: [STAMP] b¶argument-hint: {a} b¶note: `a`¶by: @a¶---
---¶description: **STAMP**¶---
---¶description: STAMP. Examples:¶---
---¶description: STAMP¶paths: **/*.rs¶---
---¶description: STAMP¶note: a¶note: b¶---
---¶description: STAMP¶metadata: a¶---
---¶description: STAMP¶metadata:¶---
---¶description: STAMP¶metadata:¶  a: b: c¶---
---¶description: STAMP¶metadata:¶  short-description: [a]¶---
"#;

#[test]
fn a_skill_is_reported_exactly_when_codex_skips_it() {
    isolated(|| {
        let (project, model) = (Sandbox::citing("Hello.\n", &[]), model(vec![]));
        let shared = EXTENSIONS.trim().lines().map(|row| row.split_once('=').unwrap().1);
        let mut files = Vec::new();
        for (number, row) in shared.chain(SKILLS.trim().lines()).enumerate() {
            let dir = [".agents/skills", ".agents/skills/group", ".codex/skills"][number % 3];
            let name = format!("s{number}/SKILL.md");
            let text = row.replace(r"\u{feff}", "\u{feff}").replace("LONG", &"é".repeat(64));
            project.write(&format!("{dir}/{name}"), expand(&text, number, "a"));
            files.push((name, row));
        }
        configure(&project, &model, "");
        codex(&project, &["exec", "--sandbox", "danger-full-access", "hello"]);
        let sent = model.requests()[0]["input"].to_string();
        let reported = project.found("broken-skill").join(" ");
        files.retain(|(name, _)| sent.contains(name) == reported.contains(name));
        assert!(files.is_empty(), "{files:?}, of the reported {reported}");
    });
}
