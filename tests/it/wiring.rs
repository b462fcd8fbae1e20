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
