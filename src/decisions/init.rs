//! Adopting the log.

use std::path::PathBuf;

use anyhow::Result;

use super::Book;
use crate::env::Agent;
use crate::project::Project;

pub(super) const RECENT_HEADING: &str = "### Decisions & Learnings (Recent — last 14 days)";

const GUIDE: &str = "## How this file evolves

Log a lesson only if it will change what a later session does, and the code does not show it:
`- YYYY-MM-DD — **topic-tag** — statement. Why: reason.` Aim for 200 characters. Strike a reversed
entry (`~~…~~`) rather than delete it. `evolve-md note` writes an entry for you.
";

/// The file with a log added; unchanged if it has one.
pub fn plan(project: &Project) -> Result<Book> {
    let book = Book::at(project, &file_that_loads(project))?;
    if book.doc.log().is_some() {
        return Ok(book);
    }
    let title = if book.doc.text().trim().is_empty() { "# Project instructions\n\n" } else { "" };
    let book = book.extended(&format!("{title}{GUIDE}\n{RECENT_HEADING}\n"));
    book.log()?;
    Ok(book)
}

fn file_that_loads(project: &Project) -> PathBuf {
    let (repo, env) = (project.repo(), project.env());
    let named = env.instructions_file.as_ref().map(|name| repo.layout.start.join(name));
    // A new CLAUDE.md would switch off an AGENTS.md, so one that exists comes first.
    let existing = || {
        ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"]
            .into_iter()
            .find(|name| repo.absolute(name).exists())
    };
    let new = if env.agent == Agent::Codex { "AGENTS.md" } else { "CLAUDE.md" };
    named
        .or(project.main_file().map(|main| main.path.clone()))
        .unwrap_or_else(|| repo.absolute(existing().unwrap_or(new)))
}
