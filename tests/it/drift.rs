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
fn a_move_that_is_written_with_braces_is_told() {
    let project = started();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "mv src/{b,c}.rs"}});
    project.rename("src/b.rs", "src/c.rs").hook("audit", "PostToolUse", call).says("CLAUDE.md:2");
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

/// The options of `git init` for each way to store refs and to name objects.
pub const FORMATS: [&str; 4] = [
    "",
    "--ref-format=reftable",
    "--object-format=sha256",
    "--ref-format=reftable --object-format=sha256",
];

/// `None` where git is too old for the format.
pub fn repository(format: &str) -> Option<Sandbox> {
    let project = Sandbox::plain();
    if project.spawn("git", &format!("init -q -b main {format}"), "").status != 0 {
        skip("git 2.45 or later is needed for reftable");
        return None;
    }
    Some(project)
}

/// Runs git commands, separated by `;`. One that starts with `!` must stop at a conflict.
#[track_caller]
pub fn run_git(project: &Sandbox, script: &str) {
    for command in script.split(';').map(str::trim).filter(|command| !command.is_empty()) {
        match command.strip_prefix('!') {
            Some(command) => project.spawn("git", command, "").exits(1),
            None => project.spawn("git", command, "").exits(0),
        };
    }
}

/// Two cited files. The branch `theirs` removes `src/a.rs`, and has a conflict with `clash`.
fn with_branches(format: &str) -> Option<Sandbox> {
    let project = repository(format)?;
    let past = project.var("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z");
    let past = past.var("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z");
    past.write_all(&[("src/a.rs", "a"), ("src/keep.rs", "keep"), ("x", "0")]).commit();
    past.write("src/b.rs", "b").commit();
    past.write("CLAUDE.md", "See `src/a.rs`.\nSee `src/b.rs`.\n").commit();
    run_git(&past, "config core.editor true; checkout -qb theirs");
    past.remove("src/a.rs").write("x", "1").commit();
    past.git("checkout -qb clash main");
    past.write("x", "2").commit();
    past.git("checkout -q main");
    Some(project)
}

const OWN: &str = "rm -q src/b.rs; commit -qm own";

#[test]
fn own_work_is_told_however_it_reaches_the_branch() {
    let on_a_branch = format!("checkout -qb mine; {OWN}; checkout -q clash");
    for script in [
        "rm -q src/b.rs".to_owned(),
        "revert --no-edit HEAD~1".to_owned(),
        format!("gc -q; {OWN}"),
        format!("{OWN}; gc -q"),
        format!("{OWN}; commit -q --amend -m better"),
        format!("{OWN}; reset -q HEAD~1"),
        format!("{OWN}; rebase -q theirs"),
        format!("{OWN}; pull -q --rebase . theirs"),
        format!("{OWN}; pull -q --no-rebase . theirs"),
        format!("{on_a_branch}; merge -q mine"),
        format!("{on_a_branch}; merge -q --squash mine; commit -qm squash; branch -D mine"),
        format!("{on_a_branch}; cherry-pick mine"),
        format!("merge -q --squash theirs; {OWN}"),
        format!("checkout -q clash; !merge theirs; add x; {OWN}"),
        "checkout -q theirs; rm -q src/b.rs; commit -q --amend -m more".to_owned(),
    ] {
        for format in [FORMATS[0], FORMATS[3]] {
            let Some(project) = with_branches(format) else { continue };
            project.start_session();
            run_git(&project, &script);
            let told = after_command(&project).stdout;
            assert!(
                told.contains("src/b.rs") && !told.contains("src/a.rs"),
                "{format} {script}: {told}"
            );
            after_command(&project).is_silent();
        }
    }
}

#[test]
fn the_work_of_others_is_not_told_however_it_reaches_the_branch() {
    let stopped = "checkout -q theirs; !rebase clash";
    for script in [
        "merge -q --no-ff theirs",
        "merge -q --squash theirs; commit -qm squash; branch -D theirs",
        "merge -q theirs; commit -q --amend -m reworded",
        "merge -q theirs; reset -q HEAD~1",
        "merge -q theirs; reset -q --soft HEAD~1; commit -qm again",
        "reset -q --hard theirs",
        "cherry-pick theirs",
        "checkout -q clash; !cherry-pick theirs",
        "checkout -q clash; !cherry-pick theirs; commit -qam resolved",
        "checkout -q clash; !merge theirs",
        "checkout -q clash; !merge theirs; commit -qam resolved",
        "checkout -q clash; !merge --squash theirs; commit -qam resolved",
        stopped,
        &format!("{stopped}; add x; rebase --continue"),
        &format!("{stopped}; commit -qam resolved; rebase --continue"),
    ] {
        for format in [FORMATS[0], FORMATS[3]] {
            let Some(project) = with_branches(format) else { continue };
            project.start_session();
            run_git(&project, script);
            assert_eq!(after_command(&project).stdout, "", "{format} {script}");
            assert_eq!(project.errors(), ["src/a.rs"], "{format} {script}");
        }
    }
}

#[test]
fn own_work_in_a_pending_squash_is_told_once_it_is_committed() {
    let project = with_branches("").unwrap();
    project.start_session();
    run_git(&project, &format!("checkout -qb mine; {OWN}; checkout -q clash; merge --squash mine"));
    after_command(&project).is_silent();
    project.git("commit -qm squash");
    after_command(&project).says("src/b.rs");
}

#[test]
fn a_file_that_git_ignores_is_judged_alike() {
    for (script, is_told) in [
        ("merge -q --squash theirs; commit -qm squash".to_owned(), false),
        (format!("{OWN}; rebase -q clash"), true),
    ] {
        let project = with_branches("").unwrap();
        let local = project.read("CLAUDE.md");
        project.write(".git/info/exclude", "CLAUDE.local.md").write("CLAUDE.local.md", local);
        project.start_session();
        run_git(&project, &script);
        assert_eq!(after_command(&project).stdout.contains("CLAUDE.local.md"), is_told, "{script}");
    }
}

#[test]
fn a_copy_of_others_work_is_not_told_though_the_line_is_newer_than_their_branch() {
    for script in ["merge -q --squash theirs; commit -qm squash", "cherry-pick theirs~1 theirs"] {
        let project = Sandbox::with(&[("src/a.rs", "a"), ("src/b.rs", "b"), ("src/c.rs", "c")]);
        run_git(&project, "checkout -qb theirs; rm -q src/a.rs; commit -qm theirs");
        project.write("x", "").commit();
        project.git("checkout -q main");
        project.write("CLAUDE.md", "See `src/a.rs`.\nSee `src/b.rs`.\n").commit();
        project.start_session();
        run_git(&project, &format!("{script}; {OWN}"));
        after_command(&project).says("src/b.rs").omits("src/a.rs");
    }
}

#[test]
fn a_deletion_is_told_though_another_branch_has_it_among_other_work() {
    let project = with_branches("").unwrap();
    project.start_session();
    project.remove("src/a.rs").commit();
    after_command(&project).says("src/a.rs");
}

#[test]
fn a_false_line_is_blamed_on_whoever_wrote_it() {
    let project = Sandbox::with(&[("CLAUDE.md", "# App\n"), ("Makefile", "a:\n")]);
    project.git("checkout -qb theirs");
    project.write("ui/CLAUDE.md", "Run `make theirs`.\n").commit();
    project.git("checkout -q main");
    project.start_session();
    project.write("CLAUDE.md", "Run `make mine`.\n").commit();
    project.git("rebase -q theirs");
    after_command(&project).says("mine").omits("theirs");
}

#[test]
fn a_mended_fault_is_news_again_and_a_stashed_one_is_not() {
    let project = started();
    after_command(project.remove("src/a.rs")).says("src/a.rs");
    for command in ["stash -q", "stash pop -q", "reset -q --hard"] {
        project.git(command);
        after_command(&project).is_silent();
    }
    after_command(project.remove("src/a.rs")).says("src/a.rs");
}

#[test]
fn work_from_before_the_session_stays_so_when_popped_and_committed() {
    for format in FORMATS {
        let Some(project) = with_branches(format) else { continue };
        project.remove("src/a.rs").git("stash -q");
        project.start_session();
        project.git("stash pop -q");
        after_command(&project).is_silent();
        project.remove("src/b.rs").commit();
        after_command(&project).says("src/b.rs").omits("src/a.rs");
    }
}

#[test]
fn without_a_reflog_only_uncommitted_work_is_told_and_no_log_is_made() {
    let project = with_branches("").unwrap();
    project.remove(".git/logs").git("config core.logAllRefUpdates false");
    project.start_session();
    run_git(&project, "merge -q theirs; rm -q src/b.rs");
    after_command(&project).says("src/b.rs").omits("src/a.rs");
    assert!(!project.has(".git/logs"));
}

#[test]
fn the_first_change_in_an_entered_worktree_is_told() {
    for format in FORMATS {
        for script in ["rm -q src/b.rs", OWN] {
            let Some(project) = with_branches(format) else { continue };
            project.start_session();
            project.git("worktree add -q ../lane theirs");
            let lane = project.at("../lane");
            run_git(&lane, script);
            after_command(&lane).says("src/b.rs").omits("src/a.rs");
        }
    }
}

#[test]
fn what_a_worktree_held_before_the_session_is_not() {
    let project = with_branches("").unwrap();
    let lane = project.worktree("lane");
    lane.remove("src/a.rs");
    project.start_session();
    after_command(&lane).is_silent();
    after_command(lane.remove("src/b.rs")).says("src/b.rs").omits("src/a.rs");
}

#[test]
fn a_commit_stays_the_sessions_across_a_compaction_but_not_a_resume() {
    for (source, is_told) in [("compact", true), ("resume", false)] {
        let project = started();
        run_git(&project, &format!("checkout -qb mine; {OWN}; checkout -q main"));
        project.hook("audit", "SessionStart", json!({"source": source}));
        project.git("merge -q mine");
        assert_eq!(after_command(&project).stdout.contains("src/b.rs"), is_told, "{source}");
    }
}

#[test]
fn of_two_sessions_only_the_one_that_worked_is_told() {
    let project = started();
    let other = |event| project.hook("audit", event, json!({"session_id": "other"}));
    other("SessionStart");
    project.remove("src/a.rs");
    other("Stop").is_silent();
    after_command(&project).says("src/a.rs");
    project.remove("src/b.rs").commit();
    other("PostToolUse").says("src/b.rs").omits("src/a.rs");
    after_command(&project).is_silent();
}

#[test]
fn at_stop_the_transcript_says_whether_this_turn_could_have_done_it() {
    let project = started();
    project.hook("audit", "SessionStart", json!({"session_id": "other"}));
    let mut transcript = String::new();
    let mut turn = |tool: &str| {
        let content = json!([{"type": "tool_use", "name": tool}]);
        transcript +=
            &format!("{}\n", json!({"type": "assistant", "message": {"content": content}}));
        project.write("~/transcript.jsonl", &transcript);
        project.hook(
            "audit",
            "Stop",
            json!({"transcript_path": project.path("~/transcript.jsonl")}),
        )
    };
    project.remove("src/a.rs");
    turn("Bash").says("src/a.rs");
    project.remove("src/b.rs");
    turn("Read").is_silent();
    turn("Bash").is_silent();
}

/// Replaces the one state file of a kind.
pub fn overwrite_state(project: &Sandbox, kind: &str, content: &str) {
    let list =
        |dir| std::fs::read_dir(dir).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files = list(project.path("~/.claude/evolving-claude-md/state")).flat_map(list);
    let file = files.find(|file| file.file_name().unwrap().to_string_lossy().starts_with(kind));
    std::fs::write(file.unwrap(), content).unwrap();
}

#[test]
fn a_baseline_in_the_first_releases_format_is_begun_again() {
    let project = started();
    project.remove("src/a.rs").commit();
    overwrite_state(&project, "drift-", r#"{"known":[],"is_complete":true,"reflog_mark":0}"#);
    after_command(&project).is_silent();
    after_command(project.remove("src/b.rs")).says("src/b.rs").omits("src/a.rs");
}
