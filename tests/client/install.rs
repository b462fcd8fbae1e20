//! Every way to install, each from a snapshot of the source and away from this checkout.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::harness::isolated;
use crate::support::*;

/// The routes share one unoptimized build of the dependencies.
fn shared_target() -> PathBuf {
    source_root().join("target/install-tests")
}

/// A project with one stale path, on a machine with Rust, and the source in a repository at `~/source`.
fn machine() -> Sandbox {
    let project = Sandbox::citing("See `src/old.rs`.", &["src/old.rs"]);
    project.rename("src/old.rs", "src/new.rs").commit();
    let snapshot = "mkdir ~/source && git -c 'safe.directory=*' -C \"$0\" ls-files -coz --exclude-standard \
        | tar -C \"$0\" --null --ignore-failed-read -T - -cf - | tar -C ~/source -xf -";
    Run::from(project.command("sh").args(["-c", snapshot]).arg(source_root()).output().unwrap())
        .exits(0);
    project.at("~/source").git("init -q");
    project.at("~/source").commit();

    let toolchain = Path::new(env!("CARGO")).parent().unwrap().display();
    let own_home = option_env!("CARGO_HOME")
        .map_or_else(|| Path::new(env!("HOME")).join(".cargo"), PathBuf::from);
    // Only the downloaded crates are borrowed from this machine's cargo.
    let cargo_home = shared_target().join("cargo");
    std::fs::create_dir_all(&cargo_home).unwrap();
    for name in ["registry", "config.toml"] {
        let _ = std::os::unix::fs::symlink(own_home.join(name), cargo_home.join(name));
    }
    let project = project
        .var("PATH", format!("{toolchain}:/usr/local/bin:/usr/bin:/bin"))
        .var("CARGO_HOME", cargo_home);
    let project = project.var("CARGO_TARGET_DIR", shared_target()).var("CARGO_NET_OFFLINE", "true");
    project.var("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").var("CARGO_PROFILE_RELEASE_LTO", "off")
}

/// Runs the routes that compile one after another, since they write the same files.
fn compiling(body: impl FnOnce(Sandbox)) {
    isolated(|| {
        std::fs::create_dir_all(shared_target()).unwrap();
        let turn = std::fs::File::create(shared_target().join("turn")).unwrap();
        turn.lock().unwrap();
        body(machine());
    });
}

fn shell(project: &Sandbox, script: &str) -> Run {
    project.command("sh").args(["-c", script]).output().unwrap().into()
}

fn assert_works(project: &Sandbox, program: &str) {
    shell(project, &format!("{program} check")).exits(1).says("src/new.rs");
    assert!(project.session(&["hello"], vec![]).sent(0).contains("src/new.rs"));
    shell(project, &format!("{program} doctor")).exits(0).says("all four run");
}

/// Makes a local repository answer at an address, as the client wants one.
fn publish(project: &Sandbox, dir: &str) -> &'static str {
    const ADDRESS: &str = "https://example.test/plugin.git";
    shell(project, &format!("git config --global url.\"file://$HOME/{dir}\".insteadOf {ADDRESS}"))
        .exits(0);
    ADDRESS
}

#[test]
fn the_plugin_from_a_git_address_builds_itself() {
    compiling(|project| {
        project.install_from(publish(&project, "source"));
        let data = "~/.claude/plugins/data/evolving-claude-md-evolve-md";
        project.link(&format!("{data}/target"), shared_target().to_str().unwrap());
        let first = project.session(&["hello"], vec![]);
        assert!(
            first.hooks("SessionStart")[0]["stdout"]
                .as_str()
                .unwrap()
                .contains("in the background")
        );
        wait_until(|| {
            project.has(&format!("{data}/build.log"))
                || project.has(&format!("{data}/build.failed"))
        });
        wait_until(|| !project.path(&format!("{data}/build.lock")).is_symlink());
        assert_works(&project, "~/.claude/plugins/cache/evolve-md/*/*/bin/evolve-md");
    });
}

#[test]
fn cargo_installs_from_the_package_and_the_hooks_are_added_by_hand() {
    compiling(|project| {
        let script = "cd ~/source && cargo package -q --locked --no-verify && tar -C ~ -xzf \"$CARGO_TARGET_DIR\"/package/*.crate \
            && cargo install -q --locked --root ~/tools --path ~/evolving-claude-md-* \
            && ~/tools/bin/evolve-md hooks > ~/.claude/settings.json";
        shell(&project, script).exits(0);
        assert_works(&project, "~/tools/bin/evolve-md");
    });
}

#[test]
fn cargo_installs_from_a_git_address() {
    compiling(|project| {
        // Offline, cargo clones not even a local repository. Asking for no crate of it first gets it cloned.
        let script = "CARGO_NET_OFFLINE=false cargo install -q --git file://$HOME/source nothing; \
            cargo install -q --locked --root ~/tools --git file://$HOME/source evolving-claude-md";
        shell(&project, script).exits(0);
        shell(&project, "~/tools/bin/evolve-md check").exits(1).says("src/new.rs");
    });
}

#[test]
fn pre_commit_builds_the_hook_and_stops_a_stale_commit() {
    compiling(|project| {
        if shell(&project, "pre-commit --version").status != 0 {
            return skip("pre-commit is not installed");
        }
        // pre-commit gives cargo an empty home, and there is no network here to fill it.
        let cargo = format!(
            "#!/bin/sh\nCARGO_HOME=\"$CARGO_TARGET_DIR/cargo\" exec '{}' \"$@\"\n",
            env!("CARGO")
        );
        project.write("~/bin/cargo", cargo);
        shell(&project, "chmod +x ~/bin/cargo").exits(0);
        let source = json!({"repo": project.path("~/source"), "rev": project.at("~/source").git("rev-parse HEAD"), "hooks": [{"id": "evolve-md"}]});
        project.write(".pre-commit-config.yaml", json!({"repos": [source]}).to_string()).commit();
        shell(&project, "PATH=~/bin:$PATH pre-commit install --install-hooks && git commit --allow-empty -m next")
            .exits(1)
            .says("src/new.rs");
        project.write("CLAUDE.md", "See `src/new.rs`.\n");
        shell(&project, "git commit -am next").exits(0).says("Passed");
    });
}

#[test]
fn the_release_branch_works_at_once_as_a_plugin_and_as_an_action() {
    isolated(|| {
        let project = machine().var("PATH", "/usr/bin:/bin");
        let script = format!(
            "mkdir ~/archives && cd '{}/..' && tar -czf ~/archives/linux.tar.gz dist \
             && ~/source/scripts/assemble-release ~/archives ~/release && cd ~/archives && sha256sum -c SHA256SUMS",
            project.stage()
        );
        shell(&project, &script).exits(0).says("linux.tar.gz: OK");
        project.at("~/release").git("init -q -b release");
        project.at("~/release").commit();
        project.install_from(&format!("{}#release", publish(&project, "release")));
        assert_works(&project, "~/.claude/plugins/cache/evolve-md/*/*/bin/evolve-md");
        shell(&project, "SINCE=HEAD~ ~/release/scripts/action")
            .exits(1)
            .says("::error file=CLAUDE.md");
        shell(&project, "SINCE=HEAD ~/release/scripts/action").exits(0);
    });
}
