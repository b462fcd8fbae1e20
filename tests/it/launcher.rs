//! `scripts/hook` and `scripts/build`, with a stand-in for cargo that copies the built executables.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::*;

const PLUGIN: &str = "~/мои плагины/source";

/// It waits for `~/go`, and then does what that file says.
const CARGO: &str = r#"#!/bin/sh
echo "$$" >>"$HOME/builds"
until [ -s "$HOME/go" ]; do [ -d "$HOME" ] || exit 1; sleep 0.02; done
[ "$(cat "$HOME/go")" = succeed ] || { echo "linker not found"; exit 101; }
mkdir -p "$5/release"
for name in -lint -record-loads -capture '' -audit; do
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$BUILT/evolve-md$name" >"$5/release/evolve-md$name$ENDING"
  chmod +x "$5/release/evolve-md$name$ENDING"
done
"#;

fn from_source(has_cargo: bool) -> Sandbox {
    let project = Sandbox::citing("See `src/old.rs`.", &["src/old.rs"]);
    project.rename("src/old.rs", "src/new.rs").commit();
    project.write(&format!("{PLUGIN}/Cargo.toml"), "").write(&format!("{PLUGIN}/Cargo.lock"), "");
    let parts = ["scripts", "bin"].map(|part| source_root().join(part));
    assert!(
        project
            .command("cp")
            .arg("-R")
            .args(parts)
            .arg(project.path(PLUGIN))
            .status()
            .unwrap()
            .success()
    );
    if has_cargo {
        project.write("~/.cargo/bin/cargo", CARGO);
        std::fs::set_permissions(
            project.path("~/.cargo/bin/cargo"),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }
    // The machine's own cargo may be anywhere, so the search path holds only what the scripts use.
    for tool in "sh cat tr sed mkdir dirname find rm cp mv uname nohup sleep chmod".split(' ') {
        let real = project.spawn("sh", &format!("-c 'command -v {tool}'"), "").stdout;
        project.link(&format!("~/tools/{tool}"), real.trim());
    }
    let project =
        project.var("CLAUDE_PLUGIN_DATA", project.path("~/data")).var("BUILT", built_dir());
    project.var("PATH", project.path("~/tools"))
}

fn launch(project: &Sandbox, arguments: &str, event: &str) -> Run {
    let payload = json!({"hook_event_name": event, "session_id": "s", "cwd": project.path("")});
    project
        .spawn(project.path(&format!("{PLUGIN}/scripts/hook")), arguments, payload.to_string())
        .exits(0)
}

fn start(project: &Sandbox) -> Run {
    launch(project, "audit --session-start", "SessionStart")
}

fn builds(project: &Sandbox) -> usize {
    std::fs::read_to_string(project.path("~/builds")).unwrap_or_default().lines().count()
}

fn wait_for(project: &Sandbox, count: usize, is_building: bool) {
    wait_until(|| {
        builds(project) >= count && project.path("~/data/build.lock").exists() == is_building
    });
}

#[test]
fn without_cargo_there_is_one_notice_and_no_error() {
    let project = from_source(false);
    assert!(start(&project).json()["systemMessage"].as_str().unwrap().contains("needs cargo"));
    for hook in ["lint", "capture", "record-loads", "audit"] {
        launch(&project, hook, "PreToolUse").is_silent();
    }
    project.remove(&format!("{PLUGIN}/Cargo.toml"));
    start(&project).says("has no executable for");
    project
        .spawn(project.path(&format!("{PLUGIN}/bin/evolve-md")), "check", "")
        .exits(2)
        .says("is not built");
}

#[test]
fn sessions_at_once_build_once_and_an_update_builds_again() {
    let project = from_source(true);
    for _ in 0..4 {
        start(&project).says("in the background");
    }
    wait_for(&project, 1, true);
    assert_eq!(
        project
            .spawn(
                project.path(&format!("{PLUGIN}/scripts/build")),
                &format!("'{}'", project.path("~/data").display()),
                ""
            )
            .status,
        0
    );
    wait_for(project.write("~/go", "succeed"), 1, false);
    assert!(start(&project).context().contains("src/new.rs"));
    assert_eq!(builds(&project), 1);

    let manifest =
        std::fs::File::options().write(true).open(project.path(&format!("{PLUGIN}/Cargo.toml")));
    manifest.unwrap().set_modified(SystemTime::now() + Duration::from_secs(5)).unwrap();
    assert!(
        start(&project).context().contains("src/new.rs"),
        "the old executable serves meanwhile"
    );
    wait_for(&project, 2, false);
}

#[test]
fn a_killed_build_starts_again() {
    let project = from_source(true);
    start(&project);
    wait_for(&project, 1, true);
    let script = project.read("~/data/build.lock");
    project
        .spawn(
            "sh",
            &format!("-c 'kill -9 {} {}'", script.trim(), project.read("~/builds").trim()),
            "",
        )
        .exits(0);
    project.write("~/go", "succeed");
    wait_until(|| start(&project).stdout.contains("src/new.rs"));
    assert!(builds(&project) > 1);
}

#[test]
fn a_failed_build_is_named_and_not_repeated() {
    let project = from_source(true);
    start(project.write("~/go", "fail"));
    wait_for(&project, 1, false);
    start(&project).says("their build failed. Read build.failed in");
    assert_eq!(
        (builds(&project), project.read("~/data/build.failed")),
        (1, "linker not found\n".into())
    );
}

#[test]
fn a_lock_without_an_owner_is_respected_only_while_it_is_new() {
    let project = from_source(true);
    project.write("~/go", "succeed").write("~/data/build.lock", "");
    project.rename("~/.cargo/bin/cargo", "~/tools/cargo");
    let script = project.path(&format!("{PLUGIN}/scripts/build"));
    let build = || project.command(&script).arg(project.path("~/data")).status().unwrap();
    assert!(build().success() && builds(&project) == 0);

    let lock = std::fs::File::options().write(true).open(project.path("~/data/build.lock"));
    lock.unwrap().set_modified(SystemTime::now() - Duration::from_secs(300)).unwrap();
    assert!(build().success() && builds(&project) == 1);
}

#[test]
fn on_windows_the_launcher_is_built_before_the_hooks() {
    let project = from_source(true).var("ENDING", ".exe");
    project.write(&format!("{PLUGIN}/scripts/platform.sh"), "platform=windows-x86_64 exe=.exe\n");
    let rustc = "#!/bin/sh\nuntil [ \"$1\" = -o ]; do shift; done\necho launcher >\"$2\"\n";
    let path = project.write("~/.cargo/bin/rustc", rustc).path("~/.cargo/bin/rustc");
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();

    start(&project).says("in the background");
    wait_for(&project, 1, true);
    for launcher in ["scripts/hook.exe", "bin/evolve-md.exe"] {
        assert_eq!(project.read(&format!("{PLUGIN}/{launcher}")), "launcher\n");
    }
    wait_for(project.write("~/go", "succeed"), 1, false);
    assert!(project.has(&format!("{PLUGIN}/libexec/windows-x86_64/evolve-md-lint.exe")));
    assert!(start(&project).context().contains("src/new.rs"));
}
