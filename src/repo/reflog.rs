//! How HEAD has moved, which tells a session's own commits from what it only fetched.

use super::{CommitId, Layout};
use crate::store::{MIB, read_bounded};

#[derive(Debug)]
pub struct HeadMove {
    pub to: CommitId,
    /// The mark just before it.
    pub mark: u64,
    /// In seconds since the epoch.
    pub time: i64,
    /// Git's account: `commit: subject`, `checkout: moving from a to b`.
    action: String,
}

impl HeadMove {
    /// Whether it made a commit from the work tree.
    pub fn is_commit(&self) -> bool {
        self.action.starts_with("commit") && !self.action.starts_with("commit (merge)")
    }

    /// Whether it is another move's commit, made again by a rebase.
    pub fn replays(&self, other: &Self) -> bool {
        let (verb, subject) = self.action.split_once(": ").unwrap_or_default();
        verb.ends_with("(pick)")
            && other.action.split_once(": ").is_some_and(|(_, own)| own == subject)
    }
}

impl Layout {
    /// A mark in this work tree's reflog: its length in bytes.
    pub fn reflog_mark(&self) -> u64 {
        let file = self.git_dir.as_ref().and_then(|dir| dir.join("logs/HEAD").metadata().ok());
        file.map_or(0, |file| file.len())
    }

    /// Whether the work tree holds changes from elsewhere that wait to be committed.
    pub fn is_merging(&self) -> bool {
        let marks = ["MERGE_HEAD", "SQUASH_MSG", "CHERRY_PICK_HEAD"];
        self.git_dir.iter().any(|dir| marks.iter().any(|name| dir.join(name).exists()))
    }

    /// The moves since a mark, oldest first.
    pub fn moves_since(&self, mark: u64) -> Vec<HeadMove> {
        let read = |dir: &std::path::PathBuf| read_bounded(&dir.join("logs/HEAD"), 64 * MIB).ok();
        let log = self.git_dir.as_ref().and_then(read).unwrap_or_default();
        let parse = |raw: &[u8]| {
            let line = String::from_utf8_lossy(raw);
            let (facts, action) = line.split_once('\t').unwrap_or((&line, ""));
            let mut ids = facts.split(' ');
            let (from, to) = (ids.next()?, ids.next()?);
            let (mark, time) = (
                (raw.as_ptr() as usize - log.as_ptr() as usize) as u64,
                ids.nth_back(1)?.parse().ok()?,
            );
            (from != to).then_some(HeadMove {
                to: to.parse().ok()?,
                mark,
                time,
                action: action.to_owned(),
            })
        };
        log.get(mark as usize..)
            .unwrap_or_default()
            .split(|byte| *byte == b'\n')
            .filter_map(parse)
            .collect()
    }
}
