//! Finds the imports that a move can take along. An `@path` in a rule would still load at
//! launch, so a moved import is always rewritten.

use std::rc::Rc;

use anyhow::{Result, anyhow};

use crate::base::finding::apply_edits;
use crate::base::paths;
use crate::base::text::Span;
use crate::markdown::frontmatter;
use crate::markdown::imports::{self, FORGIVEN_PUNCTUATION};
use crate::project::cost::Weight;
use crate::project::{OpenFile, Project, Source, is_instruction_name};
use crate::repo::History;
use crate::review::leads;

pub struct ProjectImport {
    /// With its `@`.
    pub span: Span,
    pub source: Rc<Source>,
    /// The bytes that it loads, with those of its own imports.
    pub size: usize,
    /// Nothing else is on its line.
    pub is_alone: bool,
    is_in_code: bool,
}

/// The imports in `file` that load a file of the project.
pub fn find(project: &Project, file: &OpenFile) -> Vec<ProjectImport> {
    let Some(own) = project.loader.source(&file.change.path) else { return Vec::new() };
    let import = |found: imports::Import| {
        let path = project.loader.resolve_import(&own, &found.path)?;
        let source =
            project.loader.source(&path).filter(|it| it.path.starts_with(project.repo().root()))?;
        let written = file.doc.slice(&found.span).trim_end_matches(FORGIVEN_PUNCTUATION);
        let span = found.span.start - 1..found.span.start + written.len();
        let line = file.doc.line(span.start).trim().trim_start_matches(['-', '*', '+', ' ']);
        let loaded = project.loader.with_imports(&path);
        Some(ProjectImport {
            size: loaded.iter().map(|it| Weight::of_file(it).bytes).sum(),
            is_alone: line == file.doc.slice(&span),
            is_in_code: found.is_accidental,
            span,
            source,
        })
    };
    imports::find(&file.doc).into_iter().filter_map(import).collect()
}

impl ProjectImport {
    /// The text that replaces it once it no longer loads.
    pub fn as_reference(&self, file: &OpenFile) -> String {
        let path = &file.doc.slice(&self.span)[1..];
        match (self.is_in_code, self.is_alone) {
            (true, _) => path.to_owned(),
            (false, true) => format!("Read `{path}`."),
            (false, false) => format!("`{path}`"),
        }
    }

    /// Whether the imported file can be merged into another and deleted: nothing else refers to it.
    pub fn can_be_merged(&self, project: &Project, file: &OpenFile) -> Result<bool> {
        let (source, repo) = (&self.source, project.repo());
        let name = paths::name(&source.name);
        let is_plain = source.is_markdown()
            && source.is_utf8
            && !is_instruction_name(name)
            && !paths::stem(name).eq_ignore_ascii_case("readme")
            && frontmatter::split(source.doc.text()).is_none()
            && project.loader.with_imports(&source.path).len() == 1;
        if !self.is_alone || !is_plain || file.doc.text().matches(name).count() > 1 {
            return Ok(false);
        }
        let documents = repo.tree().files_below("").filter(|path| paths::is_markdown(path));
        let mut others = documents.filter_map(|path| project.loader.source(&repo.absolute(path)));
        if others.any(|it| {
            it.path != file.change.path && it.path != source.path && it.doc.text().contains(name)
        }) {
            return Ok(false);
        }
        let in_code =
            leads::holders(&History::new(repo), &[name], "").map_err(|why| anyhow!("{why}"))?;
        Ok(in_code.is_empty())
    }
}

/// The text of a file, with its links made to work from another directory.
pub fn relinked(file: &OpenFile, dir: &str) -> String {
    let new_path = |path: &str, _: &str| (!path.is_empty()).then(|| file.link_from(dir, path));
    let edits = file.doc.link_edits(&(0..file.doc.text().len()), new_path);
    apply_edits(file.doc.text(), edits).trim_start_matches('\u{feff}').to_owned()
}
