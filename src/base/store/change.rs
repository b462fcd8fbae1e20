//! Edits that are planned but not yet written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{Disk, PAYLOAD_LIMIT, Text};

/// One file's content before and after; `None` is no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// The file that this one is renamed from.
    #[serde(skip)]
    pub mode_of: Option<PathBuf>,
}

impl FileChange {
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

    pub fn is_no_op(&self) -> bool {
        self.before == self.after
    }
}

/// A change to one file, or to several between which text moves.
///
/// The files that gain text come first, so a failure in between cannot lose any. A file that
/// already holds the text is listed too, though nothing is written to it.
#[derive(Clone, Debug, Default)]
pub struct Changes(pub Vec<FileChange>);

impl Changes {
    pub fn push(&mut self, change: FileChange) {
        self.0.push(change);
    }

    /// Those that change something.
    pub fn effective(&self) -> impl Iterator<Item = &FileChange> {
        self.0.iter().filter(|change| !change.is_no_op())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(FileChange::is_no_op)
    }

    /// The lines that none of these files has afterwards.
    pub fn dropped_lines(&self) -> Vec<&str> {
        let kept: HashSet<&str> = self.0.iter().flat_map(|change| change.text().lines()).collect();
        let old = self.0.iter().flat_map(|change| &change.before).flat_map(|text| text.lines());
        old.filter(|line| !line.trim().is_empty() && !kept.contains(line)).collect()
    }
}

impl From<FileChange> for Changes {
    fn from(change: FileChange) -> Self {
        Self(vec![change])
    }
}
