//! The paths that the work tree and the first-parent history have removed.

use std::cell::Ref;

use super::files::{Change, Known, When};
use super::git::{CommitId, Git};
use super::history::History;
use super::objects::Mode;
use super::{PathIndex, Repo};

#[derive(Clone, Copy, Debug)]
pub struct Removal {
    pub change: Change,
    pub is_dir: bool,
    /// How many commits ago; 0 is the work tree.
    pub age: usize,
}

/// The removals that have been read so far, newest first.
#[derive(Default)]
pub(super) struct RemovalIndex {
    paths: PathIndex<Removal>,
    /// Every removal of a lower age is in it.
    next_age: usize,
}

impl History<'_> {
    /// The removals of exactly this path, newest first.
    pub fn removals_of(&self, path: &str) -> Known<Vec<Removal>> {
        let found = self.removals_named(path, &|other| other == path)?;
        Ok(found.into_iter().map(|(_, removal)| removal).collect())
    }

    /// Those of the wanted paths whose last segment is that of `path`, in any letter case.
    pub fn removals_named(
        &self,
        path: &str,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Known<Vec<(String, Removal)>> {
        Ok(self.in_reach(self.removal_index()?.paths.named_like(path), is_wanted))
    }

    /// Those of all wanted paths. Unlike the others, this looks at every removal.
    pub fn removals_matching(
        &self,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Known<Vec<(String, Removal)>> {
        Ok(self.in_reach(self.removal_index()?.paths.items().iter(), is_wanted))
    }

    /// The index may go further back than this history, and a result must not depend on that.
    fn in_reach<'i>(
        &self,
        all: impl Iterator<Item = &'i (String, Removal)>,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<(String, Removal)> {
        let recent = all.take_while(|(_, removal)| removal.age <= self.depth);
        recent.filter(|(path, _)| is_wanted(path)).cloned().collect()
    }

    /// Reads as far back as this history goes.
    fn removal_index(&self) -> Known<Ref<'_, RemovalIndex>> {
        let index = &self.repo.removals;
        let next_age = index.borrow().next_age;
        if next_age <= self.depth
            && let (Some(head), Ok(git)) = (self.repo.head(), self.repo.git())
        {
            let chain = self.main_line()?;
            let read = next_age.saturating_sub(1);
            let mut found =
                if next_age == 0 { uncommitted(self.repo, git, head) } else { Vec::new() };
            let steps = self.compared(&chain[read.min(chain.len() - 1)..])?;
            for (distance, pair) in chain.windows(2).enumerate().skip(read) {
                let change = Change { before: pair[1], after: When::At(pair[0]) };
                for (path, is_dir) in steps.removed_by(pair[0]) {
                    found.push((
                        path.clone(),
                        Removal { change, is_dir: *is_dir, age: distance + 1 },
                    ));
                }
            }
            let mut index = index.borrow_mut();
            index.paths.append(found);
            index.next_age = self.depth + 1;
        }
        Ok(index.borrow())
    }
}

/// What the head commit has and the work tree lacks.
fn uncommitted(repo: &Repo, git: &Git, head: CommitId) -> Vec<(String, Removal)> {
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
