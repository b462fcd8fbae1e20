//! Whose work made a line false.
//!
//! A finding names the commit that broke its line, and the reflog says whether that commit was made
//! during the session. If the commit repeats earlier work that has the same fault, the question
//! passes to that work.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use jiff::Timestamp;

use super::audit;
use super::notice::{Cause, Notice};
use crate::check::Subject;
use crate::project::Project;
use crate::repo::{Act, CommitId, Git, HeadMove, Mark, Work};

/// Places where HEAD has been that may be the tip of a squashed branch, since deleted.
const VISITED_LIMIT: usize = 100;
/// The session's commits that are searched for a fault whose finding names none.
const SEARCH_LIMIT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    Session,
    Others,
    /// A later call may know: time ran out, or a merge has yet to be committed.
    Undecided,
}

/// How things stood when the session began.
pub struct Start<'a> {
    pub mark: &'a Mark,
    pub time: Timestamp,
    pub stashes: &'a [String],
    /// Every fault of that moment is known, so one that is not has come since.
    pub is_known: bool,
}

pub struct Inquiry<'a> {
    project: &'a Project,
    git: &'a Git,
    start: Start<'a>,
    moves: Vec<HeadMove>,
    visited: Vec<CommitId>,
    /// The falsehoods of each commit that has been checked.
    checked: RefCell<HashMap<CommitId, Vec<Notice>>>,
    /// Many faults share one commit.
    sources: RefCell<HashMap<usize, Rc<Sources>>>,
    /// Something was skipped for want of time. A plain case needs no search, and is told even then.
    was_cut_short: Cell<bool>,
}

/// The earlier work that a commit repeats.
struct Sources {
    tips: Vec<CommitId>,
    /// The commit has no change of its own.
    are_all: bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(project: &'a Project, git: &'a Git, start: Start<'a>) -> Self {
        let log = git.reflog();
        let (moves, visited) = (log.since(start.mark), log.visited().take(VISITED_LIMIT).collect());
        let (checked, sources) = (RefCell::default(), RefCell::default());
        Self {
            project,
            git,
            start,
            moves,
            visited,
            checked,
            sources,
            was_cut_short: Cell::new(false),
        }
    }

    pub fn blame(&self, notice: &Notice) -> Blame {
        let (fault, end) = (notice.fault.as_str(), self.moves.len());
        self.was_cut_short.set(false);
        let is_own = match &notice.cause {
            Cause::Commit(id) => {
                Some(self.git.resolve(id).is_ok_and(|id| self.made(fault, id, end)))
            }
            Cause::Uncommitted => self.left_uncommitted(fault),
            Cause::Unknown => match self.git.head().and_then(|head| self.trace(fault, head, end)) {
                Some(is_own) => Some(is_own),
                // It may lie in a file that git does not track, and that no time dates.
                None if !self.start.is_known => Some(false),
                None => self.left_uncommitted(fault),
            },
        };
        match is_own {
            Some(_) if self.was_cut_short.get() => Blame::Undecided,
            Some(true) => Blame::Session,
            Some(false) => Blame::Others,
            None => Blame::Undecided,
        }
    }

    fn is_late(&self) -> bool {
        self.was_cut_short.set(self.project.env().deadline.passed());
        self.was_cut_short.get()
    }

    /// Whether a fault that is in no commit yet is the session's.
    fn left_uncommitted(&self, fault: &str) -> Option<bool> {
        let end = self.moves.len();
        if let Some(incoming) = self.git.incoming() {
            return incoming.into_iter().find_map(|commit| self.trace(fault, commit, end));
        }
        // A soft or mixed reset leaves the work of commits in the work tree, and so does a stash.
        let undone = self.moves.last().filter(|step| step.act == Act::Reset);
        let kept = self.git.stashes();
        let stashes = self.start.stashes.iter().filter_map(|id| self.git.resolve(id).ok());
        let popped = stashes.filter(|stash| !kept.contains(stash));
        let mut sources = undone.and_then(|step| step.from).into_iter().chain(popped);
        let traced = sources.find_map(|commit| self.trace(fault, commit, end));
        traced.or_else(|| {
            Some(self.start.is_known || self.git.has_changed_only_since(self.start.time))
        })
    }

    /// Whether the fault that a commit has is the work of the first `end` moves. `None` if it has none.
    fn trace(&self, fault: &str, commit: CommitId, end: usize) -> Option<bool> {
        if let Some(cause) = self.cause_at(fault, commit)? {
            return Some(self.made(fault, cause, end));
        }
        let has = |commit| self.cause_at(fault, commit).is_some();
        let created = self.moves[..end].iter().rev().filter(|step| step.act.creates());
        let first = created
            .take(SEARCH_LIMIT)
            .find(|step| has(step.to) && !self.git.parents(step.to).into_iter().any(has));
        Some(first.is_some_and(|step| self.made(fault, step.to, end)))
    }

    /// `None` if a commit lacks the fault; else the commit that its finding names there, if any.
    fn cause_at(&self, fault: &str, commit: CommitId) -> Option<Option<CommitId>> {
        if self.is_late() {
            return None;
        }
        let mut checked = self.checked.borrow_mut();
        let notices = checked
            .entry(commit)
            .or_insert_with(|| audit::notices(&self.project.at(commit), &[Subject::Claims]));
        if self.is_late() {
            return None;
        }
        match &notices.iter().find(|notice| notice.is_falsehood && notice.fault == fault)?.cause {
            Cause::Commit(id) => Some(self.git.resolve(id).ok()),
            _ => Some(None),
        }
    }

    /// Whether the commit that broke a line did so by the work of the first `end` moves.
    fn made(&self, fault: &str, commit: CommitId, end: usize) -> bool {
        let creates = |step: &HeadMove| step.to == commit && step.act.creates();
        let Some(place) = self.moves[..end].iter().position(creates) else { return false };
        let sources = self.sources(place);
        let traced: Vec<bool> =
            sources.tips.iter().filter_map(|tip| self.trace(fault, *tip, place)).collect();
        if !traced.is_empty() {
            return traced.contains(&true);
        }
        // The sources need not show the fault: the line may be newer, or in a file that git ignores.
        !sources.are_all || sources.tips.iter().any(|tip| self.made(fault, *tip, place))
    }

    fn sources(&self, place: usize) -> Rc<Sources> {
        if let Some(known) = self.sources.borrow().get(&place) {
            return Rc::clone(known);
        }
        // A commit that cannot be read is nobody's.
        let unread = Sources { tips: Vec::new(), are_all: true };
        let found = Rc::new(self.find_sources(place).unwrap_or(unread));
        if !self.was_cut_short.get() {
            self.sources.borrow_mut().insert(place, Rc::clone(&found));
        }
        found
    }

    fn find_sources(&self, place: usize) -> Option<Sources> {
        let (git, step) = (self.git, &self.moves[place]);
        let parents = git.parents(step.to);
        if step.act == Act::Revert || parents.len() > 1 {
            return Some(Sources { tips: parents.into_iter().skip(1).collect(), are_all: false });
        }
        let copy = git.work_of(step.to)?;
        let mut found = self.replayed(place, &copy);
        if step.act == Act::Amend {
            found.extend(git.work_of(step.from?));
        }
        if step.act != Act::Replay {
            found.extend(self.squashed(place, &copy));
        }
        let are_all = step.act == Act::Replay || !found.is_empty() && copy.adds_nothing_to(&found);
        Some(Sources { tips: found.iter().map(|work| work.tip).collect(), are_all })
    }

    /// The single commits that a move made again.
    fn replayed(&self, place: usize, copy: &Work) -> Vec<Work> {
        let (git, step) = (self.git, &self.moves[place]);
        let originals = match step.rebasing {
            // Also for a plain commit, which is one way to end a conflict.
            Some(branch) => git.only_in(branch, step.to),
            None if step.act == Act::Replay => {
                let earlier = self.moves[..place].iter().filter(|step| step.act.creates());
                earlier.map(|step| step.to).collect()
            }
            None => Vec::new(),
        };
        let works = originals.into_iter().take_while(|_| !self.is_late());
        works
            .filter_map(|commit| git.work_of(commit))
            .filter(|work| git.repeats(copy, work) || git.look_alike(copy.tip, work.tip))
            .collect()
    }

    /// The branches whose whole work a move committed.
    fn squashed(&self, place: usize, copy: &Work) -> Vec<Work> {
        let later = self.moves[place..].iter().filter(|step| step.act.creates());
        let mut seen: HashSet<CommitId> = later.map(|step| step.to).collect();
        let tips = self.git.tips().into_iter().map(|(_, tip)| tip);
        tips.chain(self.visited.iter().copied())
            .filter(|tip| seen.insert(*tip))
            .take_while(|_| !self.is_late())
            .filter_map(|tip| self.git.squashed_into(tip, copy))
            .collect()
    }
}
