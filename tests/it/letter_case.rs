//! A disk that ignores letter case, as those of Windows and macOS do.
#![cfg(any(windows, target_os = "macos"))]

use crate::support::*;

#[test]
fn an_edit_is_linted_under_any_case() {
    let project = Sandbox::with(&[("CLAUDE.md", "@docs/log.md\n"), ("docs/log.md", &log(""))]);
    for file in ["claude.md", "DOCS/Log.MD", "../PROJECT/CLAUDE.md"] {
        project.lint_write(file, &log("- yesterday — **db** — x\n")).denies("a date");
    }
}

#[test]
fn a_file_named_in_another_case_is_reported_and_fixed_under_its_own() {
    let project = Sandbox::citing("See `src/a.rs`.\n", &["src/a.rs"]);
    project.rename("src/a.rs", "src/b.rs").commit();
    assert_eq!(of_check(&project.report("claude.MD"), "missing-path")[0]["file"], "CLAUDE.md");
    project.run("check --fix claude.MD").exits(0);
    assert_eq!(project.git("status --porcelain"), "M CLAUDE.md");
}

#[test]
fn a_file_imported_under_two_spellings_loads_once() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "@docs/a.md\n@Docs/A.md\n"), ("docs/a.md", "A.\n")]);
    let loaded = project.run("context").exits(0).stdout.to_lowercase();
    assert_eq!(loaded.matches("docs/a.md").count(), 1, "{loaded}");
}

#[test]
fn a_rename_that_changes_only_the_case_is_followed() {
    let project = Sandbox::citing("See `src/db.rs`.\n", &["src/db.rs"]);
    project.git("mv src/db.rs src/Db.rs");
    project.commit();
    project.run("check --fix").exits(0);
    assert_eq!(project.read("CLAUDE.md"), "See `src/Db.rs`.\n");
}
