//! Git work by two sessions and by people elsewhere: each kind once, and then in random sequences.
//! Each step removes a cited file of its own, so every alert can be compared with who removed it.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::drift::{FORMATS, repository, run_git};
use crate::support::*;

const STEPS: usize = 8;

/// Ways for a session to remove `FILE` itself.
const OWN: &[&str] = &[
    "rm -q FILE",
    "rm -q FILE; commit -qm BRANCH",
    "rm -q FILE; commit -q --amend -m BRANCH",
    "rm -q FILE; stash -q; stash pop -q",
    "rm -q FILE; commit -qm BRANCH; reset -q HEAD~1",
    "revert --no-edit ADDED",
];

/// Ways to bring `BRANCH`, whoever committed to it, into `main`.
const BRINGING: &[&str] = &[
    "merge -q --no-ff --no-edit BRANCH",
    "merge -q --squash BRANCH; commit -qm squashed",
    "cherry-pick BRANCH",
    "rebase -q BRANCH",
    "pull -q --rebase . BRANCH",
    "pull -q --no-rebase --no-edit . BRANCH",
    "checkout -q BRANCH; rebase -q main; checkout -q main; merge -q BRANCH",
];

/// Work that changes no file.
const NOISE: &[&str] = &[
    "",
    "gc -q",
    "checkout -q --detach HEAD~1; checkout -q main",
    "commit -q --amend --allow-empty -m reworded",
    "rebase -q --force-rebase HEAD~1",
];

#[derive(Clone, Debug)]
enum Work {
    Own(&'static str),
    OwnBranch(&'static str),
    OthersBranch(&'static str),
}

#[derive(Clone, Debug)]
struct Step {
    session: usize,
    noise: &'static str,
    work: Work,
    /// If not, the session's next step is part of the same command.
    is_seen: bool,
}

fn every_kind_of_work() -> Vec<Work> {
    let own = OWN.iter().copied().map(Work::Own);
    let brought = BRINGING.iter().flat_map(|it| [Work::OwnBranch(it), Work::OthersBranch(it)]);
    own.chain(brought).collect()
}

fn step() -> impl Strategy<Value = Step> {
    (0..2usize, select(NOISE), select(every_kind_of_work()), any::<bool>())
        .prop_map(|(session, noise, work, is_seen)| Step { session, noise, work, is_seen })
}

fn file(number: usize) -> String {
    format!("src/file{number}.rs")
}

/// The files that a hook tells a session about.
fn told(project: &Sandbox, session: usize, event: &str) -> Vec<String> {
    let said = project.hook("audit", event, json!({"session_id": session.to_string()})).stdout;
    (0..STEPS).map(file).filter(|file| said.contains(file)).collect()
}

fn play(format: &str, steps: &[Step]) {
    let Some(project) = repository(format) else { return };
    project.write("src/keep.rs", "keep").commit();
    let added: Vec<String> =
        (0..STEPS).map(|n| project.write(&file(n), file(n)).commit()).collect();
    let lines: String = (0..STEPS).map(|n| format!("See `{}`.\n", file(n))).collect();
    project.write("CLAUDE.md", lines).commit();
    let base = project.write("README.md", "").commit();
    let elsewhere = project.worktree("elsewhere");
    for session in 0..2 {
        assert_eq!(told(&project, session, "SessionStart"), NONE);
    }

    let (mut due, mut session, mut is_new_command) = (Vec::new(), 0, true);
    for (number, step) in steps.iter().enumerate() {
        if is_new_command {
            session = step.session;
        }
        let run = |place, script: &str| {
            let script = script.replace("FILE", &file(number)).replace("ADDED", &added[number]);
            run_git(place, &script.replace("BRANCH", &format!("branch{number}")));
        };
        if !project.git("status --porcelain").is_empty() {
            project.commit();
        }
        run(&project, step.noise);
        // A later rebase would drop a removal that was amended into a merge.
        let is_amend = matches!(step.work, Work::Own(script) if script.contains("--amend"));
        if is_amend && project.git("log -1 --format=%p").contains(' ') {
            project.commit();
        }
        let branch = format!("checkout -qb BRANCH {base}; rm -q FILE; commit -qm BRANCH");
        match step.work {
            Work::Own(script) => run(&project, script),
            Work::OwnBranch(script) => {
                run(&project, &format!("{branch}; checkout -q main; {script}"))
            }
            Work::OthersBranch(script) => {
                run(&elsewhere, &format!("{branch}; checkout -q --detach"));
                run(&project, script);
            }
        }
        if !matches!(step.work, Work::OthersBranch(_)) {
            due.push(file(number));
        }
        is_new_command = step.is_seen || number + 1 == steps.len();
        if is_new_command {
            assert_eq!(
                told(&project, 1 - session, "Stop"),
                NONE,
                "the idle session, step {number}"
            );
            assert_eq!(told(&project, session, "PostToolUse"), due, "step {number}");
            due.clear();
        }
    }
    assert_eq!(project.errors().len(), steps.len());
    for session in 0..2 {
        assert_eq!(told(&project, session, "PostToolUse"), NONE, "each is told once");
    }
}

#[test]
fn every_kind_of_work_is_attributed_in_every_repository_format() {
    let step = |work| Step { session: 0, noise: "", work, is_seen: true };
    let steps: Vec<Step> = every_kind_of_work().into_iter().map(step).collect();
    for format in FORMATS {
        steps.chunks(STEPS).for_each(|steps| play(format, steps));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_alert_goes_to_whoever_made_the_change(
        format in select(&FORMATS[..]),
        steps in prop::collection::vec(step(), 2..=STEPS),
    ) {
        play(format, &steps);
    }
}
