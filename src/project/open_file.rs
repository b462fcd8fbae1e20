//! A Markdown file, opened for editing.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::Project;
use crate::base::finding::{Edit, apply_edits};
use crate::base::paths;
use crate::base::store::{FileChange, INSTRUCTION_LIMIT};
use crate::markdown::{Document, Log, imports};

pub struct OpenFile {
    pub change: FileChange,
    /// The text as it will be, credentials and all.
    pub doc: Document,
    /// From the root.
    pub name: String,
    pub archive_dir: String,
}

impl OpenFile {
    /// The project's shared log.
    pub fn with_log(project: &Project) -> Result<Self> {
        let Some(file) = project.log_file() else {
            if let Some((name, _, error)) = project.loader.unreadable().first() {
                bail!("cannot read {name}: {error}");
            }
            // A file in another encoding hides its log.
            project.main_file().map(|main| FileChange::open(&main.path)).transpose()?;
            bail!("there is no Decisions & Learnings log here; `evolve-md init` adds one");
        };
        Ok(Self { archive_dir: project.archive_dir(&file), ..Self::at(project, &file.path)? })
    }

    /// Any file, which need not exist yet.
    pub fn at(project: &Project, path: &Path) -> Result<Self> {
        let (change, name) = (FileChange::open(path)?, project.repo().display(path));
        ensure!(
            change.text().len() as u64 <= INSTRUCTION_LIMIT,
            "{name} is larger than the limit of 4 MiB; split it"
        );
        let doc = Document::parse(change.text());
        if let Some(marker) = doc.conflicts().first() {
            bail!(
                "{name}:{} is an unresolved merge conflict, so nothing was changed; resolve it first",
                doc.line_number(marker.start)
            );
        }
        Ok(Self { change, doc, name, archive_dir: String::new() })
    }

    pub fn log(&self) -> Result<&Log> {
        self.doc.log().with_context(|| format!("{} has no Decisions & Learnings log outside a code block or comment; close any that is open", self.name))
    }

    pub fn dir(&self) -> &str {
        paths::parent(&self.name)
    }

    /// The path of a link in this file, as a file in `dir` has to write it.
    pub fn link_from(&self, dir: &str, path: &str) -> String {
        let own = if path.is_empty() { paths::name(&self.name) } else { path };
        let rebased = match paths::join(self.dir(), own) {
            Some(target) => {
                paths::relative(dir, &target) + if path.ends_with('/') { "/" } else { "" }
            }
            None => paths::child(&paths::relative(dir, self.dir()), path),
        };
        if rebased == "/" || rebased.is_empty() { "./".to_owned() } else { rebased }
    }

    /// Whether `@path` in this file may load something, here or on another machine.
    pub fn would_import(&self, project: &Project, path: &str) -> bool {
        let path = path.trim_end_matches(imports::FORGIVEN_PUNCTUATION);
        path.starts_with(['~', '/']) || project.repo().absolute(self.dir()).join(path).is_file()
    }

    pub fn edited(&self, edits: Vec<Edit>) -> Self {
        self.with(self.change.clone().to(apply_edits(self.doc.text(), edits)))
    }

    /// With a paragraph or section added at the end.
    pub fn extended(&self, lines: &str) -> Self {
        let text = self.doc.text().trim_start_matches('\u{feff}');
        let has_gap =
            text.is_empty() || text.lines().last().is_some_and(|last| last.trim().is_empty());
        self.with(
            self.change.clone().append(&format!("{}{lines}", if has_gap { "" } else { "\n" })),
        )
    }

    fn with(&self, change: FileChange) -> Self {
        Self {
            doc: Document::parse(change.text()),
            change,
            name: self.name.clone(),
            archive_dir: self.archive_dir.clone(),
        }
    }
}
