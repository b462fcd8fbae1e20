//! The one way to write a file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Disk, PAYLOAD_LIMIT, Text};

/// One file's content before and after; `None` is no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// The file that this one is renamed from.
    #[serde(skip)]
    pub mode_of: Option<PathBuf>,
}

impl Change {
    /// Reads a file for editing. The change is a no-op until `after` is set.
    pub fn open(path: &Path) -> Result<Self> {
        let text = Disk::default().read_if_present(path, PAYLOAD_LIMIT)?.map(Text::from);
        if text.as_ref().is_some_and(|text| !text.is_utf8) {
            bail!("{} is not UTF-8, so it was left alone; save it as UTF-8", path.display());
        }
        let before = text.map(|text| text.content);
        Ok(Self { path: path.to_owned(), after: before.clone(), before, mode_of: None })
    }

    pub fn text(&self) -> &str {
        self.after.as_deref().unwrap_or_default()
    }

    pub fn to(self, after: String) -> Self {
        Self { after: Some(after), ..self }
    }

    pub fn to_nothing(self) -> Self {
        Self { after: None, ..self }
    }

    /// Adds whole lines at the end, in the file's own line ending.
    pub fn append(self, lines: &str) -> Self {
        let old = self.text();
        let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { newline };
        let after = format!("{old}{gap}{}", lines.replace("\r\n", "\n").replace('\n', newline));
        self.to(after)
    }

    /// The file to write, behind any links, if it is inside `boundary` and as it was read.
    fn target(&self, boundary: &Path) -> Result<PathBuf> {
        let shown = self.path.display();
        let existing = self.path.ancestors().find(|path| path.symlink_metadata().is_ok());
        let existing = existing.context("no part of the path exists")?;
        let mut real = dunce::canonicalize(existing).with_context(|| {
            format!("{} is a link to nothing; mend it first", existing.display())
        })?;
        real.extend(self.path.strip_prefix(existing)?);
        let in_git_dir =
            real.strip_prefix(boundary).map(|rest| rest.iter().any(|part| part == ".git"));
        ensure!(in_git_dir == Ok(false), "{shown} leads outside the project, so it was left alone");
        let now = Self::open(&real)?.before;
        ensure!(
            now == self.before,
            "{shown} changed while it was being edited; run the command again"
        );
        let is_read_only = real.metadata().is_ok_and(|file| file.permissions().readonly());
        ensure!(!is_read_only, "{shown} is read-only; make it writable and run the command again");
        Ok(real)
    }

    fn write(&self, boundary: &Path) -> Result<()> {
        let target = self.target(boundary)?;
        match &self.after {
            Some(content) => {
                replace(&target, content.as_bytes(), true, self.mode_of.as_ref().unwrap_or(&target))
            }
            None => fs::remove_file(&self.path),
        }
        .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Changes in the order that keeps every text in some file: gains first, losses last.
#[derive(Clone, Debug, Default)]
pub struct Changes(pub Vec<Change>);

impl Changes {
    pub fn push(&mut self, change: Change) {
        if change.before != change.after {
            self.0.push(change);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses before the first write if any file is out of bounds or has changed.
    pub fn apply(&self, boundary: &Path) -> Result<()> {
        self.0.iter().try_for_each(|change| change.target(boundary).map(drop))?;
        self.0.iter().try_for_each(|change| change.write(boundary))
    }
}

impl FromIterator<Change> for Changes {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        Self(changes.into_iter().filter(|change| change.before != change.after).collect())
    }
}

/// Replaces `path` in one step and keeps its mode. `durable` also survives a power cut.
pub fn write_atomic(path: &Path, bytes: &[u8], durable: bool) -> io::Result<()> {
    replace(path, bytes, durable, path)
}

fn replace(path: &Path, bytes: &[u8], durable: bool, mode_of: &Path) -> io::Result<()> {
    let dir = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(dir)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".evolve-md-");
    // A new file gets the usual mode less the umask, not a temporary file's private one.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(dir)?;
    if let Some(old) = fs::symlink_metadata(mode_of).ok().filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    if durable {
        file.as_file().sync_all()?;
    }
    file.persist(path)?;
    if durable && cfg!(unix) {
        fs::File::open(dir)?.sync_all()?;
    }
    Ok(())
}
