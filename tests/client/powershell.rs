//! The hooks under PowerShell, the usual shell on Windows. Debian has no package of it, so these
//! run only with `--ignored`. It may be the system's, or in `target/clients/powershell/bin`.

use serde_json::{Value, json};

use crate::harness::{client_path, isolated};
use crate::model::call;
use crate::support::*;

fn with_powershell(project: &Sandbox) -> Sandbox {
    let own = client_path("powershell/bin");
    project
        .var("PATH", format!("/usr/local/bin:/usr/bin:/bin:{}", own.display()))
        .var("DOTNET_ROOT", client_path("powershell/lib/dotnet"))
        .var("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1")
}

#[test]
#[ignore = "needs PowerShell"]
fn each_way_to_move_or_remove_a_file_is_told_at_once() {
    isolated(|| {
        let files = ["src/a.rs", "src/b.rs", "src/c.rs", "src/d.rs", "src/e.rs"];
        let text: String = files.iter().map(|file| format!("- See `{file}`.\n")).collect();
        let project = with_powershell(&Sandbox::citing(&text, &files));
        let commands = [
            "Move-Item src/a.rs src/one.rs",
            "Get-Item src/b.rs | remove-item",
            "ren src/c.rs three.rs",
            "del src/d.rs",
            "git mv src/e.rs src/five.rs",
        ];
        let script = commands.map(|command| call("PowerShell", json!({"command": command})));
        let session = project.install().session(&["go"], script.into());
        for (index, command) in commands.iter().enumerate() {
            let place = format!("CLAUDE.md:{}", index + 1);
            assert!(!session.sent(index).contains(&place), "{command}");
            assert!(session.sent(index + 1).contains(&place), "{command}: {}", session.last_sent());
        }
    });
}

#[test]
#[ignore = "needs PowerShell"]
fn the_model_can_run_the_command() {
    isolated(|| {
        let project = with_powershell(&Sandbox::citing("Use tabs.\n", &[]));
        let script = vec![call("PowerShell", json!({"command": "evolve-md doctor"}))];
        let session = project.install().session(&["go"], script);
        assert!(session.last_sent().contains("all four run"), "{}", session.last_sent());
    });
}

#[test]
#[ignore = "needs PowerShell"]
fn codexs_line_for_windows_runs_the_hook() {
    isolated(|| {
        let project = with_powershell(&Sandbox::with(&[("AGENTS.md", "See [a](gone.md).\n")]));
        let plugin = project.stage();
        let mut build = project.command(source_root().join("scripts/windows-launcher"));
        let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap().display();
        build.arg(&plugin).env("PATH", format!("{toolchain}:/usr/bin:/bin"));
        Run::from(build.output().unwrap()).exits(0);

        let hooks: Value =
            serde_json::from_str(&project.read(&format!("{plugin}/hooks/codex.json"))).unwrap();
        let line = hooks["hooks"]["SessionStart"][0]["hooks"][0]["commandWindows"].as_str();
        let payload = json!({"hook_event_name": "SessionStart", "cwd": project.root});
        let arguments = format!("-NoProfile -Command '{}'", line.unwrap());
        let run = project.var("PLUGIN_ROOT", plugin).spawn("pwsh", &arguments, payload.to_string());
        assert!(run.exits(0).context().contains("gone.md"));
    });
}
