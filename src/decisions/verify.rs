//! Whether a compaction has lost anything.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::account::{self, Unit};
use super::compaction::Compaction;
use crate::document::Document;
use crate::project::Project;
use crate::store::Change;

pub struct Accounts {
    pub file: String,
    /// What the file was compared with, to follow "since".
    pub since: String,
    pub units: Vec<Unit>,
    pub is_whole: bool,
    /// In bytes, before and after.
    pub sizes: [usize; 2],
}

fn compare(project: &Project, now: &Change, before: &str, since: &str) -> Accounts {
    let (before, after) = (Document::parse(before), Document::parse(now.text()));
    let file = project.repo().display(&now.path);
    let units = account::settle(project, &file, &before, &after);
    let is_whole = units.iter().all(|unit| unit.fate.is_sound());
    Accounts {
        file,
        since: since.to_owned(),
        units,
        is_whole,
        sizes: [before.size(), after.size()],
    }
}

/// Accounts for the compaction's file, and counts it as it stands as the result. Where none has
/// begun, the last commit is the start.
pub fn run(project: &Project, only: Option<&Path>) -> Result<Accounts> {
    let repo = project.repo();
    let is_meant = |last: &Compaction| {
        last.is_on_this_branch(project) && only.is_none_or(|it| it == last.path())
    };
    if let Some(mut compaction) = Compaction::last(project).filter(is_meant) {
        let now = Change::open(compaction.path())?;
        let accounts = compare(project, &now, compaction.starting_text(), "the compaction began");
        compaction.conclude(now.text(), accounts.is_whole);
        compaction.save(project);
        return Ok(accounts);
    }
    let path = only.map(Path::to_owned).or_else(|| Some(project.main_file()?.path.clone()));
    let path = path.context("there is no instruction file here; `evolve-md init` adds one")?;
    let committed =
        repo.head().and_then(|head| repo.git().ok()?.text_at(head, &repo.display(&path)));
    let text = committed.context("no compaction has begun here; `evolve-md compact` begins one")?;
    Ok(compare(project, &Change::open(&path)?, &text, "the last commit"))
}

/// Accounts for each instruction file of a revision that has changed since. It needs no saved state.
pub fn since(project: &Project, revision: &str, only: Option<&Path>) -> Result<Vec<Accounts>> {
    let git = project.repo().git().context("--since needs git")?;
    let commit = git.resolve(revision)?;
    let paths = match only {
        Some(path) => vec![path.to_owned()],
        None => project.at(commit).files().iter().map(|file| file.source.path.clone()).collect(),
    };
    let mut all = Vec::new();
    for path in paths {
        let (name, now) = (project.repo().display(&path), Change::open(&path)?);
        let before = git.text_at(commit, &name);
        ensure!(
            before.is_some() || project.repo().keeps_private(&path),
            "cannot read {name} at {revision}"
        );
        let changed = before.filter(|text| text != now.text());
        all.extend(changed.map(|text| compare(project, &now, &text, revision)));
    }
    Ok(all)
}
