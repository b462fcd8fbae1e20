//! The deadline, on a clock that lets time run out at each point where the program looks at it.
//! No test depends on how many such points there are.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use evolving_claude_md::base::env::{Clock, Deadline, Env};
use evolving_claude_md::base::store::Disk;
use evolving_claude_md::hooks::session::{Session, briefing};
use evolving_claude_md::repo::{History, Layout, Names, Repo};

use crate::support::*;

#[derive(Debug, Default)]
struct Ticks(AtomicU64);

impl Clock for Ticks {
    fn elapsed(&self) -> Duration {
        Duration::from_secs(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

const STATE: &str = "~/.claude/evolving-claude-md";
const OUT_OF_TIME: &str = "ran out of time";
const FAULTS: [&str; 5] = ["src/a.ts", "parseConfig", "npm run seed", "says 18", "docs/no.md"];

/// One fault of each kind, among true claims, behind a history and many files.
fn stale_project() -> Sandbox {
    let text = "See `src/a.ts` and `src/b.ts`. Call `parseConfig()` and `keepThis()`. Run `npm run seed` \
        and `npm run dev` on React 18. Read [this](docs/no.md).\n";
    let manifest =
        r#"{"scripts": {"seed": "a", "dev": "b"}, "dependencies": {"react": "^18.0.0"}}"#;
    let project = Sandbox::with(&[
        ("CLAUDE.md", text),
        ("package.json", manifest),
        ("src/a.ts", "a"),
        ("src/b.ts", "function parseConfig() {}"),
        ("src/z/z.ts", "function keepThis() {}"),
    ]);
    (0..40).for_each(|n| _ = project.write(&format!("src/{n}.ts"), n.to_string()));
    project.remove("src/a.ts").write("src/b.ts", "").commit();
    project.write("package.json", manifest.replace("seed", "fill").replace("18", "19")).commit();
    // A result is kept only once its files' timestamps have settled.
    std::thread::sleep(Duration::from_millis(50));
    project
}

fn env(project: &Sandbox, ticks: u64) -> Env {
    let mut env = Env::default();
    env.config_dir = Some(project.path("~/.claude"));
    env.now = jiff::Timestamp::now();
    env.deadline = Deadline::after(Duration::from_secs(ticks), Ticks::default());
    env
}

fn start(project: &Sandbox, ticks: u64) -> String {
    let env = env(project, ticks);
    briefing::start(&Session::new(&env, "s", project.root.clone())).for_model.unwrap_or_default()
}

fn faults(said: &str) -> Vec<&str> {
    said.lines().filter(|line| line.contains(" error [") || line.contains(" warning [")).collect()
}

/// Every budget from 0 up to one that lets a run with no caches finish, with what that run said.
fn cold_runs(project: &Sandbox) -> impl Iterator<Item = (u64, String)> {
    let mut is_done = false;
    (0..).step_by(3).map_while(move |ticks| {
        if is_done {
            return None;
        }
        if project.path(STATE).exists() {
            project.remove(STATE);
        }
        let said = start(project, ticks);
        is_done = !said.contains(OUT_OF_TIME);
        Some((ticks, said))
    })
}

#[test]
fn wherever_time_runs_out_the_result_is_true_and_says_that_it_is_partial() {
    let project = stale_project();
    let whole = start(&project, u64::MAX);
    assert!(FAULTS.iter().all(|fault| whole.contains(fault)) && !whole.contains(OUT_OF_TIME));
    let mut partial_with_faults = 0;
    for (ticks, said) in cold_runs(&project) {
        assert!(faults(&said).iter().all(|line| faults(&whole).contains(line)), "{ticks}: {said}");
        if said.contains(OUT_OF_TIME) {
            partial_with_faults += usize::from(!faults(&said).is_empty());
        } else {
            assert_eq!(faults(&said), faults(&whole));
        }
    }
    assert!(partial_with_faults > 0);
}

#[test]
fn wherever_time_runs_out_the_next_run_tells_the_rest() {
    let project = stale_project();
    for (ticks, first) in cold_runs(&project) {
        // A warning is told once, by whichever run finds it.
        let both = first + &start(&project, u64::MAX);
        assert!(FAULTS.iter().all(|fault| both.contains(fault)), "{ticks}: {both}");
    }
}

#[test]
fn a_search_for_names_goes_on_where_it_stopped_unless_a_file_has_changed() {
    let project = Sandbox::with(&[("0.ts", "x")]);
    (1..40).for_each(|n| _ = project.write(&format!("{n}.ts"), "x"));
    std::thread::sleep(Duration::from_millis(50));
    let is_held = |state: &str, ticks| {
        let mut env = env(&project, ticks);
        env.config_dir = Some(project.path(state));
        let repo = Repo::open(&env, Layout::find(&env, &project.root), Disk::default());
        Names::new(History::new(&repo), vec!["parseConfig".to_owned()]).is_held("parseConfig").ok()
    };
    let enough = (0..).find(|ticks| is_held(&format!("~/{ticks}"), *ticks).is_some()).unwrap();
    let too_short = || is_held("~/kept", enough * 3 / 4);
    assert_eq!([too_short(), too_short()], [None, Some(false)]);

    project.write("1.ts", "parseConfig");
    assert_eq!(too_short(), Some(true));
}
