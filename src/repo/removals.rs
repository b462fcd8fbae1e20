//! Every path that the first-parent history, or the work tree, has removed.

use super::files::{Change, When};
use super::git::{CommitId, Git};
use super::objects::Mode;
use super::steps::Steps;
use super::{PathIndex, Repo};

#[derive(Clone, Copy, Debug)]
pub struct Removal {
    pub change: Change,
    pub is_dir: bool,
    /// How many commits ago; 0 is the work tree.
    pub age: usize,
}

/// Newest first.
pub type Removals = PathIndex<Removal>;

impl Removals {
    /// The removals of exactly this path.
    pub fn of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = Removal> + 'a {
        self.named_like(path).filter(move |(gone, _)| gone == path).map(|(_, removal)| *removal)
    }
}

/// What the head commit has and the work tree lacks.
pub(super) fn uncommitted(repo: &Repo, git: &Git, head: CommitId) -> Vec<(String, Removal)> {
    let tree = repo.tree();
    if tree.gap.is_some() || !repo.is_work_tree() {
        return Vec::new();
    }
    let change = Change { before: head, after: When::Now };
    let mut gone: Vec<_> = repo
        .committed()
        .iter()
        .filter(|(path, node)| !tree.has(path) && !tree.is_opaque(path) && git.has(node.id))
        .map(|(path, node)| {
            (path.to_owned(), Removal { change, is_dir: node.mode == Mode::Dir, age: 0 })
        })
        .collect();
    gone.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    gone
}

pub(super) fn committed(steps: &Steps, chain: &[CommitId]) -> Vec<(String, Removal)> {
    let mut all = Vec::new();
    for (index, pair) in chain.windows(2).enumerate() {
        let change = Change { before: pair[1], after: When::At(pair[0]) };
        for (path, is_dir) in steps.removed_by(pair[0]) {
            all.push((path.clone(), Removal { change, is_dir: *is_dir, age: index + 1 }));
        }
    }
    all
}
