//! Every form of repository that git makes, with git itself as the judge.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

const FORMS: [&str; 4] = [
    "",
    "--object-format=sha256",
    "--ref-format=reftable",
    "--object-format=sha256 --ref-format=reftable",
];
const PATHS: [&str; 6] =
    ["src/a.ts", "src/b.ts", "src/deep/c.ts", "lib/d.ts", "lib/E.log", "app/f.ts"];

/// A repository whose CLAUDE.md cites every path; `None` if this git cannot make the form.
fn citing_all(form: &str) -> Option<Sandbox> {
    let project = Sandbox::plain();
    if project.spawn("git", &format!("init -q -b main {form}"), "").status != 0 {
        skip("git 2.45 or later is needed for reftable");
        return None;
    }
    PATHS.iter().for_each(|path| _ = project.write(path, path));
    project.write("CLAUDE.md", PATHS.map(|path| format!("- `{path}`\n")).concat()).commit();
    Some(project)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn each_finding_names_the_commit_that_git_names(
        form in prop::sample::select(&FORMS[..]),
        steps in prop::collection::vec((0..PATHS.len(), any::<bool>()), 3..7),
    ) {
        let Some(project) = citing_all(form) else { return Ok(()) };
        for (index, is_merged) in &steps {
            if !project.has(PATHS[*index]) {
                project.git("gc -q");
            } else if *is_merged {
                project.git("checkout -qB side");
                project.remove(PATHS[*index]).commit();
                project.git("checkout -q main");
                project.git("merge -q --no-ff --no-edit side");
            } else {
                project.remove(PATHS[*index]).commit();
            }
        }
        let gone = PATHS.iter().filter(|path| !project.has(path));
        let by_git = gone.map(|path| json!([path, project.git(&format!("log -1 --no-merges --format=%H -- {path}"))]));
        let findings = project.findings("missing-path");
        let by_us = findings.iter().map(|it| json!([it["text"], it["evidence"]["commit"]]));
        prop_assert_eq!(by_us.collect::<Vec<_>>(), by_git.collect::<Vec<_>>());
    }
}

#[test]
fn the_audit_follows_a_moved_head_in_every_form_and_in_a_worktree() {
    for project in FORMS.iter().filter_map(|form| citing_all(form)) {
        for checkout in [project.at("."), project.worktree("lane")] {
            checkout.remove("src/a.ts");
            std::thread::sleep(std::time::Duration::from_millis(50));
            checkout.start_session().says("not committed yet");
            checkout.git("commit -qam gone");
            checkout.start_session().says(&checkout.git("rev-parse HEAD")[..7]);
        }
    }
}

#[test]
fn a_shallow_sha256_clone_is_deepened_without_a_loop() {
    let project = citing_all("--object-format=sha256").unwrap();
    project.remove("src/a.ts").commit();
    project.commit();
    project.commit();
    project.git(&format!("clone -q --depth 2 'file://{}' ../clone", project.root.display()));
    let clone = project.at("../clone");
    assert_eq!(clone.errors(), NONE);
    clone.git("fetch -q --unshallow");
    assert_eq!(clone.errors(), ["src/a.ts"]);
}

#[test]
fn what_git_ignores_is_what_is_passed_over_and_the_cache_follows() {
    let project = citing_all("").unwrap();
    project.remove("src").remove("lib").remove("app").commit();
    project.git("config core.ignoreCase false");
    let (elsewhere, other_config) = (project.path("~/xdg"), project.path("~/other"));
    let steps = [
        (project.at("."), "~/.config/git/ignore", "a.ts\n"),
        (project.at("."), ".git/info/exclude", "*.LOG\nAPP/\n"),
        (project.at("."), "~/.gitconfig", "[include]\npath = more\n"),
        (project.at("."), "~/rules", "deep/\n"),
        (project.at("."), "~/more", "[core]\nexcludesFile = ~/rules\n"),
        (project.at("."), "~/rules", "b.ts\n"),
        (
            project.at("."),
            ".git/config",
            &(project.read(".git/config") + "[core]\nignoreCase = true\n"),
        ),
        (project.var("GIT_CONFIG_GLOBAL", &other_config), "~/other", ""),
        (project.at("."), "~/more", ""),
        (project.var("XDG_CONFIG_HOME", elsewhere), "~/xdg/git/ignore", "d.ts\n"),
    ];
    let mut answers = BTreeSet::new();
    for (machine, file, text) in steps {
        machine.write(file, text);
        std::thread::sleep(std::time::Duration::from_millis(30));
        let ignored = machine.spawn("git", &format!("check-ignore {}", PATHS.join(" ")), "").stdout;
        let said = machine.start_session().stdout;
        for path in PATHS {
            assert_ne!(said.contains(path), ignored.contains(path), "{path} after {file}: {said}");
        }
        answers.insert(ignored);
    }
    assert!(answers.len() > 5);
}

#[test]
fn tracked_means_in_the_index() {
    let project = Sandbox::with(&[("CLAUDE.md", "Hello."), (".gitignore", "CLAUDE.local.md\n")]);
    project.write("CLAUDE.local.md", fake_token());
    assert_eq!(project.findings("secret").len(), 0);
    project.git("add -f CLAUDE.local.md");
    assert_eq!(project.findings("secret").len(), 1);
    project.git("commit -qm oops");
    project.git("rm -q --cached CLAUDE.local.md");
    assert_eq!(project.findings("secret").len(), 0);
}

#[cfg(unix)]
#[test]
fn a_checkout_of_another_users_names_the_setting_that_trusts_it() {
    let project = citing_all("").unwrap();
    project.remove("src/a.ts").commit();
    // Only root can give a directory away. For anyone else there is nothing to try.
    if std::os::unix::fs::chown(&project.root, Some(12345), None).is_ok() {
        project.run("check").exits(0).says("safe.directory");
        project.write("~/.gitconfig", "[safe]\ndirectory = *\n");
    }
    assert_eq!(project.errors(), ["src/a.ts"]);
}

#[test]
fn the_hook_names_a_file_that_is_not_utf8_and_logs_none_of_its_text() {
    let project = Sandbox::citing(&format!("See [x]({}/notes.md).", "秘".repeat(90)), &[]);
    project.start_session().omits("UTF-8");
    let log = "~/.claude/evolving-claude-md/debug.log";
    assert!(!project.has(log) || !project.read(log).contains('秘'));
    project.write("CLAUDE.md", b"caf\xe9").start_session().says("`CLAUDE.md` is not UTF-8");
}
