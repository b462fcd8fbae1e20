//! What was looked up in one commit, to tell which other commits would give the same answers.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use super::objects::{Mode, Node};
use super::{CommitId, Repo};
use crate::base::paths;

#[derive(Default)]
pub(super) struct Lookups {
    /// With what was there, if anything was.
    nodes: RefCell<HashMap<String, Option<Node>>>,
    listed: RefCell<HashSet<String>>,
    lacks_an_object: Cell<bool>,
}

impl Repo {
    /// Like [`Self::at`], but looks up each path by itself and records it. For reading a few files.
    pub fn sparsely_at(&self, commit: CommitId) -> Self {
        Self { lookups: Some(Lookups::default()), ..self.at(commit) }
    }

    /// What the commit in view has at a path.
    pub(super) fn node(&self, path: &str) -> Option<Node> {
        let Some(lookups) = &self.lookups else { return self.committed().get(path) };
        if let Some(known) = lookups.nodes.borrow().get(path) {
            return *known;
        }
        let git = self.git().ok()?;
        let found = git.node_at(self.pinned?, path);
        let is_at_hand = |node: &Option<Node>| {
            node.is_none_or(|node| node.mode == Mode::Submodule || git.has(node.id))
        };
        if !found.as_ref().is_ok_and(is_at_hand) {
            lookups.lacks_an_object.set(true);
        }
        let node = found.ok().flatten();
        lookups.nodes.borrow_mut().insert(path.to_owned(), node);
        node
    }

    pub(super) fn note_listing(&self, dir: &str) {
        if let Some(lookups) = &self.lookups {
            lookups.listed.borrow_mut().insert(dir.to_owned());
        }
    }

    /// Whether a lookup needed an object that this clone lacks.
    pub fn lacks_an_object(&self) -> bool {
        self.lookups.as_ref().is_some_and(|lookups| lookups.lacks_an_object.get())
    }

    /// Whether two commits agree on every path that was looked up. False if that cannot be told.
    pub fn reads_alike(&self, one: CommitId, other: CommitId) -> bool {
        let (Some(lookups), Ok(git)) = (&self.lookups, self.git()) else { return false };
        let (nodes, listed) = (lookups.nodes.borrow(), lookups.listed.borrow());
        let is_dir = |node: Option<Node>| node.is_some_and(|node| node.mode == Mode::Dir);
        let mut is_alike = true;
        // The directories above a path are looked up before it, in case one is a link.
        let compared = git.compare((Some(one), Some(other)), &mut |path, old, new| {
            let was_read = nodes.contains_key(path) || listed.contains(paths::parent(path));
            if was_read && !(is_dir(old) && is_dir(new)) {
                is_alike = false;
            }
            was_read && is_alike
        });
        compared.is_ok() && is_alike
    }
}
