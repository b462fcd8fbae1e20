use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;

use crate::base::paths;
use crate::project::{Loaded, Reason, loads};

pub const CHECK: Check = Check {
    id: "not-seen-loading",
    severity: Severity::Advice,
    subject: Subject::Sessions,
    about: "A file that no recorded session has loaded",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let repo = facts.repo;
    if !facts.config.load_evidence || !repo.is_work_tree() || !facts.project.agent().reports_loads()
    {
        return;
    }
    let loads = loads::read(&repo.layout);
    let mut began: HashMap<&str, Timestamp> = HashMap::new();
    for load in loads.iter().filter(|load| !load.session.is_empty()) {
        if let (false, Ok(time)) = (began.contains_key(load.session.as_str()), load.ts.parse()) {
            began.insert(&load.session, time);
        }
    }
    if began.len() < facts.config.load_min_sessions {
        return;
    }
    let with_slashes = |path: &String| {
        paths::without_verbatim_prefix(path.into()).to_string_lossy().replace('\\', "/")
    };
    let seen: HashSet<String> =
        loads.iter().flat_map(|load| &load.files).map(with_slashes).collect();
    let is_expected = |file: &&Loaded| {
        facts.project.owns(file)
            && file.hops == 0
            && !file.is_hidden()
            && !facts.project.excludes(&file.source.name)
    };
    for file in facts.project.loader.everything(&[]).iter().filter(is_expected) {
        let names = [repo.display(&file.seen_as), file.source.name.clone()];
        if seen.iter().any(|path| names.iter().any(|name| is_same_file(facts, path, name))) {
            continue;
        }
        let Some(since) = first_second(&file.seen_as, &loads::path(&repo.layout)) else { continue };
        let sessions = began.values().filter(|time| time.as_second() >= since).count();
        let cure = match file.reason {
            Reason::Rule { .. } => "check its globs, or whether it is still needed",
            _ => "check where sessions start, and Claude Code's settings",
        };
        if sessions >= facts.config.load_min_sessions {
            // The count is left out, so that the finding stays the same and is told once.
            out.add_whole(
                &file.source,
                format!("no recorded session has loaded this file since it appeared; {cure}"),
            );
        }
    }
}

/// Whether a recorded path is this file, here or in another clone or worktree.
fn is_same_file(facts: &Facts, recorded: &str, name: &str) -> bool {
    let Some(root) = recorded.strip_suffix(name).and_then(|root| root.strip_suffix('/')) else {
        return false;
    };
    let (dir, here, env) = (Path::new(root), facts.repo.root(), &facts.repo.env);
    let is_users = paths::name(root) == ".claude"
        || [&env.home, &env.config_dir].iter().any(|own| own.as_deref() == Some(dir));
    let is_other_checkout = if dir.starts_with(here) {
        paths::parent(root).ends_with(".claude/worktrees") || dir.join(".git").is_file()
    } else {
        !is_users && (!here.starts_with(dir) || facts.repo.layout.main_checkout() == Some(dir))
    };
    dir == here || is_other_checkout
}

/// The first whole second whose sessions can have seen the file.
fn first_second(file: &Path, log: &Path) -> Option<i64> {
    let metadata = file.metadata().ok()?;
    let appeared = metadata.created().into_iter().chain(metadata.modified()).min()?;
    let is_newer_than_log =
        log.metadata().and_then(|log| log.modified()).is_ok_and(|written| written <= appeared);
    Some(Timestamp::try_from(appeared).ok()?.as_second() + i64::from(is_newer_than_log))
}
