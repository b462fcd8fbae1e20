//! What `check` says of settings and hooks, against the real client.

use serde_json::{Value, json};

use crate::harness::isolated;
use crate::model::{bash, call};
use crate::support::*;

/// One settings file a line, without its outer braces. `RUN` is a sound hook, and `GUARD(…)` puts
/// one on `PreToolUse`.
const SETTINGS: &str = r#"
"hooks": {"Stop": [{"hooks": [RUN]}], "PreToolUse": null, "_note": "a", "Later": [5]}
"hooks": {"Stop": [{"matcher": {}, "hooks": [RUN]}]}
"hooks": {"Stop": [RUN]}
"hooks": {"Stop": {"hooks": [RUN]}}
"hooks": {"hooks": {"Stop": [{"hooks": [RUN]}]}}
"hooks": {"hooks": {"PreToolUse": [{"hooks": []}]}}
"hooks": {"PreToolUse": [{"matcher": {"tool": "Edit"}, "hooks": []}]}
"hooks": {"PreToolUse": [{"matcher": null, "hooks": []}]}
"hooks": {"PreToolUse": [{"matcher": "Edit"}]}
"hooks": {"PreToolUse": {}}
"hooks": {"PermissionRequest": ["true"]}
"hooks": {"PreSkillShellCommand": ["true"]}
"hooks": [{"hooks": [RUN]}]
"Stop": [{"hooks": [RUN]}]
"PreToolUse": [{"hooks": []}]
GUARD({"command": "true"})
GUARD({"type": "shell", "command": "true"})
GUARD({"type": "command", "command": ["true"]})
GUARD({"type": "command", "command": "true", "timeout": "5"})
GUARD({"type": "command", "command": "true", "timeout": 0})
GUARD({"type": "command", "command": "true", "args": [5]})
GUARD({"type": "command", "command": "true", "async": "true"})
GUARD({"type": "command", "command": "true", "shell": "zsh"})
GUARD({"type": "command", "command": "true", "if": 5})
GUARD({"type": "command", "command": "true", "once": 5})
GUARD({"type": "command", "command": "true", "statusMessage": 5})
GUARD({"type": "command", "command": "", "timeout": 1.5, "args": [], "note": 5, "shell": "bash"})
GUARD({"type": "prompt"})
GUARD({"type": "http"})
GUARD({"type": "mcp_tool", "server": "a"})
GUARD({"type": "agent", "prompt": "a"}, {"type": "mcp_tool", "server": "a", "tool": "b"})
"later": 5, "env": {"A": 1}, "permissions": {"allow": [5], "defaultMode": "manual"}, "attribution": true
"enabledMcpjsonServers": "a", "enableAllProjectMcpServers": null, "enabledPlugins": {"a@b": ["c"]}
"permissions": {"allow": "Bash"}
"permissions": {"ask": null}
"permissions": {"deny": {}}
"permissions": {"additionalDirectories": [5]}
"permissions": {"defaultMode": "ask"}
"statusLine": {"command": "true"}
"statusLine": {"type": "command", "command": "true", "padding": "1"}
"attribution": {"commit": false}
"attribution": {"pr": false}
"enabledPlugins": {"a@b": "true"}
"sandbox": {"enabled": "true"}
"cleanupPeriodDays": 0
"#;

/// Each is tried with a number for its value.
const OTHER_KEYS: &str = "$schema agent alwaysThinkingEnabled apiKeyHelper autoMemoryEnabled \
    companyAnnouncements disableAllHooks disabledMcpjsonServers enableAllProjectMcpServers \
    enabledMcpjsonServers env includeCoAuthoredBy includeGitInstructions language model outputStyle \
    plansDirectory respectGitignore spinnerTipsEnabled";

const FILES: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

fn touching(file: &str) -> Value {
    json!({"type": "command", "command": format!("touch \"$CLAUDE_PROJECT_DIR/{file}\"")})
}

#[test]
fn settings_are_reported_exactly_when_they_are_dropped() {
    isolated(|| {
        let mut rows: Vec<String> = SETTINGS.trim().lines().map(str::to_owned).collect();
        rows.extend(OTHER_KEYS.split(' ').map(|key| format!("\"{key}\": 5")));
        let disagreements: Vec<String> = rows.chunks(FILES.len()).flat_map(disagreements).collect();
        assert_eq!(disagreements, NONE);
    });
}

/// A file applies if the rule that it excludes is not sent.
fn disagreements(rows: &[String]) -> Vec<String> {
    let project = Sandbox::citing("Hello.\n", &[]);
    for (number, row) in rows.iter().enumerate() {
        let members = match row.strip_prefix("GUARD(").and_then(|row| row.strip_suffix(')')) {
            Some(hooks) => format!(r#""hooks": {{"PreToolUse": [{{"hooks": [{hooks}]}}]}}"#),
            None => row.replace("RUN", &touching(&format!("ran-{number}")).to_string()),
        };
        project.write(&format!(".claude/rules/{number}.md"), format!("rule-{number}-end\n"));
        let text = format!(r#"{{"claudeMdExcludes": ["**/{number}.md"], {members}}}"#);
        project.write(FILES[number], text);
    }
    let findings = project.findings("invalid-setting");
    let sent = project.session(&["go"], vec![]).sent(0);
    let mut found = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let finding = findings.iter().find(|finding| finding["file"] == FILES[number]);
        let message = finding.map_or("", |finding| finding["message"].as_str().unwrap());
        let predicted = (message.contains("whole file"), row.contains("RUN") && finding.is_none());
        let seen =
            (sent.contains(&format!("rule-{number}-end")), project.has(&format!("ran-{number}")));
        if predicted != seen {
            found.push(format!("{row}: (dropped, ran) is {seen:?}, and the report {message:?}"));
        }
    }
    found
}

fn extension(name: &str, more: &str) -> String {
    let hook = touching(&format!("ran-{name}"));
    format!(
        "---\nname: {name}\ndescription: Use: always\nhooks:\n  Stop:\n    - hooks: [{hook}]\n{more}---\nWork.\n"
    )
}

#[test]
fn hooks_in_frontmatter_are_reported_exactly_when_none_runs() {
    isolated(|| {
        let guard = "  PreToolUse:\n    - matcher: [Edit]\n      hooks: []\n";
        let not_yaml = "    - hooks:\n      - type: command\n        command: \"$A\"/b\n";
        let files = [
            ("sound", ".claude/skills/sound/SKILL.md", ""),
            ("guard", ".claude/skills/guard/SKILL.md", guard),
            ("syntax", ".claude/skills/syntax/SKILL.md", not_yaml),
            ("own", ".claude/commands/own.md", ""),
            ("p:shipped", "p/skills/shipped/SKILL.md", ""),
            ("p:command", "p/commands/command.md", ""),
        ];
        let marketplace = json!({"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]});
        let project = Sandbox::with(&[
            (".claude-plugin/marketplace.json", &marketplace.to_string()),
            ("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
        ]);
        let name = |id: &'static str| id.trim_start_matches("p:");
        for (id, file, more) in files {
            project.write(file, extension(name(id), more));
        }
        project.claude(&["plugin", "marketplace", "add", "./"]).exits(0);
        project.claude(&["plugin", "install", "p@m"]).exits(0);
        let findings = project.findings("invalid-setting");
        project.session(&["go"], files.map(|(id, ..)| call("Skill", json!({"skill": id}))).into());
        for (id, file, _) in files {
            let is_reported = findings.iter().any(|finding| finding["file"] == file);
            assert_ne!(project.has(&format!("ran-{}", name(id))), is_reported, "{file}");
        }
    });
}

#[test]
fn a_hook_by_a_relative_path_is_lost_after_cd() {
    isolated(|| {
        let run =
            |script: &str| json!({"type": "command", "command": format!("sh {script} 2>&-; true")});
        let hooks = [run("log.sh relative"), run("\"$CLAUDE_PROJECT_DIR\"/log.sh absolute")];
        let project = Sandbox::with(&[
            (FILES[0], &json!({"hooks": {"Stop": [{"hooks": hooks}]}}).to_string()),
            ("log.sh", "touch \"$CLAUDE_PROJECT_DIR/$1\"\n"),
            ("web/a.ts", "a"),
        ]);
        project.session(&["go"], vec![bash("cd web")]);
        assert!(project.has("absolute") && !project.has("relative"));
    });
}
