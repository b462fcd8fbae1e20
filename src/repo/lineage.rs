//! Finds the commits that a squash, an amend or a rebase copied, since git keeps no link to them.

use std::collections::BTreeMap;

use git2::Oid;
use jiff::Timestamp;

use super::{CommitId, Git, HeadMove, MoveKind};
use crate::base::env::Deadline;
use crate::base::store::last_modified;

/// The most commits that `only_in` lists.
const BRANCH_LIMIT: usize = 200;

/// Each changed path's object before and after. `None` where the path does not exist.
type Patch = BTreeMap<String, (Option<Oid>, Option<Oid>)>;

/// The earlier commits whose changes a commit contains.
#[derive(Clone, Default)]
pub struct Originals {
    pub commits: Vec<CommitId>,
    /// The commit may also have changes that none of them has.
    pub has_new_changes: bool,
}

impl Git {
    pub fn parents(&self, commit: CommitId) -> Vec<CommitId> {
        let commit = self.repository.find_commit(commit);
        commit.map(|commit| commit.parent_ids().collect()).unwrap_or_default()
    }

    /// Local and remote branches by their full names, and what was last fetched.
    pub fn tips(&self) -> Vec<(String, CommitId)> {
        let references = self.repository.references().into_iter().flatten().flatten();
        let mut tips = Vec::new();
        for reference in references.chain(self.repository.find_reference("FETCH_HEAD")) {
            let name = String::from_utf8_lossy(reference.name_bytes()).into_owned();
            if reference.is_branch() || reference.is_remote() || name == "FETCH_HEAD" {
                tips.extend(reference.target().map(|tip| (name, tip)));
            }
        }
        tips
    }

    /// The commits of `tip` that `other` lacks, newest first.
    pub fn only_in(&self, tip: CommitId, other: CommitId) -> Vec<CommitId> {
        let Ok(mut walk) = self.repository.revwalk() else { return Vec::new() };
        if walk.push(tip).and_then(|()| walk.hide(other)).is_err() {
            return Vec::new();
        }
        walk.map_while(Result::ok).take(BRANCH_LIMIT).collect()
    }

    /// What the commit that `step` made was copied from: the commit that it amends, the branches
    /// that it merges, and the `candidates` that it replays or squashes.
    pub fn originals(
        &self,
        step: &HeadMove,
        candidates: &[CommitId],
        deadline: &Deadline,
    ) -> Originals {
        let parents = self.parents(step.to);
        if step.kind == MoveKind::Revert || parents.len() > 1 {
            let commits = parents.into_iter().skip(1).collect();
            return Originals { commits, has_new_changes: true };
        }
        let Some(copy) = self.patch(None, step.to) else { return Originals::default() };
        let is_replay = step.kind == MoveKind::Replay;
        let is_applied = |original: &Patch| {
            original.iter().all(|(path, edit)| {
                has_edit(&copy, path, edit) || self.object_at(step.to, path) == edit.1
            })
        };
        let copied = |tip: &CommitId| {
            let mut patch = self.patch(None, *tip)?;
            // The last commit rules out most branches, and costs far less than finding the fork.
            if !is_applied(&patch) && self.parents(*tip).len() == 1 {
                return None;
            }
            // A replay copies one commit, and a squash the whole branch.
            if !is_replay {
                let fork = self.repository.merge_base(*tip, step.to).ok()?;
                patch = self.patch(Some(fork), *tip).filter(|_| fork != step.to)?;
            }
            let overlaps = patch.keys().any(|path| copy.contains_key(path));
            (overlaps && is_applied(&patch)).then_some((*tip, patch))
        };

        let amended = step.from.filter(|_| step.kind == MoveKind::Amend);
        let mut found = Vec::from_iter(amended.and_then(|it| Some((it, self.patch(None, it)?))));
        let older =
            candidates.iter().filter(|tip| is_replay || self.time(**tip) <= self.time(step.to));
        found.extend(older.take_while(|_| !deadline.passed()).filter_map(copied));
        let is_new =
            |(path, edit): (&String, _)| !found.iter().any(|(_, it)| has_edit(it, path, edit));
        Originals {
            has_new_changes: !is_replay && copy.iter().any(is_new),
            commits: found.into_iter().map(|(commit, _)| commit).collect(),
        }
    }

    /// Whether a merge, squash, cherry-pick or rebase is waiting to be committed.
    pub fn is_merging(&self) -> bool {
        let has_file = |name| self.repository.path().join(name).exists();
        let has_ref = |name| self.repository.refname_to_id(name).is_ok();
        ["rebase-merge", "rebase-apply", "SQUASH_MSG"].into_iter().any(has_file)
            || ["MERGE_HEAD", "CHERRY_PICK_HEAD"].into_iter().any(has_ref)
    }

    /// Whether every uncommitted change to a tracked file was made after a moment.
    pub fn has_changed_only_since(&self, moment: Timestamp) -> bool {
        let (Some(root), Some(paths)) = (self.repository.workdir(), self.changed_paths()) else {
            return false;
        };
        paths.iter().all(|path| last_modified(&root.join(path)).is_some_and(|time| time >= moment))
    }

    /// The changes from `base`, or else from its first parent, to `tip`.
    fn patch(&self, base: Option<CommitId>, tip: CommitId) -> Option<Patch> {
        let tree = |commit| self.repository.find_commit(commit)?.tree();
        let before = base.or(self.parents(tip).first().copied()).map(tree).transpose().ok()?;
        let after = tree(tip).ok()?;
        let diff = self.repository.diff_tree_to_tree(before.as_ref(), Some(&after), None).ok()?;
        let id = |file: git2::DiffFile| file.exists().then(|| file.id());
        let edits = diff.deltas().filter_map(|delta| {
            let path = String::from_utf8_lossy(delta.new_file().path_bytes()?).into_owned();
            Some((path, (id(delta.old_file()), id(delta.new_file()))))
        });
        Some(edits.collect())
    }
}

/// Applied to another version of a file, the same edit has another result, so any result counts.
fn has_edit(patch: &Patch, path: &str, (old, new): &(Option<Oid>, Option<Oid>)) -> bool {
    patch.get(path).is_some_and(|(before, after)| after == new || before != old)
}
