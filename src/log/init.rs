//! Adds an empty log to the project's instruction file.

use std::path::PathBuf;

use anyhow::Result;

use crate::markdown::boilerplate::LOG_GUIDE;
use crate::project::{OpenFile, Project};

pub(super) const RECENT_HEADING: &str = "### Decisions & Learnings (Recent — last 14 days)";

/// The file with a log added; unchanged if it has one.
pub fn plan(project: &Project) -> Result<OpenFile> {
    with_log(OpenFile::at(project, &file_that_loads(project))?)
}

pub(super) fn with_log(file: OpenFile) -> Result<OpenFile> {
    if file.doc.log().is_some() {
        return Ok(file);
    }
    let title = if file.doc.text().trim().is_empty() { "# Project instructions\n\n" } else { "" };
    let file = file.extended(&format!("{title}{LOG_GUIDE}\n{RECENT_HEADING}\n"));
    file.log()?;
    Ok(file)
}

/// The file that should hold the log. It need not exist yet.
pub(super) fn file_that_loads(project: &Project) -> PathBuf {
    let (repo, env) = (project.repo(), project.env());
    let named = env.instructions_file.as_ref().map(|name| repo.layout.start.join(name));
    // A new CLAUDE.md would switch off an AGENTS.md, so one that exists comes first.
    let existing = || {
        ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"]
            .into_iter()
            .find(|name| repo.absolute(name).exists())
    };
    let new = project.agent().new_file;
    named
        .or(project.main_file().map(|main| main.path.clone()))
        .unwrap_or_else(|| repo.absolute(existing().unwrap_or(new)))
}
