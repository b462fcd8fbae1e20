//! What a file held at a moment in history, and when that changed.
//!
//! Blame can take a minute on one file. Bisecting the first-parent chain takes a few dozen
//! lookups, and both sides of its answer have been read.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use git2::Oid;

use super::{Moment, Repo};
use crate::finding::Evidence;

#[derive(Default)]
pub(super) struct Versions {
    objects: RefCell<HashMap<(Moment, String), Option<Oid>>>,
    texts: RefCell<HashMap<Oid, Option<Rc<str>>>>,
}

impl Repo {
    pub(super) fn object_at(&self, moment: Moment, path: &str) -> Option<Oid> {
        let look = || self.git().ok()?.object_at(self.history().commit(moment)?, path);
        *self.versions.objects.borrow_mut().entry((moment, path.to_owned())).or_insert_with(look)
    }

    pub fn text_at(&self, moment: Moment, path: &str) -> Option<Rc<str>> {
        if moment == 0 {
            return self.text(path).map(Rc::from);
        }
        let id = self.object_at(moment, path)?;
        let read = || {
            let bytes = self.git().ok()?.blob(id);
            self.lacks_objects.set(self.lacks_objects.get() || !self.git().ok()?.has(id));
            Some(Rc::from(String::from_utf8_lossy(&bytes?).trim_start_matches('\u{feff}')))
        };
        self.versions.texts.borrow_mut().entry(id).or_insert_with(read).clone()
    }

    /// The first moment without something which held at `then` and does not hold now.
    pub fn end_of(&self, then: Moment, holds: impl Fn(Moment) -> bool) -> Moment {
        if self.is_work_tree() && holds(1) { 0 } else { last_where(1, then, |at| !holds(at)) }
    }

    /// Since when something has held that holds now: 0 if the head commit does not have it.
    pub fn start_of(&self, holds: impl Fn(Moment) -> bool) -> Moment {
        let (mut inside, mut probe, beyond) = (0, 1, self.history().oldest() + 1);
        while probe < beyond && holds(probe) {
            (inside, probe) = (probe, probe * 4);
        }
        last_where(inside, probe.min(beyond), holds)
    }

    /// The change that led to a moment.
    pub fn evidence(&self, moment: Moment) -> Evidence {
        let commit = self.history().commit(moment);
        let date = commit.and_then(|commit| self.git().ok()?.date(commit));
        Evidence {
            commit: commit.map(|commit| commit.to_string()),
            date: date.map(|date| date.to_string()),
            path: None,
            uncommitted: commit.is_none(),
        }
    }

    /// Why something might be unproved for want of history, and the cure.
    pub fn history_gap(&self) -> Option<&str> {
        let partial = self.lacks_objects.get().then_some(super::history::PARTIAL);
        self.history().gap.as_deref().or(partial)
    }
}

/// Bisects between a moment where `holds` is true and an older one where it is not.
fn last_where(mut yes: Moment, mut no: Moment, holds: impl Fn(Moment) -> bool) -> Moment {
    while yes + 1 < no {
        let middle = yes.midpoint(no);
        if holds(middle) { yes = middle } else { no = middle }
    }
    yes
}
