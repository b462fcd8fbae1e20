//! What the repository holds and held. The only user of git2.

mod ahead;
mod declarations;
mod diff;
pub mod ecosystems;
mod files;
mod git;
mod history;
mod ignores;
mod kinds;
mod layout;
mod lineage;
mod lookups;
mod mentions;
mod modes;
mod moves;
mod names;
mod objects;
mod path_index;
mod patterns;
mod reading;
mod reflog;
mod removals;
mod renames;
mod scan;
mod settings;
mod steps;
mod tree;
mod views;
pub mod words;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use once_cell::unsync::OnceCell;

pub use declarations::{declares, reads_setting};
pub use diff::FileDiff;
pub use files::{Change, Files, Known, Listing, MemoryFiles, Unknown, When};
pub use git::{CommitId, Git, VersionId};
pub use history::{History, Test};
pub use kinds::{DirKind, is_binary, is_foreign, is_generated, is_prose, is_sample, is_source};
pub use layout::Layout;
pub use lineage::Originals;
pub use mentions::uses;
pub use moves::{Fate, Moves};
pub use names::Names;
pub use path_index::PathIndex;
pub use patterns::{Patterns, expand_braces, glob_matches};
pub use reflog::{HeadMove, MoveKind, ReflogMark};
pub use removals::Removal;
pub use tree::Tree;

use crate::base::env::Env;
use crate::base::paths;
use crate::base::store::Disk;
use objects::{Committed, Mode};

/// A project's files, in the work tree or at one commit. Facts are computed on first use.
pub struct Repo {
    pub env: Env,
    pub layout: Layout,
    pub disk: Disk,
    /// The commit in view; `None` is the work tree.
    pinned: Option<CommitId>,
    git: OnceCell<Result<Git, String>>,
    head: OnceCell<Option<CommitId>>,
    committed: OnceCell<Committed>,
    staged: OnceCell<Option<Vec<String>>>,
    tree: OnceCell<Tree>,
    ignores: ignores::Ignores,
    past: history::HistoryData,
    scanned: scan::ScanResults,
    removals: std::cell::RefCell<removals::RemovalIndex>,
    /// Only for a view that was opened with `sparsely_at`.
    lookups: Option<lookups::Lookups>,
}

impl Repo {
    pub fn open(env: &Env, layout: Layout, disk: Disk) -> Self {
        Self {
            env: env.clone(),
            layout,
            disk,
            pinned: None,
            git: OnceCell::new(),
            head: OnceCell::new(),
            committed: OnceCell::new(),
            staged: OnceCell::new(),
            tree: OnceCell::new(),
            ignores: ignores::Ignores::default(),
            past: history::HistoryData::default(),
            scanned: scan::ScanResults::default(),
            removals: Default::default(),
            lookups: None,
        }
    }

    /// The same project as it was at a commit.
    pub fn at(&self, commit: CommitId) -> Self {
        Self { pinned: Some(commit), ..Self::open(&self.env, self.layout.clone(), Disk::default()) }
    }

    pub fn is_work_tree(&self) -> bool {
        self.pinned.is_none()
    }

    pub fn root(&self) -> &Path {
        &self.layout.root
    }

    /// `path` relative to the root, if it lies inside.
    pub fn relative(&self, path: &Path) -> Option<String> {
        paths::inside(self.root(), path)
    }

    /// How a path is shown: from the root, from the home directory, or in full.
    pub fn display(&self, path: &Path) -> String {
        let from_home = || Some(format!("~/{}", paths::inside(self.env.home.as_ref()?, path)?));
        self.relative(path).or_else(from_home).unwrap_or_else(|| path.display().to_string())
    }

    /// The inverse of [`Self::display`].
    pub fn located(&self, shown: &str) -> PathBuf {
        match shown.strip_prefix("~/").zip(self.env.home.as_ref()) {
            Some((rest, home)) => home.join(rest),
            None => self.absolute(shown),
        }
    }

    /// The repository, or why there is none to use and what to do about it.
    pub fn git(&self) -> Result<&Git> {
        let opened = self.git.get_or_init(|| Git::open(&self.env, &self.layout, &self.disk));
        opened.as_ref().map_err(|reason| anyhow!("{reason}"))
    }

    /// The commit that history starts from.
    pub fn head(&self) -> Option<CommitId> {
        self.pinned.or_else(|| *self.head.get_or_init(|| self.git().ok()?.head()))
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::read(self))
    }

    fn committed(&self) -> &Committed {
        let read = || Some(Committed::read(self.git().ok()?, self.head()?));
        self.committed.get_or_init(|| read().unwrap_or_default())
    }

    /// Whether the head commit has a file or directory at `path`.
    pub fn is_committed(&self, path: &str) -> bool {
        self.committed().get(path).is_some()
    }

    /// The commit of the submodule that holds `path`, if one does.
    pub fn submodule_commit(&self, path: &str) -> Option<CommitId> {
        let (dir, node) = paths::parents(path).find_map(|dir| {
            let node = self.committed().get(dir).filter(|node| node.mode == Mode::Submodule)?;
            Some((dir, node))
        })?;
        if !self.is_work_tree() {
            return Some(node.id);
        }
        self.git().ok()?.repository.find_submodule(dir).ok()?.workdir_id()
    }

    /// Whether the index has a file at or below `path`, so that the next commit will. For a sparse
    /// or a split index, which libgit2 cannot read, the head commit stands in.
    pub fn is_tracked(&self, path: &str) -> bool {
        let read =
            || if self.is_work_tree() { self.git().ok()?.staged_paths(&self.disk) } else { None };
        let Some(staged) = self.staged.get_or_init(read) else { return self.is_committed(path) };
        let first_from = |start: &str| staged.get(staged.partition_point(|it| it.as_str() < start));
        if first_from(path).is_some_and(|found| found == path) {
            return true;
        }
        let dir = paths::child(path, "");
        first_from(&dir).is_some_and(|found| found.starts_with(&dir))
    }

    /// Whether git's ignore rules cover `path` or a directory above it, present or not.
    pub fn is_ignored(&self, path: &str, is_dir: bool) -> bool {
        self.ignores.covers(self, path, is_dir)
    }

    /// Whether a file stays on this machine: git ignores it, or it is the local file outside git.
    pub fn keeps_private(&self, file: &Path) -> bool {
        let is_local = self.layout.git_dir.is_none() && file.ends_with("CLAUDE.local.md");
        is_local
            || self
                .relative(file)
                .is_some_and(|path| self.is_ignored(&path, false) && !self.is_tracked(&path))
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        if path.is_empty() { self.root().to_owned() } else { self.root().join(path) }
    }
}
