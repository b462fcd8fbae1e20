//! What the tests of the ways to install share.

use crate::support::*;

/// A project with one stale path, and a snapshot of our source in a repository at `~/source`.
/// The machine has no Rust.
pub fn machine() -> Sandbox {
    let project = Sandbox::citing("See `src/old.rs`.", &["src/old.rs"]);
    project.rename("src/old.rs", "src/new.rs").commit();
    let snapshot = "mkdir ~/source && git -c 'safe.directory=*' -C \"$0\" ls-files -coz --exclude-standard \
        | tar -C \"$0\" --null --ignore-failed-read -T - -cf - | tar -C ~/source -xf -";
    Run::from(project.command("sh").args(["-c", snapshot]).arg(source_root()).output().unwrap())
        .exits(0);
    project.at("~/source").git("init -q");
    project.at("~/source").commit();
    // These hide a Rust that came with the system.
    for tool in ["cargo", "rustc"] {
        project.link(&format!("~/no-rust/{tool}"), "/bin/false");
    }
    let search_path =
        format!("{}:/usr/local/bin:/usr/bin:/bin", project.path("~/no-rust").display());
    project.var("PATH", search_path)
}

pub fn shell(project: &Sandbox, script: &str) -> Run {
    project.command("sh").args(["-c", script]).output().unwrap().into()
}

/// The command finds the stale path, and so do the hooks in a session.
pub fn assert_works(project: &Sandbox, program: &str) {
    shell(project, &format!("{program} check")).exits(1).says("src/new.rs");
    assert!(project.session(&["hello"], vec![]).sent(0).contains("src/new.rs"));
    shell(project, &format!("{program} doctor")).exits(0).says("all four run");
}
