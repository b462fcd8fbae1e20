use serde_json::{Value, json};

use crate::drift::{FORMATS, overwrite_state, repository, run_git};
use crate::support::*;

const LESSON: &str = "commit -q --allow-empty -m 'Turns out the cache lies'";

fn started(config: Value) -> Sandbox {
    let project = Sandbox::with_log("");
    project.configure(config).commit();
    project.start_session();
    project
}

fn stop(project: &Sandbox) -> Run {
    project.hook("capture", "Stop", json!({"stop_hook_active": false}))
}

fn after(project: &Sandbox, command: &str) -> Run {
    project.hook(
        "capture",
        "PostToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": command}}),
    )
}

#[test]
fn both_triggers_are_off_by_default() {
    let project = started(json!({}));
    project.git(LESSON);
    after(&project, "git commit").is_silent();
    stop(&project).is_silent();
}

#[test]
fn the_session_end_prompt_comes_once_and_only_after_a_commit() {
    let project = started(json!({"capture_prompt": "session-end"}));
    stop(&project).is_silent();
    project.write("a.py", "# CLAUDE.md is only mentioned here").commit();
    project.hook("capture", "Stop", json!({"stop_hook_active": true})).is_silent();
    stop(&project).says("None is the usual answer").says("--local");
    stop(&project).is_silent();
    assert_eq!(project.git("status --porcelain --ignored"), "", "no marker in the project");
}

#[test]
fn a_session_that_has_noted_something_is_not_asked() {
    let project = started(json!({"capture_prompt": "session-end"}));
    project.run("note a b").exits(0);
    project.commit();
    stop(&project).is_silent();
}

#[test]
fn a_commit_is_mined_once_however_it_was_made() {
    let project = started(json!({"commit_mining": true}));
    project.commit();
    after(&project, "git commit").is_silent();
    project.git(LESSON);
    assert!(after(&project, "./release.sh").context().contains("Turns out the cache lies"));
    after(&project, "git -C . commit").is_silent();
    project.git("commit -q --amend --allow-empty --no-edit");
    after(&project, "git commit --amend").is_silent();
}

#[test]
fn an_earlier_commit_is_not_mined() {
    let project = Sandbox::with_log("");
    project.configure(json!({"commit_mining": true})).git(LESSON);
    project.start_session();
    after(&project, "git commit -m failed").is_silent();
    after(&project, "echo git commit").is_silent();
}

#[test]
fn a_lane_is_sent_to_its_spool() {
    let lane = started(json!({"commit_mining": true})).worktree("a");
    lane.start_session();
    lane.git(LESSON);
    assert!(after(&lane, "git commit").context().contains("incoming/a.md"));
}

#[test]
fn both_triggers_see_only_new_commits_in_every_format_and_after_gc() {
    for format in FORMATS {
        let Some(project) = repository(format) else { continue };
        let config = json!({"commit_mining": true, "capture_prompt": "session-end"});
        let past = project.var("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z");
        past.write("CLAUDE.md", log("")).configure(config).commit();
        run_git(&past, &format!("checkout -qb theirs; {LESSON}; checkout -q main"));
        project.start_session();
        run_git(&project, "gc -q; cherry-pick --allow-empty theirs");
        after(&project, "git cherry-pick").is_silent();
        stop(&project).is_silent();
        project.git("commit -q --allow-empty -m 'The root cause was DNS'");
        after(&project, "git commit").says("root cause");
        stop(&project).says("None is the usual answer");
    }
}

#[test]
fn a_session_whose_start_was_missed_owns_only_what_its_command_committed() {
    for (command, is_offered) in [("git commit -m lesson", true), ("git status", false)] {
        let project = Sandbox::with_log("");
        project.configure(json!({"commit_mining": true})).git(LESSON);
        assert_eq!(after(&project, command).stdout.contains("cache lies"), is_offered, "{command}");
    }
}

#[test]
fn progress_in_the_first_releases_format_is_begun_again() {
    let project = started(json!({"commit_mining": true}));
    project.git(LESSON);
    let old =
        json!({"began_at": 0, "mined_to": 0, "lessons": "", "mined": [], "has_prompted": false});
    overwrite_state(&project, "capture-", &old.to_string());
    after(&project, "ls").is_silent();
    project.git("commit -q --allow-empty -m 'The root cause was DNS'");
    after(&project, "git commit").says("root cause");
}
