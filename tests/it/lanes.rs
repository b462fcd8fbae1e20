use serde_json::json;

use crate::support::*;

const INCOMING: &str = ".claude/evolving-claude-md/incoming";

fn spool(name: &str) -> String {
    format!("{INCOMING}/{name}.md")
}

#[test]
fn two_worktrees_merge_without_conflict_and_fold_finds_the_twins() {
    let project = Sandbox::with_log("");
    for (branch, lesson) in
        [("feat/a", "the test database needs WAL mode"), ("b", "test database needs WAL mode on")]
    {
        let lane = project.worktree(branch);
        lane.run(&format!("note db '{lesson}' --why locks")).exits(0).says("evolve-md fold");
        lane.commit();
        assert_eq!(lane.found("pending-lanes"), NONE);
        project.git(&format!("merge -q --no-edit {branch}"));
    }
    assert!(project.has(&spool("feat-a")) && project.has(&spool("b")));
    assert_eq!(project.read("CLAUDE.md"), log(""));
    project.run("fold").exits(0).says("Near-duplicates");
    assert!(project.start_session().context().contains("evolve-md fold"));
}

#[test]
fn a_branch_is_a_lane_only_on_request() {
    let project = Sandbox::with_log("");
    project.git("switch -qc topic");
    project.run("note a one").says("Added to CLAUDE.md");
    project.configure(json!({"lane_spool": "branch"})).run("note a two").says(&spool("topic"));
    project.git("switch -q main");
    project.run("note a three").says("Added to CLAUDE.md");
}

#[test]
fn lanes_never_share_a_spool() {
    let project = Sandbox::with_log("");
    let long = "x".repeat(60);
    let branches = [
        "a/b".to_owned(),
        "a-b".into(),
        "缓存".into(),
        "数据".into(),
        format!("{long}1"),
        format!("{long}2"),
    ];
    let mut lanes: Vec<Sandbox> = branches.iter().map(|branch| project.worktree(branch)).collect();
    for name in ["../one", "../two"] {
        project.git(&format!("worktree add -q --detach {name}"));
        lanes.push(project.at(name));
    }
    let first_line =
        |lane: &Sandbox| lane.run("note a b").exits(0).stdout.lines().next().unwrap().to_owned();
    let names: std::collections::HashSet<String> = lanes.iter().map(first_line).collect();
    assert_eq!(names.len(), lanes.len(), "{names:?}");
    assert!(lanes[1].has(&spool("a-b")));
}

#[test]
fn the_lint_points_a_lane_to_note() {
    let project = Sandbox::with_log("");
    let added = log(&entry(&days_ago(0), "db", "use WAL"));
    project.worktree("a").lint_write("CLAUDE.md", &added).denies("evolve-md note");
    project.lint_write("CLAUDE.md", &added).is_silent();
}

#[test]
fn fold_shows_everything_and_removes_only_that() {
    let project = Sandbox::with_log("");
    let long = format!("- {}\n  and a wrapped end\n", "word ".repeat(80).trim());
    project.write(&spool("a"), format!("{long}- 测试数据库必须开启预写日志模式\n"));
    project.write(&spool("b"), "- 测试数据库需要开启预写日志模式\n");
    project.run("fold --remove").exits(1).says("Removed 0");
    project.run("fold").exits(0).says(&long).says("Near-duplicates");
    project.write(&spool("b"), "- changed\n").write(&spool("c"), "- new\n");
    project.run("fold --remove").exits(1).says("Removed 1 file");
    assert_eq!(["a", "b", "c"].map(|name| project.has(&spool(name))), [false, true, true]);
}

#[test]
fn fold_does_not_wait_for_input() {
    let project = Sandbox::with_log("");
    let mut fold = project.command(built_dir().join("evolve-md"));
    let mut child = fold
        .arg("fold")
        .stdin(std::process::Stdio::piped())
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let _held_open = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_lane_may_repair_an_old_entry() {
    let old = "- 2026/1/5: use teh Redis\n";
    let lane = Sandbox::with_log(old).worktree("a");
    lane.lint_edit("CLAUDE.md", old, &entry("2026-01-05", "cache", "use Redis")).is_silent();
}

#[test]
fn an_entry_goes_to_the_log_where_git_ignores_the_spool() {
    let project = Sandbox::with(&[(".gitignore", ".claude/\n"), ("CLAUDE.md", &log(""))]);
    let lane = project.worktree("a");
    lane.lint_write("CLAUDE.md", &log(&entry(&days_ago(0), "db", "use WAL"))).is_silent();
    lane.run("note db SQLite").exits(0).says("Added to CLAUDE.md").says("commit CLAUDE.md");
    lane.commit();
    project.git("merge -q a");
    assert!(project.read("CLAUDE.md").contains("SQLite"));
}

#[test]
fn a_private_log_is_neither_spooled_nor_left_to_go_with_its_worktree() {
    let project = Sandbox::with(&[(".gitignore", "CLAUDE.md\n"), ("CLAUDE.md", &log(""))]);
    let lane = project.worktree("a");
    lane.write("CLAUDE.md", log("")).run("note deal Acme").exits(2).says("main checkout");
    assert!(!lane.has(INCOMING));
    lane.run("note deal Acme --local").exits(0).says("is deleted with it");

    project.git("switch -qc topic");
    project.configure(json!({"lane_spool": "branch"}));
    project.run("note deal Acme").exits(0).says("Added to CLAUDE.md");
}

#[test]
fn the_default_branch_is_no_lane_in_any_worktree() {
    for default in ["main", "trunk"] {
        let project = Sandbox::with_log("");
        project.git(&format!("branch -M {default}"));
        project.git("clone -q --bare . ../bare.git");
        project.git(&format!("-C ../bare.git worktree add -q ../default {default}"));
        let checkout = project.at("../default");
        checkout.run("note a b").exits(0).says("Added to CLAUDE.md").omits("lane");
        checkout.worktree("topic").run("note a b").exits(0).says(&spool("topic"));
    }
    let project = Sandbox::with_log("");
    project.git("switch -qc topic");
    project.git("worktree add -q ../default main");
    project.at("../default").run("note a b").exits(0).says("Added to CLAUDE.md");
}

#[test]
fn a_lane_cannot_remove_the_only_copy() {
    let lane = Sandbox::with_log("").worktree("a");
    lane.run("note db SQLite").exits(0);
    lane.run("fold").exits(0).says("SQLite").omits("--remove");
    lane.run("fold --remove").exits(2).says("default branch");
    assert!(lane.has(&spool("a")));
}

#[test]
fn every_session_in_a_lane_is_told_its_own_notes() {
    let project = Sandbox::with_log("");
    project.write(&spool("other"), "- 2026-06-01 — **db** — Not ours.\n").commit();
    let lane = project.worktree("a");
    // Files younger than a clock tick are never cached.
    let start = || {
        std::thread::sleep(std::time::Duration::from_millis(40));
        lane.start_session()
    };
    start().is_silent();
    lane.run("note db 'Use `WAL` mode' --why locks").exits(0);
    for _ in 0..2 {
        start().says("`2026-06-15 — **db** — Use 'WAL' mode. Why: locks.`").omits("Not ours");
    }
    lane.hook("audit", "PostCompact", json!({})).is_silent();
    lane.run("note ci 'Cache the crates'").exits(0);
    start().says("Cache the crates").says("WAL");
    project.start_session().omits("Not ours");
    lane.git("switch -qc b");
    start().is_silent();
}

#[test]
fn a_lane_is_told_the_newest_notes_that_fit() {
    let lane = Sandbox::with_log("").worktree("a");
    let newest = format!("- \u{1b}[2J {} {}\n", fake_token(), "long ".repeat(500));
    lane.write(&spool("a"), many_entries(100, "2026-06-01") + &newest);
    let context = lane.start_session().context();
    assert!(context.chars().count() <= 2000 && context.contains("lesson 99"), "{context}");
    assert!(context.ends_with("more in that file."), "{context}");
    assert!(!context.contains('\u{1b}') && !context.contains(&fake_token()));
}
