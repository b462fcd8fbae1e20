//! Whether a compaction has lost anything.

use anyhow::{Context, Result};

use super::account::{self, Fate, Unit};
use super::compaction::Compaction;
use crate::document::Document;
use crate::project::{OpenFile, Project};
use crate::store::Change;

pub struct Accounts {
    pub file: String,
    /// What the file was compared with, to follow "since".
    pub since: &'static str,
    pub units: Vec<Unit>,
    pub is_whole: bool,
}

/// Accounts for the log's file, and counts it as it stands as the compaction's result.
pub fn run(project: &Project) -> Result<Accounts> {
    let repo = project.repo();
    let mut compaction = Compaction::last(project).filter(|last| last.is_on_this_branch(project));
    let (path, before, since) = match &compaction {
        Some(last) => {
            (last.path().clone(), last.starting_text().to_owned(), "the compaction began")
        }
        None => {
            let file = OpenFile::with_log(project)?;
            let committed = repo.head().and_then(|head| repo.git().ok()?.text_at(head, &file.name));
            let text = committed
                .context("no compaction has begun here; `evolve-md compact` begins one")?;
            (file.change.path, text, "the last commit")
        }
    };
    let (name, after) = (repo.display(&path), Document::parse(Change::open(&path)?.text()));
    let units = account::settle(project, &name, &Document::parse(before), &after);
    let is_whole = units.iter().all(|unit| unit.fate != Fate::Lost);
    if let Some(compaction) = &mut compaction {
        compaction.conclude(after.text(), is_whole);
        compaction.save(project);
    }
    Ok(Accounts { file: name, since, units, is_whole })
}
