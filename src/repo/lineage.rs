//! Where a change came from, when git keeps no link: a squash, an amend or a replayed commit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use git2::{Oid, Tree};
use jiff::Timestamp;

use super::{CommitId, Git};
use crate::base::store::{MIB, last_modified, read_bounded};

/// Commits of one branch that are compared one by one.
const BRANCH_LIMIT: usize = 200;

/// What some commits did to each path: its object before, and after.
pub struct Work {
    pub tip: CommitId,
    changes: BTreeMap<PathBuf, (Option<Oid>, Option<Oid>)>,
}

impl Work {
    /// Whether both change some path.
    fn meets(&self, other: &Self) -> bool {
        self.changes.keys().any(|path| other.changes.contains_key(path))
    }

    /// Whether it does nothing that `sources` have not done.
    pub fn adds_nothing_to(&self, sources: &[Self]) -> bool {
        self.changes.iter().all(|(path, (before, after))| {
            let mut theirs = sources.iter().filter_map(|source| source.changes.get(path));
            // From different starts, the same edit gives different results.
            theirs.any(|(old, new)| new == after || old != before)
        })
    }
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

    /// What one commit did to its first parent.
    pub fn work_of(&self, commit: CommitId) -> Option<Work> {
        self.work(self.parents(commit).first().copied(), commit)
    }

    /// The work of the branch at `tip`, if `copy` does all of it over again.
    pub fn squashed_into(&self, tip: CommitId, copy: &Work) -> Option<Work> {
        let time = |id| self.repository.find_commit(id).ok().map(|commit| commit.time().seconds());
        if tip == copy.tip || time(tip)? > time(copy.tip)? {
            return None;
        }
        // The last commit rules out most branches, and costs far less than finding the fork.
        if self.parents(tip).len() == 1 {
            let (last, tree) = (self.work_of(tip)?, self.tree_of(copy.tip)?);
            let is_taken = |(path, (_, after)): (&PathBuf, &(_, _))| {
                copy.changes.contains_key(path) || object(&tree, path) == *after
            };
            if !last.changes.iter().all(is_taken) {
                return None;
            }
        }
        let fork = self.repository.merge_base(tip, copy.tip).ok()?;
        if fork == copy.tip {
            return None;
        }
        let branch = self.work(Some(fork), tip)?;
        self.repeats(copy, &branch).then_some(branch)
    }

    /// Whether `copy` does all that `original` did, and perhaps more.
    pub fn repeats(&self, copy: &Work, original: &Work) -> bool {
        let Some(tree) = self.tree_of(copy.tip) else { return false };
        let is_taken = |(path, (old, new)): (&PathBuf, &(Option<Oid>, Option<Oid>))| {
            match copy.changes.get(path) {
                // Where both sides had changed a file, the result is neither's.
                Some((before, after)) => after == new || before != old,
                None => object(&tree, path) == *new,
            }
        };
        copy.meets(original) && original.changes.iter().all(is_taken)
    }

    /// Whether two commits have the author, date and subject that a replay keeps.
    pub fn look_alike(&self, one: CommitId, other: CommitId) -> bool {
        let label = |id| {
            let commit = self.repository.find_commit(id).ok()?;
            let (author, subject) = (commit.author(), commit.summary_bytes()?.to_vec());
            Some((author.email_bytes().to_vec(), author.when().seconds(), subject))
        };
        label(one).is_some_and(|one| Some(one) == label(other))
    }

    /// While a merge, squash, cherry-pick or rebase waits to be committed, what it is bringing in.
    pub fn incoming(&self) -> Option<Vec<CommitId>> {
        let dir = self.repository.path();
        let named = |name| self.repository.refname_to_id(name).ok();
        if ["rebase-merge", "rebase-apply"].iter().any(|name| dir.join(name).is_dir()) {
            return Some(Vec::from_iter(named("REBASE_HEAD")));
        }
        if let Some(commit) = named("MERGE_HEAD").or_else(|| named("CHERRY_PICK_HEAD")) {
            return Some(vec![commit]);
        }
        let message = read_bounded(&dir.join("SQUASH_MSG"), 16 * MIB).ok()?;
        let message = String::from_utf8_lossy(&message);
        let newest = message.lines().find_map(|line| line.strip_prefix("commit "));
        Some(Vec::from_iter(newest.and_then(|id| self.resolve(id).ok())))
    }

    /// Whether every uncommitted change to a tracked file was made after a moment.
    pub fn has_changed_only_since(&self, moment: Timestamp) -> bool {
        let (Some(root), Some(paths)) = (self.repository.workdir(), self.changed_paths()) else {
            return false;
        };
        paths.iter().all(|path| last_modified(&root.join(path)).is_some_and(|time| time >= moment))
    }

    fn tree_of(&self, commit: CommitId) -> Option<Tree<'_>> {
        self.repository.find_commit(commit).ok()?.tree().ok()
    }

    fn work(&self, base: Option<CommitId>, tip: CommitId) -> Option<Work> {
        let before = match base {
            Some(base) => Some(self.tree_of(base)?),
            None => None,
        };
        let after = self.tree_of(tip)?;
        let diff = self.repository.diff_tree_to_tree(before.as_ref(), Some(&after), None).ok()?;
        let id = |file: git2::DiffFile| file.exists().then(|| file.id());
        let changes = diff.deltas().filter_map(|delta| {
            let path = String::from_utf8_lossy(delta.new_file().path_bytes()?).into_owned();
            Some((PathBuf::from(path), (id(delta.old_file()), id(delta.new_file()))))
        });
        Some(Work { tip, changes: changes.collect() })
    }
}

fn object(tree: &Tree, path: &Path) -> Option<Oid> {
    tree.get_path(path).ok().map(|entry| entry.id())
}
