//! What has changed in the work tree during a session, found as cheaply as each event allows.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Session;
use super::call::Call;
use crate::base::paths;
use crate::base::store::{Dependencies, digest, last_modified};
use crate::project::agents::ToolAction;
use crate::repo::{Change, CommitId, FileDiff, Known, ReflogMark, Repo, When, glob_matches};

/// Files that one event compares. `evolve-md review --since` has no limit.
const FILE_LIMIT: usize = 2000;
/// The state that lists the file versions compared in this turn. It is appended to, which takes a
/// tenth of the time of replacing a file.
const COMPARED: &str = "compared";
/// Git rewrites at least one of these when HEAD moves, with a reflog or without.
const HEAD_FILES: [&str; 5] =
    ["HEAD", "logs/HEAD", "reftable/tables.list", "COMMIT_EDITMSG", "ORIG_HEAD"];

/// How far a session's changes have been looked at.
#[derive(Serialize, Deserialize)]
pub struct Cursor {
    /// The end of the last turn. An older file is not looked at.
    since: Timestamp,
    head: Dependencies,
    mark: ReflogMark,
}

/// Changed files, and the commit before the changes. Statements newer than that are left out.
#[derive(Default)]
pub struct ChangeSet {
    pub diffs: Vec<FileDiff>,
    /// `None` is the head commit.
    pub base: Option<CommitId>,
}

impl Cursor {
    pub fn now(session: &Session) -> Self {
        let since = session.env.now;
        let dirs = session.layout().git_dir.iter();
        let head = Dependencies::of(dirs.flat_map(|dir| HEAD_FILES.map(|name| dir.join(name))));
        Self { since, head, mark: session.repo().reflog().mark(since) }
    }

    pub fn has_head_moved(&self) -> bool {
        !self.head.are_unchanged()
    }

    /// The commits made here since the last call, as one change.
    pub fn committed(&mut self, session: &Session, repo: &Repo) -> ChangeSet {
        let Self { head, mark, .. } = Self::now(session);
        let moves = repo.reflog().since(&self.mark);
        (self.head, self.mark) = (head, mark);
        let own = moves.iter().rev().take_while(|step| step.kind.is_commit());
        let (Some(before), Some(last)) = (own.last().and_then(|step| step.from), moves.last())
        else {
            return ChangeSet::default();
        };
        let paths = logged(repo.committed_changes(before, last.to));
        let diffs = compare(repo, Change { before, after: When::At(last.to) }, paths);
        ChangeSet { diffs, base: Some(before) }
    }

    /// The changes to the paths that a call names.
    pub fn named(&self, session: &Session, repo: &Repo, call: &Call) -> ChangeSet {
        let mut changed = BTreeSet::new();
        match call.action {
            ToolAction::Edit(_) => {
                // This records the version, so that a later command need not compare it.
                call.paths.iter().for_each(|path| _ = self.is_new_version(session, path));
                // Where the client gives the earlier text, this one edit is compared, without git.
                if let ([path], Some(old)) =
                    (&call.paths[..], call.response["originalFile"].as_str())
                {
                    let diff = logged(repo.diff_from(Some(old.to_owned()), When::Now, path));
                    return ChangeSet { diffs: Vec::from_iter(diff), base: None };
                }
                changed.extend(call.paths.iter().cloned());
            }
            ToolAction::Command(_) => {
                for path in &call.paths {
                    if is_glob(path) || self.is_new_version(session, path) {
                        expand(repo, path, &mut changed);
                    }
                }
                changed.retain(|path| self.is_recent(repo, path));
            }
            _ => {}
        }
        against_head(repo, changed)
    }

    /// Every uncommitted change of the turn that has just ended.
    pub fn end_turn(&mut self, session: &Session, repo: &Repo, has_worked: bool) -> ChangeSet {
        let mut changed = BTreeSet::new();
        if has_worked && repo.head().is_some() {
            changed = logged(repo.uncommitted_changes());
            changed.retain(|path| self.is_recent(repo, path));
        }
        self.since = repo.env.now;
        session.state().remove(&session.state_name(COMPARED));
        against_head(repo, changed)
    }

    fn is_recent(&self, repo: &Repo, path: &str) -> bool {
        last_modified(&repo.absolute(path)).is_some_and(|time| time >= self.since)
    }

    /// Whether a path may have changed since it was last compared.
    fn is_new_version(&self, session: &Session, path: &str) -> bool {
        let file = session.layout().root.join(path);
        let Some(time) = last_modified(&file).filter(|time| *time >= self.since) else {
            return false;
        };
        // A missing path may have been deleted. It is not recorded, since most are just words.
        if !file.is_file() {
            return !file.exists();
        }
        let (state, name) = (session.state(), session.state_name(COMPARED));
        let version = digest(&(path, time));
        let is_new = !state.load_appended::<String>(&name).contains(&version);
        if is_new {
            state.append(&name, &version);
        }
        is_new
    }
}

fn is_glob(path: &str) -> bool {
    paths::name(path).contains('*')
}

/// The files that a word of a command stands for: one file, a deleted directory's, or a glob's.
fn expand(repo: &Repo, path: &str, found: &mut BTreeSet<String>) {
    let Some(head) = repo.head().filter(|_| found.len() < FILE_LIMIT) else { return };
    let (dir, name) = (paths::parent(path), paths::name(path));
    let within = |dir| logged(repo.names_at(head, dir)).into_iter();
    if is_glob(path) {
        let matching = within(dir).filter(|other| glob_matches(name, other));
        found.extend(matching.map(|name| paths::child(dir, &name)));
    } else if !repo.absolute(path).is_dir() {
        found.insert(path.to_owned());
        within(path).for_each(|name| expand(repo, &paths::child(path, &name), found));
    }
}

fn against_head(repo: &Repo, paths: BTreeSet<String>) -> ChangeSet {
    if paths.is_empty() {
        return ChangeSet::default();
    }
    let Some(before) = repo.head() else { return ChangeSet::default() };
    let change = Change { before, after: When::Now };
    let mut diffs = compare(repo, change, paths);
    // A deleted file may have been moved to one that nothing named, and that kept its old time.
    if diffs.iter().any(|diff| diff.new.is_none()) {
        diffs.retain(|diff| diff.old.is_some());
        let mut added = logged(repo.uncommitted_changes());
        added.retain(|path| !repo.is_committed(path));
        diffs.extend(compare(repo, change, added));
    }
    // What a merge in progress has brought is not the session's work.
    if !diffs.is_empty() && repo.git().is_ok_and(|git| git.is_merging()) {
        diffs.clear();
    }
    ChangeSet { diffs, base: None }
}

fn compare(repo: &Repo, change: Change, paths: BTreeSet<String>) -> Vec<FileDiff> {
    let in_time = paths.iter().take(FILE_LIMIT).take_while(|_| !repo.env.deadline.passed());
    in_time.filter_map(|path| logged(repo.file_diff(change, path))).collect()
}

/// Logs an error and treats it as no change.
fn logged<T: Default>(result: Known<T>) -> T {
    result.inspect_err(|_| log::warn!("a change could not be read")).unwrap_or_default()
}
