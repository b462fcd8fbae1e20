//! Installing with cargo and as a plugin, each from a snapshot of the source and away from this
//! checkout.

use std::path::{Path, PathBuf};

use crate::harness::isolated;
use crate::source::{assert_works, machine, shell};
use crate::support::*;

/// The real cargo, steered to the build that these tests were made by, so that it compiles no
/// dependency, and this crate only from the package, whose manifest differs. The other routes are
/// still proved whole: cargo reuses a build only if it finds every file that the compiler read.
/// `--examples` gives the dependencies the features that they have in the tests.
const CARGO: &str = r#"#!/bin/sh
case $1 in
  build) extra='--bins --examples' ;;
  install) extra='--bins --examples --debug' ;;
esac
for argument; do
  shift
  [ "$argument" = --release ] || set -- "$@" "$argument"
done
find "$HOME/.claude/plugins/cache" "$CARGO_HOME/git/checkouts" -type f -exec touch -t 200101010000 {} + 2>/dev/null
exec "$REAL_CARGO" "$@" $extra
"#;

/// Links that build into a directory of its own, so that no route can disturb it. Cargo's clones
/// go to memory, and only its downloaded crates are borrowed.
const SET_UP: &str = r#"
set -e
chmod +x ~/bin/cargo
mkdir -p "$CARGO_HOME/git" "$CARGO_TARGET_DIR/debug"
mount -t tmpfs tmpfs "$CARGO_HOME/git"
cd "$CARGO_TARGET_DIR"
ln -s debug release
cp -a ../.fingerprint debug
cp -al ../build ../deps debug
# The compiler would rewrite these through the links.
rm debug/deps/*.d
"#;

/// Runs `body` on a machine with Rust, and gives it cargo's target directory.
fn with_rust(body: impl FnOnce(Sandbox, &Path)) {
    isolated(|| {
        let target = tempfile::tempdir_in(built_dir()).unwrap();
        let toolchain = Path::new(env!("CARGO")).parent().unwrap().display();
        let cargo_home = option_env!("CARGO_HOME")
            .map_or_else(|| Path::new(env!("HOME")).join(".cargo"), PathBuf::from);
        let mut project = machine();
        let own = project.write("~/bin/cargo", CARGO).path("~/bin");
        project = project
            .var("PATH", format!("{}:{toolchain}:/usr/local/bin:/usr/bin:/bin", own.display()))
            .var("REAL_CARGO", env!("CARGO"))
            .var("CARGO_HOME", cargo_home)
            .var("CARGO_TARGET_DIR", target.path())
            .var("CARGO_NET_OFFLINE", "true");
        // With other settings than the tests had, cargo would build everything again.
        for (name, value) in [
            ("CI", option_env!("CI")),
            ("CARGO_INCREMENTAL", option_env!("CARGO_INCREMENTAL")),
            ("RUSTFLAGS", option_env!("RUSTFLAGS")),
        ] {
            if let Some(value) = value {
                project = project.var(name, value);
            }
        }
        shell(&project, SET_UP).exits(0);
        body(project, target.path());
    });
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
    with_rust(|project, target| {
        project.install_from(publish(&project, "source"));
        let data = "~/.claude/plugins/data/evolving-claude-md-evolve-md";
        project.link(&format!("{data}/target"), target.to_str().unwrap());
        // The build waits here, to show that it outlives the session that started it.
        let wait = "until [ -e ~/go ]; do [ -d ~ ] || exit; sleep 0.1; done\ncase";
        project.write("~/bin/cargo", CARGO.replacen("case", wait, 1));
        let first = project.session(&["hello"], vec![]);
        let notice = first.hooks("SessionStart")[0]["stdout"].as_str().unwrap();
        assert!(notice.contains("in the background"), "{notice}");
        wait_until(|| project.has(&format!("{data}/build.log")));
        project.write("~/go", "");
        wait_until(|| !project.has(&format!("{data}/build.lock")));
        shell(&project, &format!("cat {data}/build.*")).says("Finished");
        assert_works(&project, "~/.claude/plugins/cache/evolve-md/*/*/bin/evolve-md");
    });
}

#[test]
fn cargo_installs_from_the_package_and_the_hooks_are_added_by_hand() {
    with_rust(|project, _| {
        let script = "cd ~/source && cargo package -q --locked --no-verify && tar -C ~ -xzf \"$CARGO_TARGET_DIR\"/package/*.crate \
            && cargo install --locked --root ~/tools --path ~/evolving-claude-md-* \
            && ~/tools/bin/evolve-md hooks > ~/.claude/settings.json";
        shell(&project, script).exits(0);
        assert_works(&project, "~/tools/bin/evolve-md");
    });
}

#[test]
fn cargo_installs_from_a_git_address() {
    with_rust(|project, _| {
        // Offline, cargo clones not even a local repository. Asking for no crate of it first gets it cloned.
        let script = "CARGO_NET_OFFLINE=false cargo install -q --git file://$HOME/source nothing; \
            cargo install --locked --root ~/tools --git file://$HOME/source evolving-claude-md";
        shell(&project, script).exits(0);
        shell(&project, "~/tools/bin/evolve-md check").exits(1).says("src/new.rs");
    });
}

#[test]
fn the_release_branch_works_at_once_as_a_plugin_and_as_an_action() {
    isolated(|| {
        let project = machine();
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
