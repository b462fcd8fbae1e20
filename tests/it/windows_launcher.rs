//! The executable that stands in for the launching scripts on Windows. It builds on any system.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::process::Command;

use serde_json::json;

use crate::support::*;

const PLUGIN: &str = "~/мои плагины/plugin";

#[test]
fn it_is_silent_until_the_build_ends_and_then_passes_everything_on() {
    let project = Sandbox::citing("See `src/old.rs`.", &["src/old.rs"]);
    project.rename("src/old.rs", "src/new.rs").commit();
    let place = |name: &str| {
        let path = project.path(&format!("{PLUGIN}/{name}{EXE_SUFFIX}"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    };
    let (hook, command) = (place("scripts/hook"), place("bin/evolve-md"));
    // The rustc at hand builds for another system when the tests run under Wine.
    if let Some(built) = std::env::var_os("BUILT_LAUNCHER") {
        std::fs::copy(built, &hook).unwrap();
    } else {
        let source = source_root().join("packaging/windows/launcher.rs");
        let built =
            Command::new("rustc").args(["--edition=2024", "-o"]).args([&hook, &source]).output();
        Run::from(built.unwrap()).exits(0);
    }
    std::fs::copy(&hook, &command).unwrap();

    let payload =
        json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": project.root});
    project.spawn(&hook, "audit", payload.to_string()).is_silent();
    project.spawn(&command, "check", "").exits(2).says("background build");

    for name in ["evolve-md", "evolve-md-audit"] {
        let built = built_dir().join(format!("{name}{EXE_SUFFIX}"));
        std::fs::copy(built, place(&format!("libexec/{OS}-{ARCH}/{name}"))).unwrap();
    }
    // A process that another test forks during the copy keeps the file busy for a moment.
    wait_until(|| {
        project.spawn(&hook, "audit", payload.to_string()).exits(0).stdout.contains("src/new.rs")
    });
    // Codex does not read this project's CLAUDE.md.
    project.spawn(&hook, "audit --codex", payload.to_string()).exits(0).omits("src/new.rs");
    project.spawn(&command, "check --format short", "").exits(1).says("CLAUDE.md:1:");
}
