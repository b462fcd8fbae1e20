//! Decides whether the session's own work made a line false.
//!
//! The commit that broke the line is the session's if the reflog shows that it was made here since
//! the session began. If it copies earlier commits, as a squash, a rebase or an amend does, the same
//! question is asked of those.

use std::collections::{HashMap, HashSet};

use super::audit;
use super::notice::{BrokenBy, Notice};
use crate::check::Subject;
use crate::project::Project;
use crate::repo::{CommitId, Git, HeadMove, History, Known, MoveKind, Originals};

/// How many past positions of HEAD are tried as the tip of a squashed branch that was deleted.
const VISITED_LIMIT: usize = 100;
/// How many of the session's commits are checked for a fault whose finding names no commit.
const SEARCH_LIMIT: usize = 8;

pub struct Blame<'a> {
    project: &'a Project,
    git: &'a Git,
    /// The moves of HEAD since the session began. Methods take a prefix, so recursion ends.
    moves: &'a [HeadMove],
    notices: HashMap<CommitId, Vec<Notice>>,
    originals: HashMap<CommitId, Originals>,
}

impl<'a> Blame<'a> {
    pub fn new(project: &'a Project, git: &'a Git, moves: &'a [HeadMove]) -> Self {
        Self { project, git, moves, notices: HashMap::new(), originals: HashMap::new() }
    }

    /// Whether the session committed the fault. `None` if it is in no commit. `restored` are the
    /// commits whose changes were put into the work tree, by a reset or from a stash.
    pub fn is_own(&mut self, notice: &Notice, restored: &[CommitId]) -> Known<Option<bool>> {
        let (fault, moves) = (notice.fault.as_str(), self.moves);
        let head = match &notice.cause {
            BrokenBy::Commit(id) => {
                let Ok(commit) = self.git.resolve(id) else { return Ok(Some(false)) };
                return self.made(fault, commit, moves).map(Some);
            }
            BrokenBy::Uncommitted => None,
            BrokenBy::Unknown => self.git.head(),
        };
        self.trace(fault, &[head.as_slice(), restored].concat(), moves)
    }

    /// Whether one of `moves` made `commit`, and the fault was not copied from others' work.
    fn made(&mut self, fault: &str, commit: CommitId, moves: &[HeadMove]) -> Known<bool> {
        let Some(at) = moves.iter().position(|it| it.to == commit && it.kind.creates()) else {
            return Ok(false);
        };
        let (originals, earlier) = (self.originals(at)?, &moves[..at]);
        if let Some(is_own) = self.trace(fault, &originals.commits, earlier)? {
            return Ok(is_own);
        }
        // An original can lack the fault because the line is newer, or in a file that git ignores.
        let mut is_own = originals.has_new_changes;
        for original in originals.commits {
            is_own = is_own || self.made(fault, original, earlier)?;
        }
        Ok(is_own)
    }

    /// Finds the first of `commits` that has the fault, and asks who broke the line there.
    fn trace(
        &mut self,
        fault: &str,
        commits: &[CommitId],
        moves: &[HeadMove],
    ) -> Known<Option<bool>> {
        for commit in commits {
            let breaking = match self.cause_at(fault, *commit)? {
                None => continue,
                Some(BrokenBy::Commit(id)) => self.git.resolve(&id).ok(),
                Some(_) => self.introduced_by(fault, moves)?,
            };
            return breaking.map_or(Ok(false), |it| self.made(fault, it, moves)).map(Some);
        }
        Ok(None)
    }

    /// The latest commit made by `moves` that has the fault while its first parent does not.
    fn introduced_by(&mut self, fault: &str, moves: &[HeadMove]) -> Known<Option<CommitId>> {
        for step in moves.iter().rev().filter(|it| it.kind.creates()).take(SEARCH_LIMIT) {
            if self.cause_at(fault, step.to)?.is_some()
                && let Some(parent) = self.git.parents(step.to).first()
                && self.cause_at(fault, *parent)?.is_none()
            {
                return Ok(Some(step.to));
            }
        }
        Ok(None)
    }

    /// Runs the checks on a commit. `None` if it does not have the fault.
    fn cause_at(&mut self, fault: &str, commit: CommitId) -> Known<Option<BrokenBy>> {
        let history = History::new(self.project.repo());
        history.in_time()?;
        let check = || audit::notices(&self.project.at(commit), &[Subject::Claims]);
        let notices = self.notices.entry(commit).or_insert_with(check);
        history.in_time()?;
        Ok(notices
            .iter()
            .find(|it| it.is_falsehood && it.fault == fault)
            .map(|it| it.cause.clone()))
    }

    fn originals(&mut self, at: usize) -> Known<Originals> {
        let (repo, step) = (self.project.repo(), &self.moves[at]);
        if let Some(known) = self.originals.get(&step.to) {
            return Ok(known.clone());
        }
        // Only a replay of the session's own commit matters, but a squash may be of any branch.
        let mut candidates = Vec::new();
        if step.kind == MoveKind::Replay {
            candidates.extend(self.moves[..at].iter().rev().map(|it| it.to));
        } else {
            candidates.extend(self.git.tips().into_iter().map(|(_, tip)| tip));
            candidates.extend(repo.reflog().visited().take(VISITED_LIMIT));
        }
        // A commit that was made later is a copy of this one, not its original.
        let later = self.moves[at..].iter().filter(|it| it.kind.creates());
        let mut seen: HashSet<CommitId> = later.map(|it| it.to).collect();
        candidates.retain(|commit| seen.insert(*commit));
        let found = self.git.originals(step, &candidates, &repo.env.deadline);
        History::new(repo).in_time()?;
        Ok(self.originals.entry(step.to).or_insert(found).clone())
    }
}
