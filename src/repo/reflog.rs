//! Reads the reflog of HEAD, which shows whether a commit was made in this work tree.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{CommitId, Git, Repo};
use crate::base::store::MIB;

/// A longer log is not read, since libgit2 reads all of it or nothing.
const SIZE_LIMIT: u64 = 16 * MIB;
/// How many entries a mark remembers, since `git gc` may drop any of them.
const MARK_LENGTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Commit,
    Amend,
    Revert,
    /// A merge that was committed by hand, and so may hold changes of its own.
    ManualMerge,
    /// Another commit, made again by a rebase, a cherry-pick or `git am`.
    Replay,
    /// A merge or a pull, which keeps what HEAD had.
    Merge,
    Reset,
    /// A checkout, the start of a rebase, and whatever else puts HEAD on another commit.
    Switch,
}

impl MoveKind {
    /// From a reflog message, such as `commit: subject` or `checkout: moving from a to b`.
    fn parse(message: &str) -> Self {
        let (verb, rest) = message.split_once(": ").unwrap_or((message, ""));
        let program = verb.split(' ').next().unwrap_or_default();
        let phase = verb.rsplit_once(" (").and_then(|(_, phase)| phase.strip_suffix(')'));
        match (program, phase) {
            ("commit", Some("amend")) => Self::Amend,
            ("commit", Some("merge")) => Self::ManualMerge,
            ("commit", None | Some("initial")) => Self::Commit,
            ("revert", _) => Self::Revert,
            ("reset", _) => Self::Reset,
            _ if rest == "fast-forward" => Self::Merge,
            ("commit" | "cherry-pick" | "am", _) => Self::Replay,
            (_, Some("pick" | "reword" | "edit" | "squash" | "fixup" | "continue")) => Self::Replay,
            ("merge" | "pull", None) => Self::Merge,
            _ => Self::Switch,
        }
    }

    /// Whether it is a plain `git commit`, with or without `--amend`.
    pub fn is_commit(self) -> bool {
        matches!(self, Self::Commit | Self::Amend)
    }

    /// Whether it made a commit that may hold work done here.
    pub fn creates(self) -> bool {
        matches!(self, Self::Commit | Self::Amend | Self::Revert | Self::ManualMerge | Self::Replay)
    }

    /// Whether HEAD may lack commits that it had before.
    pub fn may_drop_commits(self) -> bool {
        matches!(self, Self::Reset | Self::Switch)
    }
}

#[derive(Clone, Debug)]
pub struct HeadMove {
    /// `None` before the first commit.
    pub from: Option<CommitId>,
    pub to: CommitId,
    /// In seconds since the epoch.
    pub time: i64,
    pub kind: MoveKind,
    id: EntryId,
}

/// A checksum of an entry, and how many equal ones came before it.
type EntryId = (u32, u32);

/// A moment in the log that can be found again after git has rewritten the log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReflogMark {
    /// In seconds since the epoch. It is used when all of the entries have expired.
    time: i64,
    entries: Vec<EntryId>,
}

impl ReflogMark {
    /// A mark by time alone, for a log that was not read at that time.
    pub fn at(time: Timestamp) -> Self {
        Self::after(&[], time.as_second())
    }

    fn after(moves: &[HeadMove], time: i64) -> Self {
        Self { time, entries: moves.iter().rev().take(MARK_LENGTH).map(|it| it.id).collect() }
    }
}

/// This work tree's log of HEAD, oldest first.
pub struct Reflog(Vec<HeadMove>);

impl Repo {
    /// Empty outside git, and where git keeps no log.
    pub fn reflog(&self) -> Reflog {
        let log = self.git().ok().and_then(|git| git.log_of("HEAD"));
        let (mut moves, mut repeats) = (Vec::new(), HashMap::new());
        for entry in log.iter().flat_map(|log| log.iter().rev()) {
            let (from, to) = (entry.id_old(), entry.id_new());
            if from == to || to.is_zero() {
                continue;
            }
            let message = String::from_utf8_lossy(entry.message_bytes().unwrap_or_default());
            let time = entry.committer().when().seconds();
            let checksum =
                crc32fast::hash(&[to.as_bytes(), &time.to_le_bytes(), message.as_bytes()].concat());
            let count = repeats.entry(checksum).and_modify(|count| *count += 1).or_insert(0);
            let (from, kind) = ((!from.is_zero()).then_some(from), MoveKind::parse(&message));
            moves.push(HeadMove { from, to, time, kind, id: (checksum, *count) });
        }
        Reflog(moves)
    }
}

impl Git {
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

impl Reflog {
    /// A mark at the end of the log.
    pub fn mark(&self, now: Timestamp) -> ReflogMark {
        ReflogMark::after(&self.0, now.as_second())
    }

    /// The last move, and a mark just before it.
    pub fn last(&self) -> Option<(&HeadMove, ReflogMark)> {
        let (last, earlier) = self.0.split_last()?;
        Some((last, ReflogMark::after(earlier, last.time)))
    }

    /// Where HEAD has been, newest first.
    pub fn visited(&self) -> impl Iterator<Item = CommitId> {
        self.0.iter().rev().flat_map(|step| [Some(step.to), step.from]).flatten()
    }

    /// The moves since a mark, oldest first.
    pub fn since(&self, mark: &ReflogMark) -> Vec<HeadMove> {
        match self.0.iter().rposition(|step| mark.entries.contains(&step.id)) {
            Some(at) => self.0[at + 1..].to_vec(),
            None => self.0.iter().filter(|step| step.time >= mark.time).cloned().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reflog_messages_are_classified() {
        for (message, kind) in [
            ("commit: Fix the parser (pick): again", MoveKind::Commit),
            ("commit: fast-forward", MoveKind::Commit),
            ("commit (initial): Begin", MoveKind::Commit),
            ("commit (amend): Begin", MoveKind::Amend),
            ("commit (merge): Merge branch 'a'", MoveKind::ManualMerge),
            ("commit (cherry-pick): Fix", MoveKind::Replay),
            ("revert: Revert \"Fix\"", MoveKind::Revert),
            ("cherry-pick: Fix", MoveKind::Replay),
            ("cherry-pick: fast-forward", MoveKind::Merge),
            ("rebase (start): checkout main", MoveKind::Switch),
            ("rebase (continue): Fix", MoveKind::Replay),
            ("rebase (abort): returning to refs/heads/a", MoveKind::Switch),
            ("pull --rebase origin a:b (pick): Fix", MoveKind::Replay),
            ("pull -q: Fast-forward", MoveKind::Merge),
            ("merge a: Merge made by the 'ort' strategy.", MoveKind::Merge),
            ("reset: moving to HEAD~1", MoveKind::Reset),
            ("checkout: moving from a to b", MoveKind::Switch),
            ("", MoveKind::Switch),
        ] {
            assert_eq!(MoveKind::parse(message), kind, "{message}");
        }
    }
}
