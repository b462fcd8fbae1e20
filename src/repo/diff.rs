//! Which files a change alters, and their text before and after it.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, ensure};
use jiff::Timestamp;

use super::files::{Change, Known, Unknown, When};
use super::objects::{Mode, Node};
use super::{CommitId, Git, Repo};
use crate::base::paths;
use crate::base::store::{MIB, decode, last_modified, modified, read_text_file};
use crate::base::threads;

/// A larger file is data, and is compared as if it were empty.
const FILE_LIMIT: u64 = MIB;
/// Files whose metadata is worth another thread.
const FILES_PER_THREAD: usize = 200;

/// One file's part in a change. A binary file has empty text.
#[derive(Debug, Default)]
pub struct FileDiff {
    pub path: String,
    /// `None` if the change adds the file.
    pub old: Option<String>,
    /// `None` if the change deletes it.
    pub new: Option<String>,
    /// The directories above it that went with it.
    pub deleted_dirs: Vec<String>,
    /// The added file that has a deleted one's text, once that has been looked for.
    pub moved_to: Option<String>,
}

fn unreadable(error: git2::Error) -> Unknown {
    Unknown::Gap(format!("git cannot list the changes ({})", error.message()))
}

impl Repo {
    /// The commit that `--since` compares with: where the head commit and `revision` parted.
    /// `None` before the first commit, when everything is new.
    pub fn base_for(&self, revision: &str) -> anyhow::Result<Option<CommitId>> {
        let git = self.git().context("--since needs git")?;
        ensure!(
            !revision.contains(".."),
            "--since takes one revision, such as `main`, not a range"
        );
        if revision == "HEAD" && git.head().is_none() {
            return Ok(None);
        }
        Ok(Some(git.fork_point(git.resolve(revision)?)))
    }

    fn history_access(&self) -> Known<&Git> {
        self.git().map_err(|error| Unknown::Gap(error.to_string()))
    }

    /// The files that differ between two commits.
    pub fn committed_changes(&self, before: CommitId, after: CommitId) -> Known<BTreeSet<String>> {
        let mut found = BTreeSet::new();
        let mut visit = |path: &str, old: Option<Node>, new: Option<Node>| {
            if old.into_iter().chain(new).any(Node::is_file) {
                found.insert(path.to_owned());
            }
            true
        };
        let git = self.history_access()?;
        git.compare((Some(before), Some(after)), &mut visit).map_err(unreadable)?;
        Ok(found)
    }

    /// The files that may differ from the head commit, and new ones that git does not ignore.
    /// libgit2's own diff is not used: it opens pipes, cannot be stopped, and needs the index.
    pub fn uncommitted_changes(&self) -> Known<BTreeSet<String>> {
        let (tree, committed) = (self.tree(), self.committed());
        if let Some(gap) = tree.gap {
            return Err(Unknown::Gap(gap.to_owned()));
        }
        let unchanged = self.unchanged_by_index();
        let is_deleted = |(path, node): &(&str, Node)| node.is_file() && !tree.has(path);
        let deleted = committed.iter().filter(is_deleted).map(|(path, _)| path);
        let others = tree.files_below("").filter(|path| !unchanged.contains(*path));
        Ok(deleted.chain(others).map(str::to_owned).collect())
    }

    /// The files that the index has as the head commit does, with the size and time that they have
    /// on the disk. None, where the index is in a form that libgit2 cannot read.
    fn unchanged_by_index(&self) -> HashSet<String> {
        let Some(index) = self.git().ok().and_then(|git| git.repository.index().ok()) else {
            return HashSet::new();
        };
        let written = index.path().and_then(last_modified);
        let (root, committed, deadline) = (self.root(), self.committed(), &self.env.deadline);
        let unchanged = |entry: &git2::IndexEntry| {
            let path = decode(&entry.path).into_owned();
            if deadline.passed() {
                return None;
            }
            let file = root.join(&path).symlink_metadata().ok()?;
            let (seconds, nanoseconds) = (entry.mtime.seconds(), entry.mtime.nanoseconds());
            let staged = Timestamp::new(seconds.into(), nanoseconds.try_into().ok()?).ok()?;
            let is_same = committed.get(&path)?.id == entry.id
                && file.len() == u64::from(entry.file_size)
                && modified(&file) == Some(staged)
                // A file written in the same tick as the index could have changed unnoticed.
                && Some(staged) < written;
            is_same.then_some(path)
        };
        let entries: Vec<_> = index.iter().collect();
        threads::map(&entries, FILES_PER_THREAD, unchanged).into_iter().flatten().collect()
    }

    /// The names in a directory of a commit.
    pub fn names_at(&self, commit: CommitId, dir: &str) -> Known<Vec<String>> {
        let git = self.history_access()?;
        let node = git.node_at(commit, dir).map_err(unreadable)?;
        let Some(node) = node.filter(|node| node.mode == Mode::Dir) else { return Ok(Vec::new()) };
        Ok(git.entries_of(node.id).map_err(unreadable)?.into_iter().map(|(name, _)| name).collect())
    }

    /// `None` if the file's text is the same on both sides.
    pub fn file_diff(&self, change: Change, path: &str) -> Known<Option<FileDiff>> {
        let old = self.text_in(When::At(change.before), path)?;
        self.diff_from(old, change.after, path)
    }

    /// The same, where the earlier text is already known.
    pub fn diff_from(
        &self,
        old: Option<String>,
        after: When,
        path: &str,
    ) -> Known<Option<FileDiff>> {
        let new = self.text_in(after, path)?;
        if old == new {
            return Ok(None);
        }
        let mut deleted_dirs = Vec::new();
        for dir in paths::parents(path).filter(|_| new.is_none()) {
            let exists = match after {
                When::Now => self.absolute(dir).exists(),
                When::At(commit) => {
                    self.history_access()?.node_at(commit, dir).map_err(unreadable)?.is_some()
                }
            };
            if exists {
                break;
            }
            deleted_dirs.push(dir.to_owned());
        }
        Ok(Some(FileDiff { path: path.to_owned(), old, new, deleted_dirs, moved_to: None }))
    }

    /// `None` where there is no regular file.
    fn text_in(&self, when: When, path: &str) -> Known<Option<String>> {
        let bytes = match when {
            When::Now => {
                let file = self.absolute(path);
                if !file.symlink_metadata().is_ok_and(|it| it.is_file()) {
                    let is_sparse = self.git().is_ok_and(|git| git.settings.is_sparse);
                    return if is_sparse {
                        Err(Unknown::Unseen(path.to_owned()))
                    } else {
                        Ok(None)
                    };
                }
                read_text_file(&file, FILE_LIMIT).map_err(|error| {
                    Unknown::Unreadable(path.to_owned(), format!("cannot be read ({error})"))
                })?
            }
            When::At(commit) => {
                let git = self.history_access()?;
                let node = git.node_at(commit, path).map_err(unreadable)?;
                let Some(node) = node.filter(|node| node.is_file()) else { return Ok(None) };
                if !git.has(node.id) {
                    return Err(Unknown::Unseen(path.to_owned()));
                }
                git.blob(node.id).filter(|it| it.len() as u64 <= FILE_LIMIT && !it.contains(&0))
            }
        };
        Ok(Some(decode(&bytes.unwrap_or_default()).into_owned()))
    }
}
