//! Questions about commits, branches and the reflog.

use std::path::Path;

use anyhow::{Context, Result};
use git2::{Oid, Repository};
use jiff::{Timestamp, civil::Date, tz::Offset};

use super::layout::Layout;
use super::settings::GitConfig;
use crate::base::env::Env;
use crate::base::store::{Disk, INSTRUCTION_LIMIT};
use crate::base::threads;

pub type CommitId = Oid;
/// The id of a file's content.
pub type VersionId = Oid;

pub struct Git {
    pub(super) repository: Repository,
    pub(super) settings: GitConfig,
}

#[allow(unsafe_code)]
fn configure_libgit2() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: these set globals that no other thread may be using. Every repository is
    // opened after this function has returned, and `Once` runs it a single time.
    ONCE.call_once(|| unsafe {
        // Git checked each object's hash on arrival; checking again dominates a history walk.
        git2::opts::strict_hash_verification(false);
        // Each tree is read twice in a row, as one commit's and as the next one's parent's.
        let _ = git2::opts::set_cache_object_limit(git2::ObjectType::Tree, 1 << 18);
        let _ = git2::opts::set_cache_max_size(8 << 20);
        // Let libgit2 open a partial clone. Callers handle the missing objects.
        let _ = git2::opts::set_extensions(&["partialclone"]);
    });
}

impl Git {
    pub(super) fn open(env: &Env, layout: &Layout, disk: &Disk) -> Result<Self, String> {
        let (Some(own), Some(common)) = (&layout.git_dir, &layout.common_dir) else {
            return Err("not a git repository, so there is no history; run `git init`".to_owned());
        };
        disk.depend_on(&own.join("HEAD"));
        disk.depend_on(&own.join("config.worktree"));
        // Every change of a reference in a reftable rewrites this list.
        disk.depend_on(&own.join("reftable/tables.list"));
        for file in ["packed-refs", "reftable/tables.list", "shallow", "config", "objects/pack"] {
            disk.depend_on(&common.join(file));
        }
        configure_libgit2();
        let refusal = |error: git2::Error| match error.code() {
            git2::ErrorCode::Owner => format!(
                "another user owns this checkout, so git will not read its history; if you trust \
                 it, run `git config --global --add safe.directory {}`",
                shlex::try_quote(&layout.root.to_string_lossy()).unwrap_or_default()
            ),
            _ => format!("the repository cannot be opened ({}); run `git fsck`", error.message()),
        };
        GitConfig::depend_on_files(env, disk);
        let repository = Repository::open(&layout.root).map_err(refusal)?;
        let git = Self {
            settings: GitConfig::read(&repository, env, disk).map_err(refusal)?,
            repository,
        };
        if let Some(branch) = git.branch() {
            disk.depend_on(&common.join("refs/heads").join(branch));
        }
        Ok(git)
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<CommitId> {
        self.repository.refname_to_id("HEAD").ok()
    }

    /// `None` when HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        self.target_of("HEAD", "refs/heads/")
    }

    /// What `origin` calls its default, else `main`, else `master`.
    pub fn default_branch(&self) -> String {
        let exists =
            |name: &&str| self.repository.find_reference(&format!("refs/heads/{name}")).is_ok();
        let local = || ["main", "master"].into_iter().find(exists).map(str::to_owned);
        self.target_of("refs/remotes/origin/HEAD", "refs/remotes/origin/")
            .or_else(local)
            .or_else(|| self.branch())
            .unwrap_or_default()
    }

    /// Local and remote branches, without the remote's name.
    pub fn branches(&self) -> Vec<String> {
        let name = |reference: git2::Reference| {
            let full = String::from_utf8_lossy(reference.name_bytes());
            let remote = || Some(full.strip_prefix("refs/remotes/")?.split_once('/')?.1);
            full.strip_prefix("refs/heads/").or_else(remote).map(str::to_owned)
        };
        self.repository.references().into_iter().flatten().flatten().filter_map(name).collect()
    }

    pub fn message(&self, commit: CommitId) -> Option<String> {
        Some(
            String::from_utf8_lossy(self.repository.find_commit(commit).ok()?.message_bytes())
                .into_owned(),
        )
    }

    fn target_of(&self, name: &str, prefix: &str) -> Option<String> {
        let reference = self.repository.find_reference(name).ok()?;
        let target = String::from_utf8_lossy(reference.symbolic_target_bytes()?);
        target.strip_prefix(prefix).map(str::to_owned)
    }

    pub fn resolve(&self, revision: &str) -> Result<CommitId> {
        let commit =
            self.repository.revparse_single(revision).and_then(|object| object.peel_to_commit());
        commit.map(|commit| commit.id()).ok().with_context(|| {
            format!(
                "`{revision}` names no commit here; fetch it, or in CI check out the full history"
            )
        })
    }

    /// When a commit was made, in seconds.
    pub fn time(&self, commit: CommitId) -> Option<i64> {
        Some(self.repository.find_commit(commit).ok()?.time().seconds())
    }

    /// The day of a commit, where its committer was.
    pub fn date(&self, commit: CommitId) -> Option<Date> {
        let time = self.repository.find_commit(commit).ok()?.time();
        let offset = Offset::from_seconds(time.offset_minutes() * 60).ok()?;
        Some(offset.to_datetime(Timestamp::from_second(time.seconds()).ok()?).date())
    }

    /// How many commits `head` has, counting no further than `limit`.
    pub fn count_commits(&self, head: CommitId, limit: usize) -> usize {
        let (mut seen, mut pending) = (std::collections::HashSet::from([head]), vec![head]);
        while let Some(id) = pending.pop().filter(|_| seen.len() < limit) {
            if let Ok(commit) = self.repository.find_commit(id) {
                pending.extend(commit.parent_ids().filter(|parent| seen.insert(*parent)));
            }
        }
        seen.len()
    }

    /// The object at `path` in a commit.
    pub(super) fn object_at(&self, commit: CommitId, path: &str) -> Option<Oid> {
        let tree = self.repository.find_commit(commit).ok()?.tree().ok()?;
        Some(tree.get_path(Path::new(path)).ok()?.id())
    }

    /// `None` when the object is missing, as in a partial clone, or too large.
    pub(super) fn blob(&self, id: Oid) -> Option<Vec<u8>> {
        let odb = self.repository.odb().ok()?;
        let (size, kind) = odb.read_header(id).ok()?;
        let is_readable = size as u64 <= INSTRUCTION_LIMIT && kind == git2::ObjectType::Blob;
        is_readable.then(|| odb.read(id).ok().map(|object| object.data().to_vec()))?
    }

    pub(super) fn has(&self, id: Oid) -> bool {
        self.repository.odb().is_ok_and(|odb| odb.exists(id))
    }

    /// Where the head commit and `other` parted; `other` itself when that cannot be told.
    pub fn fork_point(&self, other: CommitId) -> CommitId {
        self.head().and_then(|head| self.repository.merge_base(head, other).ok()).unwrap_or(other)
    }

    /// The tracked files that differ from the head commit; `None` when the index is unreadable.
    pub(super) fn changed_paths(&self) -> Option<Vec<String>> {
        let tree = self.repository.find_commit(self.head()?).ok()?.tree().ok()?;
        let mut options = git2::DiffOptions::new();
        let diff = self
            .repository
            .diff_tree_to_workdir_with_index(Some(&tree), Some(options.ignore_submodules(true)))
            .ok()?;
        let paths = diff.deltas().filter_map(|delta| delta.old_file().path_bytes());
        Some(paths.map(|path| String::from_utf8_lossy(path).into_owned()).collect())
    }

    /// [`threads::run`], with a handle on the repository for each thread.
    pub(super) fn in_parallel<T: Send>(
        &self,
        jobs: usize,
        work: impl Fn(&Repository) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let path = self.repository.path();
        // A thread that cannot open the repository leaves the work to this one.
        let elsewhere = || Repository::open(path).map(|own| work(&own)).unwrap_or_default();
        threads::run_beside(jobs, || work(&self.repository), elsewhere)
    }

    pub fn text_at(&self, commit: CommitId, path: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.blob(self.object_at(commit, path)?)?).into_owned())
    }

    /// The paths in the index, in order; `None` if it is in a form that libgit2 cannot read.
    pub(super) fn staged_paths(&self, disk: &Disk) -> Option<Vec<String>> {
        disk.depend_on(&self.repository.path().join("index"));
        let index = self.repository.index().ok()?;
        let paths = index.iter().map(|entry| String::from_utf8_lossy(&entry.path).into_owned());
        let mut paths: Vec<String> = paths.collect();
        paths.sort_unstable();
        Some(paths)
    }
}
