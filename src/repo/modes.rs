//! Whether a file has the execute bit.

use std::path::Path;

use super::{CommitId, Repo};

const EXECUTE_BITS: u32 = 0o111;

impl Repo {
    /// In the state in view. `None` where nothing records it.
    pub(super) fn is_executable(&self, path: &str) -> Option<bool> {
        if let Some(commit) = self.pinned {
            return self.was_executable(commit, path);
        }
        let on_disk = self.is_executable_on_disk(path);
        let Ok(git) = self.git() else { return on_disk };
        // Where git follows the disk's modes, the next commit will have the disk's.
        if on_disk == Some(false) || git.settings.follows_modes {
            return on_disk;
        }
        self.disk.depend_on(&git.repository.path().join("index"));
        let staged = git.repository.index().ok()?.get_path(Path::new(path), 0)?;
        Some(staged.mode & EXECUTE_BITS != 0)
    }

    pub(super) fn was_executable(&self, commit: CommitId, path: &str) -> Option<bool> {
        let tree = self.git().ok()?.repository.find_commit(commit).ok()?.tree().ok()?;
        Some(tree.get_path(Path::new(path)).ok()?.filemode() as u32 & EXECUTE_BITS != 0)
    }

    #[cfg(unix)]
    fn is_executable_on_disk(&self, path: &str) -> Option<bool> {
        use std::os::unix::fs::MetadataExt;
        Some(self.disk.metadata(&self.absolute(path))?.mode() & EXECUTE_BITS != 0)
    }

    #[cfg(not(unix))]
    fn is_executable_on_disk(&self, _path: &str) -> Option<bool> {
        None
    }
}
