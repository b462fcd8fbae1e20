//! How HEAD has moved, which tells a commit made in this work tree from one that only arrived.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{CommitId, Git};
use crate::base::store::MIB;

/// A longer log is not read, since libgit2 reads all of it or nothing.
const SIZE_LIMIT: u64 = 16 * MIB;
/// Entries by which a mark finds its place. `git gc` may drop any of them.
const MARK_LENGTH: usize = 8;
/// Commits that are looked at where there is no log.
const UNLOGGED_LIMIT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Commit,
    Amend,
    Revert,
    /// A merge that was committed by hand, and so may hold changes of its own.
    Resolve,
    /// Another commit, made again by a rebase, a cherry-pick or `git am`.
    Replay,
    /// A merge or a pull, which keeps what HEAD had.
    Merge,
    Reset,
    /// The start of a rebase.
    Rebase,
    /// A checkout, and whatever else puts HEAD on another commit.
    Switch,
}

impl Act {
    /// From git's account: `commit: subject`, `checkout: moving from a to b`.
    fn of(message: &str) -> Self {
        let (verb, rest) = message.split_once(": ").unwrap_or((message, ""));
        let program = verb.split(' ').next().unwrap_or_default();
        let phase = verb.rsplit_once(" (").and_then(|(_, phase)| phase.strip_suffix(')'));
        match (program, phase) {
            ("commit", Some("amend")) => Self::Amend,
            ("commit", Some("merge")) => Self::Resolve,
            ("commit", None | Some("initial")) => Self::Commit,
            ("revert", _) => Self::Revert,
            ("reset", _) => Self::Reset,
            (_, Some("start")) => Self::Rebase,
            _ if rest == "fast-forward" => Self::Merge,
            ("commit" | "cherry-pick" | "am", _) => Self::Replay,
            (_, Some("pick" | "reword" | "edit" | "squash" | "fixup" | "continue")) => Self::Replay,
            ("merge" | "pull", None) => Self::Merge,
            _ => Self::Switch,
        }
    }

    /// Whether it made a commit with a message of its own from the work tree.
    pub fn is_commit(self) -> bool {
        matches!(self, Self::Commit | Self::Amend)
    }

    /// Whether the commit that it leads to may hold work done here.
    pub fn creates(self) -> bool {
        matches!(self, Self::Commit | Self::Amend | Self::Revert | Self::Resolve | Self::Replay)
    }

    /// Whether it can leave commits behind.
    pub fn leaves(self) -> bool {
        matches!(self, Self::Reset | Self::Rebase | Self::Switch)
    }
}

#[derive(Clone, Debug)]
pub struct HeadMove {
    /// `None` before the first commit.
    pub from: Option<CommitId>,
    pub to: CommitId,
    /// In seconds since the epoch.
    pub time: i64,
    pub act: Act,
    /// Where the rebase that was under way had started from.
    pub rebasing: Option<CommitId>,
    name: EntryName,
}

/// A checksum of an entry, and how many equal ones came before it.
type EntryName = (u32, u32);

/// A moment in the log that can be found again after git has rewritten the log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// In seconds since the epoch. It stands in when all of the entries have expired.
    time: i64,
    head: Option<String>,
    entries: Vec<EntryName>,
}

impl Mark {
    /// For a log that was not seen at the time.
    pub fn at(time: i64) -> Self {
        Self { time, ..Self::default() }
    }
}

/// This work tree's log of HEAD, oldest first.
pub struct Reflog<'a> {
    git: &'a Git,
    moves: Vec<HeadMove>,
}

impl Git {
    pub fn reflog(&self) -> Reflog<'_> {
        let (mut moves, mut repeats, mut rebasing) = (Vec::new(), HashMap::new(), None);
        for entry in self.log_of("HEAD").iter().flat_map(|log| log.iter().rev()) {
            let message = String::from_utf8_lossy(entry.message_bytes().unwrap_or_default());
            let (from, to, act) = (entry.id_old(), entry.id_new(), Act::of(&message));
            if act == Act::Rebase {
                rebasing = Some(from);
            } else if act == Act::Switch {
                rebasing = None;
            }
            if from == to || to.is_zero() {
                continue;
            }
            let time = entry.committer().when().seconds();
            let mut checksum = crc32fast::Hasher::new();
            for part in [to.as_bytes(), &time.to_le_bytes(), message.as_bytes()] {
                checksum.update(part);
            }
            let checksum = checksum.finalize();
            let count = repeats.entry(checksum).and_modify(|count| *count += 1).or_insert(0);
            let from = (!from.is_zero()).then_some(from);
            moves.push(HeadMove { from, to, time, act, rebasing, name: (checksum, *count) });
        }
        Reflog { git: self, moves }
    }

    /// Newest first.
    pub fn stashes(&self) -> Vec<CommitId> {
        match self.log_of("refs/stash") {
            Some(log) => log.iter().map(|entry| entry.id_new()).collect(),
            None => Vec::new(),
        }
    }

    fn log_of(&self, name: &str) -> Option<git2::Reflog<'_>> {
        let file = self.repository.path().join("logs").join(name);
        // Asked for a log that is not there, libgit2 creates it, and git would then keep it.
        let exists = self.repository.reference_has_log(name).unwrap_or(false);
        if !exists || file.metadata().is_ok_and(|file| file.len() > SIZE_LIMIT) {
            return None;
        }
        self.repository.reflog(name).ok()
    }
}

impl Reflog<'_> {
    /// The end of the log. `now` is in seconds since the epoch.
    pub fn mark(&self, now: i64) -> Mark {
        mark_after(&self.moves, self.git.head(), now)
    }

    /// The last move, and a mark just before it.
    pub fn last(&self) -> Option<(&HeadMove, Mark)> {
        let (last, earlier) = self.moves.split_last()?;
        Some((last, mark_after(earlier, last.from, last.time)))
    }

    /// Where HEAD has been, newest first.
    pub fn visited(&self) -> impl Iterator<Item = CommitId> {
        self.moves.iter().rev().flat_map(|step| [Some(step.to), step.from]).flatten()
    }

    /// The moves since a mark, oldest first.
    pub fn since(&self, mark: &Mark) -> Vec<HeadMove> {
        if self.moves.is_empty() {
            return self.unlogged(mark).unwrap_or_default();
        }
        match self.moves.iter().rposition(|step| mark.entries.contains(&step.name)) {
            Some(place) => self.moves[place + 1..].to_vec(),
            None => self.moves.iter().filter(|step| step.time >= mark.time).cloned().collect(),
        }
    }

    /// Without a log, a commit was made here if it is new and no other branch has it.
    fn unlogged(&self, mark: &Mark) -> Option<Vec<HeadMove>> {
        let (git, head) = (self.git, self.git.head()?);
        let start = mark.head.as_ref().and_then(|id| git.resolve(id).ok());
        if start == Some(head) {
            return None;
        }
        let own_branch = git.branch().map(|name| format!("refs/heads/{name}"));
        let mut walk = git.repository.revwalk().ok()?;
        walk.set_sorting(git2::Sort::TOPOLOGICAL).ok()?;
        walk.push(head).ok()?;
        for (name, tip) in git.tips() {
            if Some(name) != own_branch {
                walk.hide(tip).ok()?;
            }
        }
        if let Some(start) = start {
            walk.hide(start).ok()?;
        }
        let step =
            |from, to, time, act| HeadMove { from, to, time, act, rebasing: None, name: (0, 0) };
        let mut moves = Vec::new();
        for id in walk.take(UNLOGGED_LIMIT) {
            let commit = git.repository.find_commit(id.ok()?).ok()?;
            let time = commit.author().when().seconds();
            if time >= mark.time && commit.parent_count() < 2 {
                moves.push(step(commit.parent_ids().next(), commit.id(), time, Act::Commit));
            }
        }
        let arrival = moves.last().map_or(Some(head), |oldest| oldest.from);
        if let Some(to) = arrival
            && arrival != start
        {
            moves.push(step(start, to, mark.time, Act::Switch));
        }
        moves.reverse();
        Some(moves)
    }
}

fn mark_after(moves: &[HeadMove], head: Option<CommitId>, time: i64) -> Mark {
    let entries = moves.iter().rev().take(MARK_LENGTH).map(|step| step.name).collect();
    Mark { time, head: head.map(|id| id.to_string()), entries }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_git_writes() {
        for (message, act) in [
            ("commit: Mend the parser (pick): again", Act::Commit),
            ("commit: fast-forward", Act::Commit),
            ("commit (initial): Begin", Act::Commit),
            ("commit (amend): Begin", Act::Amend),
            ("commit (merge): Merge branch 'a'", Act::Resolve),
            ("commit (cherry-pick): Mend", Act::Replay),
            ("revert: Revert \"Mend\"", Act::Revert),
            ("cherry-pick: Mend", Act::Replay),
            ("cherry-pick: fast-forward", Act::Merge),
            ("rebase (start): checkout main", Act::Rebase),
            ("rebase (continue): Mend", Act::Replay),
            ("rebase (abort): returning to refs/heads/a", Act::Switch),
            ("pull --rebase origin a:b (pick): Mend", Act::Replay),
            ("pull -q: Fast-forward", Act::Merge),
            ("merge a: Merge made by the 'ort' strategy.", Act::Merge),
            ("reset: moving to HEAD~1", Act::Reset),
            ("checkout: moving from a to b", Act::Switch),
            ("", Act::Switch),
        ] {
            assert_eq!(Act::of(message), act, "{message}");
        }
    }
}
