//! Each commit's first parent, and the paths that the commit removed.
//!
//! The cache is keyed by commit id, so a rebase, a branch switch or another work tree can only
//! leave it incomplete, never wrong.

use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;
use git2::{Odb, Oid, Repository};
use serde::{Deserialize, Serialize};

use super::git::{CommitId, Git};
use super::objects::{self, Mode};
use crate::base::env::Deadline;
use crate::base::store::Cache;

const CACHE_NAME: &str = "history";
/// Commits that one thread takes at a time. Neighbours share most of their objects.
const BATCH: usize = 32;
/// Commits whose parents are read before any tree is.
const CHAIN_AHEAD: usize = 1500;

/// Paths, and whether each is a directory.
type Removed = Vec<(String, bool)>;

struct CommitStep {
    parent: CommitId,
    /// `None` until the trees have been compared.
    removed: Option<Removed>,
}

/// An id is 20 bytes or 32.
#[derive(Serialize, Deserialize)]
struct StoredStep<Id, Paths> {
    commit: Id,
    parent: Id,
    removed: Paths,
}

pub(super) struct Steps {
    cache: Cache,
    known: HashMap<CommitId, CommitStep>,
    /// The tree of each commit that this run has read, which spares inflating it again.
    trees: HashMap<CommitId, Oid>,
    is_shallow: bool,
    has_news: bool,
}

impl Steps {
    pub fn load(cache: Cache, repository: &Repository) -> Self {
        let stored: Vec<StoredStep<Vec<u8>, Option<Removed>>> =
            cache.load(CACHE_NAME).unwrap_or_default();
        let known = stored.into_iter().filter_map(|step| {
            let parent = Oid::from_bytes(&step.parent).ok()?;
            Some((
                Oid::from_bytes(&step.commit).ok()?,
                CommitStep { parent, removed: step.removed },
            ))
        });
        Self {
            known: known.collect(),
            cache,
            trees: HashMap::default(),
            is_shallow: repository.is_shallow(),
            has_news: false,
        }
    }

    pub fn save(&mut self) {
        if std::mem::take(&mut self.has_news) {
            let stored = self.known.iter().map(|(commit, step)| StoredStep {
                commit: commit.as_bytes(),
                parent: step.parent.as_bytes(),
                removed: &step.removed,
            });
            self.cache.save(CACHE_NAME, &stored.collect::<Vec<_>>());
        }
    }

    /// A commit without a parent is never cached: deepening a shallow clone gives it one.
    pub fn first_parent(
        &mut self,
        repository: &Repository,
        id: CommitId,
    ) -> Result<Option<CommitId>, git2::Error> {
        let parent = if self.is_shallow {
            // Only a full parse knows where a shallow clone is cut off.
            repository.find_commit(id)?.parent_ids().next()
        } else if let Some(step) = self.known.get(&id) {
            Some(step.parent)
        } else {
            let (tree, parent) = objects::commit_header(&repository.odb()?, id)?;
            self.trees.insert(id, tree);
            parent
        };
        if let Some(parent) = parent
            && !self.known.contains_key(&id)
        {
            self.known.insert(id, CommitStep { parent, removed: None });
            self.has_news = true;
        }
        Ok(parent)
    }

    /// Compares one commit after another, from `head` back, until it is told to stop or fails.
    pub fn read_back(
        &mut self,
        repository: &Repository,
        head: CommitId,
        may_go_on: &dyn Fn() -> bool,
    ) {
        let Ok(odb) = repository.odb() else { return };
        // Only one thread can follow the parents, so that comes first.
        let mut commit = head;
        for _ in 0..CHAIN_AHEAD {
            match self.first_parent(repository, commit) {
                Ok(Some(parent)) if may_go_on() => commit = parent,
                _ => break,
            }
        }
        commit = head;
        while may_go_on()
            && let Ok(Some(parent)) = self.first_parent(repository, commit)
        {
            if self.known[&commit].removed.is_none() {
                let Ok(removed) = removed_by(&odb, &[commit, parent], &self.trees) else { return };
                self.known.entry(commit).and_modify(|step| step.removed = Some(removed));
                self.has_news = true;
            }
            commit = parent;
        }
    }

    pub fn removed_by(&self, commit: CommitId) -> &[(String, bool)] {
        self.known.get(&commit).and_then(|step| step.removed.as_deref()).unwrap_or(&[])
    }

    /// Finds what each commit of a chain removed. False if some could not be read, or not in time.
    pub fn compare(&mut self, git: &Git, chain: &[CommitId], deadline: &Deadline) -> bool {
        let is_due = |pair: &&[Oid]| self.known[&pair[0]].removed.is_none();
        let due: Vec<&[Oid]> = chain.windows(2).filter(is_due).collect();
        let (next, batches) = (AtomicUsize::new(0), due.chunks(BATCH).collect::<Vec<_>>());
        let trees = &self.trees;
        let compared = git.in_parallel(batches.len(), |repository| {
            let Ok(odb) = repository.odb() else { return Vec::new() };
            let mine = std::iter::from_fn(|| batches.get(next.fetch_add(1, Ordering::Relaxed)));
            mine.flat_map(|batch| batch.iter())
                .take_while(|_| !deadline.passed())
                .filter_map(|pair| Some((pair[0], removed_by(&odb, pair, trees).ok()?)))
                .collect()
        });
        let is_whole = compared.len() == due.len();
        for (commit, removed) in compared {
            self.known.entry(commit).and_modify(|step| step.removed = Some(removed));
            self.has_news = true;
        }
        is_whole
    }
}

fn removed_by(odb: &Odb, pair: &[Oid], trees: &HashMap<Oid, Oid>) -> Result<Removed, git2::Error> {
    let tree = |id| match trees.get(&id) {
        Some(tree) => Ok(Some(*tree)),
        None => objects::commit_header(odb, id).map(|(tree, _)| Some(tree)),
    };
    let mut removed = Vec::new();
    objects::compare(odb, (tree(pair[1])?, tree(pair[0])?), &mut |path, old, new| {
        if let (Some(old), None) = (old, new) {
            removed.push((path.to_owned(), matches!(old.mode, Mode::Dir | Mode::Submodule)));
        }
        old.is_some()
    })?;
    Ok(removed)
}
