use serde_json::json;

use crate::support::*;

fn started() -> Sandbox {
    let project = Sandbox::citing("See `src/a.rs`.\nSee `src/b.rs`.\n", &["src/a.rs", "src/b.rs"]);
    project.start_session();
    project
}

fn after_command(project: &Sandbox) -> Run {
    project.hook("audit", "PostToolUse", json!({"tool_name": "Bash"}))
}

#[test]
fn a_move_is_told_once_with_its_line_and_new_path() {
    let project = started();
    after_command(&project).is_silent();
    let told = after_command(project.rename("src/b.rs", "src/c.rs")).context();
    assert!(told.contains("CLAUDE.md:2") && told.contains("`src/c.rs`"), "{told}");
    project.commit();
    after_command(&project).is_silent();
    project.hook("audit", "Stop", json!({})).is_silent();
}

#[test]
fn what_is_noticed_at_stop_goes_to_the_user_alone() {
    let project = started();
    project.remove("src/a.rs").commit();
    let reply = project.hook("audit", "Stop", json!({})).says("CLAUDE.md:1").json();
    assert_eq!(reply.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
}

#[test]
fn an_old_fault_is_not_blamed_on_the_session() {
    let project = started();
    project.remove("src/a.rs").start_session();
    after_command(project.remove("src/b.rs")).says("src/b.rs").omits("src/a.rs");
}

#[test]
fn nor_is_what_a_checkout_brought() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "See `src/a.rs`, `src/b.rs`.\n"),
        ("src/a.rs", "a"),
        ("src/b.rs", "b"),
        ("Makefile", "a:\n"),
    ]);
    project.git("checkout -qb other");
    project.remove("src/a.rs").write("ui/CLAUDE.md", "Run `make nope`.\n").commit();
    project.git("checkout -q main");
    project.start_session();
    project.git("checkout -q other");
    after_command(project.remove("src/b.rs")).says("src/b.rs").omits("src/a.rs").omits("nope");
}

#[test]
fn a_version_bump_is_told() {
    let project = Sandbox::with(&[("CLAUDE.md", "We use Node 20.\n"), (".nvmrc", "20\n")]);
    project.start_session();
    after_command(project.write(".nvmrc", "22\n")).says("is `22`");
}

#[test]
fn it_can_be_switched_off() {
    let project = started();
    after_command(project.configure(json!({"drift_alerts": false})).remove("src")).is_silent();
}

#[test]
fn a_merge_that_is_not_yet_committed_is_not_blamed() {
    for how in ["--no-commit --no-ff", "--squash"] {
        let project = started();
        project.git("checkout -qb other");
        project.remove("src/a.rs").commit();
        project.git("checkout -q main");
        project.start_session();
        project.git(&format!("merge -q {how} other"));
        after_command(&project).is_silent();
    }
}

#[test]
fn a_move_is_the_sessions_own_after_a_rebase_and_is_told_once_across_checkouts() {
    let project = started();
    project.git("checkout -qb other");
    project.write("x", "").commit();
    project.git("checkout -q main");
    project.start_session();
    project.rename("src/b.rs", "src/c.rs").commit();
    project.git("rebase -q other");
    after_command(&project).says("src/c.rs");
    for branch in ["other", "main"] {
        project.git(&format!("checkout -q {branch}"));
        after_command(&project).is_silent();
    }
}
