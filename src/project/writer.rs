//! The one way to write to a project.
//!
//! A `Writer` holds the project's lock. Read what you mean to change through [`Writer::project`],
//! plan [`Changes`], and hand them to [`Writer::apply`].

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::lanes::SPOOL_DIR;
use super::{ARCHIVE_DIR, Project, bounds, visibility};
use crate::base::env::Env;
use crate::base::store::{
    Changes, Disk, FileChange, Lock, PAYLOAD_LIMIT, clear_temporary_files, read_bounded,
    write_atomic, write_with_mode_of,
};
use crate::repo::{Layout, Repo};

pub struct Writer {
    env: Env,
    layout: Layout,
    may_change_visibility: bool,
    /// The directories that are known to hold no leftover temporary file.
    cleared: RefCell<HashSet<PathBuf>>,
    _lock: Lock,
}

impl Writer {
    /// Waits until no other process writes to the project. For commands.
    pub fn wait(env: &Env, layout: &Layout) -> Self {
        let writer = Self::holding(Lock::wait(&layout.root), env, layout);
        for dir in ["", ".claude", SPOOL_DIR, ARCHIVE_DIR] {
            if let Ok(real) = bounds::resolve(&layout.root, &layout.root.join(dir)) {
                writer.clear(&real);
            }
        }
        writer
    }

    /// `None` while another process writes to the project. For hooks, which never wait.
    pub fn attempt(env: &Env, layout: &Layout) -> Option<Self> {
        Some(Self::holding(Lock::attempt(&layout.root)?, env, layout))
    }

    fn holding(lock: Lock, env: &Env, layout: &Layout) -> Self {
        Self {
            env: env.clone(),
            layout: layout.clone(),
            may_change_visibility: false,
            cleared: RefCell::default(),
            _lock: lock,
        }
    }

    /// Lets text go from shared files to private ones and back. Only the user can ask for that.
    pub fn allow_visibility_change(&mut self) {
        self.may_change_visibility = true;
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The project as it is now, read under the lock.
    pub fn project(&self) -> Project {
        Project::on(self.repo())
    }

    /// Opened anew each time, since an earlier step may have changed what git ignores.
    fn repo(&self) -> Repo {
        Repo::open(&self.env, self.layout.clone(), Disk::default())
    }

    /// Fails if [`Self::apply`] would refuse the changes.
    pub fn validate(&self, changes: &Changes) -> Result<()> {
        let repo = self.repo();
        for change in changes.effective() {
            self.target(change)?;
            if change.before.is_none() {
                ensure_checked_out(&repo, &change.path)?;
            }
        }
        // The last file is one that loses text.
        if let [others @ .., source] = &changes.0[..]
            && !self.may_change_visibility
            && !changes.is_empty()
        {
            for other in others {
                visibility::ensure_same(&repo, &source.path, &other.path)?;
            }
        }
        Ok(())
    }

    /// Makes the changes in order. Whatever would be refused is refused before the first write.
    pub fn apply(&self, changes: &Changes) -> Result<()> {
        self.validate(changes)?;
        for change in changes.effective() {
            // An editor takes no lock, so look again just before each write.
            let target = self.target(change)?;
            self.clear_beside(&target);
            let written = match &change.after {
                Some(text) => {
                    let mode_of = change.mode_of.as_ref().unwrap_or(&target);
                    write_with_mode_of(&target, text.as_bytes(), true, mode_of)
                }
                None => fs::remove_file(&target),
            };
            written.with_context(|| format!("cannot write {}", change.path.display()))?;
        }
        Ok(())
    }

    /// The file to replace or remove, if it is inside the project and as it was read.
    fn target(&self, change: &FileChange) -> Result<PathBuf> {
        let real = bounds::resolve(&self.layout.root, &change.path)?;
        ensure!(
            FileChange::open(&real)?.before == change.before,
            "{} changed while it was being edited; run the command again",
            change.path.display()
        );
        bounds::ensure_replaceable(&real)?;
        match change.after {
            Some(_) => Ok(real),
            None => bounds::resolve_parent(&self.layout.root, &change.path),
        }
    }

    /// Writes a file whose whole content is ours, such as a page or an index. A link at `path` is
    /// replaced, not followed. `durable` also survives a power cut.
    pub fn overwrite(&self, path: &Path, bytes: &[u8], durable: bool) -> Result<()> {
        let target = bounds::resolve_parent(&self.layout.root, path)?;
        self.clear_beside(&target);
        if read_bounded(&target, PAYLOAD_LIMIT).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        bounds::ensure_replaceable(&target)?;
        write_atomic(&target, bytes, durable)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Removes such a file, if it is there.
    pub fn discard(&self, path: &Path) -> Result<()> {
        match fs::remove_file(bounds::resolve_parent(&self.layout.root, path)?) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.with_context(|| format!("cannot remove {}", path.display())),
        }
    }

    /// Removes the directories that a removed file leaves empty.
    pub fn remove_empty_dirs(&self, file: &Path) {
        let root = &self.layout.root;
        let mut dirs =
            file.ancestors().skip(1).take_while(|dir| dir.starts_with(root) && dir != root);
        // Only an empty directory can be removed, so stop at the first failure.
        dirs.all(|dir| fs::remove_dir(dir).is_ok());
    }

    /// Adds to a record that stays out of git. One append is whole by itself, so this is the one
    /// write that needs no lock, and many hooks can make it at once.
    pub fn append_to_record(layout: &Layout, path: &Path, bytes: &[u8]) -> Result<()> {
        let target = bounds::resolve_parent(&layout.root, path)?;
        let is_odd = target.symlink_metadata().is_ok_and(|file| !file.is_file());
        ensure!(!is_odd, "{} is not a regular file", path.display());
        bounds::ensure_replaceable(&target)?;
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        if let Ok(mut rules) = fs::File::create_new(target.with_file_name(".gitignore")) {
            let name = target.file_name().unwrap_or_default().display();
            rules.write_all(format!("/{name}\n/.gitignore\n").as_bytes())?;
        }
        Ok(fs::File::options().create(true).append(true).open(&target)?.write_all(bytes)?)
    }

    fn clear_beside(&self, file: &Path) {
        self.clear(file.parent().unwrap_or(file));
    }

    fn clear(&self, dir: &Path) {
        if self.cleared.borrow_mut().insert(dir.to_owned()) {
            clear_temporary_files(dir);
        }
    }
}

/// In a sparse checkout, a new file could take the place of one that only git has.
fn ensure_checked_out(repo: &Repo, path: &Path) -> Result<()> {
    let name = repo.display(path);
    ensure!(
        !(repo.is_tracked(&name) && repo.tree().is_sparse),
        "git has {name}, but this sparse checkout does not, so nothing was changed; add it with `git sparse-checkout add`"
    );
    Ok(())
}
