use serde_json::{Value, json};

use crate::support::*;

const SETTINGS: &str = ".claude/settings.json";
const PLUGIN: (&str, &str) = ("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#);

fn on(event: &str, handler: Value) -> String {
    format!("{:#}", json!({"hooks": {event: [{"hooks": [handler]}]}}))
}

fn hook(command: &str) -> String {
    on("Stop", json!({"type": "command", "command": command}))
}

fn server(setup: Value) -> String {
    json!({"mcpServers": {"db": setup}}).to_string()
}

fn wired(file: &str, text: &str) -> Sandbox {
    Sandbox::with(&[(file, text), ("tools/a.sh", "echo a"), ("tools/db.js", "serve()"), PLUGIN])
}

#[test]
fn a_moved_script_has_its_place_its_commit_and_a_fix() {
    let text = hook("sh \"$CLAUDE_PROJECT_DIR\"/tools/a.sh --fast");
    let project = wired(SETTINGS, &text);
    project.is_clean();
    let commit = project.rename("tools/a.sh", "bin/a.sh").commit();
    let finding = &project.findings("dead-script")[0];
    assert_eq!((&finding["line"], &finding["column"]), (&json!(8), &json!(52)));
    assert_eq!(finding["evidence"]["commit"], commit);
    project.run("check --fix").exits(0);
    assert_eq!(project.read(SETTINGS), text.replace("tools/", "bin/"));
}

#[test]
fn every_way_to_start_a_script_is_read() {
    let exec = json!({"command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/tools/a.sh"]});
    for (file, text) in [
        (SETTINGS, on("Stop", exec)),
        (SETTINGS, hook("cd $(git rev-parse --show-toplevel)/tools && bash a.sh")),
        (SETTINGS, json!({"statusLine": {"command": "sh tools/a.sh"}}).to_string()),
        (".claude/settings.local.json", hook("node tools/db.js")),
        (".mcp.json", server(json!({"command": "node", "args": ["./tools/db.js"]}))),
        (".mcp.json", server(json!({"command": "sh", "args": ["-c", "cd tools; node db.js"]}))),
    ] {
        let project = wired(file, &text);
        project.is_clean();
        assert_eq!(project.remove("tools").found("dead-script").len(), 1, "{text}");
    }
}

#[test]
fn what_is_guarded_built_or_left_to_a_variable_is_unknown() {
    for command in [
        "[ -f tools/b.sh ] && tools/b.sh",
        "sh tools/b.sh || true",
        "node dist/b.js",
        "node ignored/b.js",
        "sh $TOOLS/b.sh",
        "make tools && tools/b",
        "chmod +x tools/a.sh && tools/a.sh",
    ] {
        wired(SETTINGS, &hook(command)).write(".gitignore", "ignored\n").is_clean();
    }
}

#[test]
fn a_plugins_paths_are_its_own_only_after_its_variable() {
    let flat = |path| json!({"db": {"command": "node", "args": [path]}}).to_string();
    let project = wired("p/hooks/hooks.json", &hook("sh ${CLAUDE_PLUGIN_ROOT}/a.sh"));
    project.write("p/.mcp.json", flat("${CLAUDE_PLUGIN_ROOT}/b.js"));
    assert_eq!(project.errors(), ["b.js", "a.sh"]);
    project.write("p/hooks/hooks.json", hook("sh ./a.sh; sh $CLAUDE_PROJECT_DIR/a.sh"));
    project.write("p/.mcp.json", flat("b.js")).is_clean();
}

#[cfg(unix)]
#[test]
fn a_script_that_is_run_directly_needs_its_execute_bit() {
    let project = wired(SETTINGS, &hook("tools/a.sh"));
    project.run("check").exits(1).says("has no execute bit");
    project.spawn("chmod", "+x tools/a.sh", "");
    project.is_clean();
    project.git("config core.fileMode false");
    project.run("check").exits(1).says("has no execute bit");
    project.git("config core.fileMode true");
    project.git("commit -qa --amend -m executable");
    project.spawn("chmod", "-x tools/a.sh", "");
    let commit = project.commit();
    assert_eq!(project.findings("dead-script")[0]["evidence"]["commit"], commit);
    assert_eq!(project.report("--since HEAD")["findings"], json!([]));
    project.run("check --since HEAD~").exits(1);
}

#[test]
fn a_value_beside_a_script_is_never_printed() {
    let setup = json!({"command": "node", "args": ["tools/db.js"], "env": {"DB": "plum-tree"}});
    let spread = format!("{:#}", json!({"mcpServers": {"db": setup}}));
    for text in [server(setup), spread] {
        let project = wired(".mcp.json", &text);
        project.rename("tools/db.js", "lib/db.js");
        for arguments in ["", "--format json", "--format sarif", "--diff", "--fix"] {
            project.run(&format!("check {arguments}")).omits("plum").omits("Usage");
        }
        project.write(".mcp.json", text + ",").run("check").exits(1).omits("plum");
    }
}

#[test]
fn a_session_is_told_of_the_script_that_it_removed() {
    let project = wired(SETTINGS, &hook("sh tools/a.sh"));
    project.start_session().is_silent();
    project.remove("tools/a.sh");
    project.hook("audit", "PostToolUse", json!({"tool_name": "Bash"})).says("tools/a.sh");
}

#[test]
fn the_config_switches_wiring_off() {
    let project = wired(SETTINGS, &hook("sh tools/b.sh"));
    project.run("check").exits(1).says("settings.json:8:28");
    project.configure(json!({"exclude": [SETTINGS]})).is_clean();
    project.configure(json!({"disabled_checks": ["dead-script"]})).is_clean();
}

#[test]
fn a_near_miss_of_an_event_is_an_error_and_another_name_is_advice() {
    let project = wired(SETTINGS, &on("PreTooluse", json!({"command": "true"})));
    project.run("check --fix").exits(1).says("write `PreToolUse`");
    project.write(SETTINGS, on("SessionPause", json!({"command": "true"})));
    assert_eq!(project.findings("unknown-event")[0]["severity"], "advice");
    project
        .write(SETTINGS, r#"{"hooks": {"//": "a remark", "Setup": [{"hooks": []}]}}"#)
        .is_clean();
}

#[test]
fn a_permission_is_stale_only_where_history_removed_its_path() {
    let allow =
        ["Bash(sh tools/a.sh:*)", "Read(/tools/**)", "Bash(./never.sh)", "Write(tools/db.js)"];
    let rules = json!({"permissions": {"allow": allow, "deny": ["Read(./tools/db.js)"]}});
    let project = wired(SETTINGS, &rules.to_string());
    project.is_clean();
    project.remove("tools").commit();
    assert_eq!(project.found("stale-permission"), ["tools/a.sh", "tools"]);
    assert_eq!(project.errors(), NONE);
}

#[test]
fn a_file_parses_where_the_client_parses_it() {
    for (file, text, line) in [
        (SETTINGS, "{\n// a remark\n}", Some(2)),
        (".mcp.json", "{\r\n\"mcpServers\": {},\r\n}", Some(3)),
        ("p/hooks/hooks.json", "\u{feff}{}", Some(1)),
        ("p/.mcp.json", "", Some(1)),
        (SETTINGS, "\u{feff}{}", None),
        (".mcp.json", "\u{feff}{}", None),
        (SETTINGS, "", None),
        ("examples/.mcp.json", "{...}", None),
    ] {
        let found = wired(file, text).findings("invalid-json");
        assert_eq!(found.first().and_then(|it| it["line"].as_u64()), line, "{file} {text:?}");
    }
}
