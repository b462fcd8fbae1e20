//! Verifies that a compaction has lost nothing.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::compaction::Compaction;
use super::trace::{self, Status};
use super::units::TextUnit;
use crate::base::finding::{Action, Edit, apply_edits};
use crate::base::store::FileChange;
use crate::check::{self, Request};
use crate::markdown::Document;
use crate::project::Project;

/// The result for one file.
pub struct Verification {
    pub file: String,
    /// What the file was compared with, to follow "since".
    pub since: String,
    pub units: Vec<(TextUnit, Status)>,
    pub is_lossless: bool,
    /// In bytes, before and after.
    pub sizes: [usize; 2],
}

fn compare(project: &Project, now: &FileChange, before: &str, since: &str) -> Verification {
    let (before, after) = (Document::parse(before), Document::parse(now.text()));
    let file = project.repo().display(&now.path);
    let mut units = trace::locate(project, &file, &before, &after);
    let is_lossless =
        |units: &[(TextUnit, Status)]| units.iter().all(|(_, status)| status.is_preserved());
    if !is_lossless(&units) {
        let corrected = corrected(project, &now.path, before.text());
        if corrected != before.text() {
            let corrected = trace::locate(project, &file, &Document::parse(corrected), &after);
            trace::allow_corrections(&mut units, &corrected);
        }
    }
    Verification {
        file,
        since: since.to_owned(),
        is_lossless: is_lossless(&units),
        units,
        sizes: [before.size(), after.size()],
    }
}

/// A file's old text, with every edit that `check` offers for it today, including a review's.
fn corrected(project: &Project, path: &Path, text: &str) -> String {
    let mut old = Project::open(project.env(), project.repo().root());
    old.set_unsaved(path, text.into());
    let name = project.repo().display(path);
    let report = check::run(&old, &Request { within: &name, hints: true, ..Request::default() });
    let mut edits = Vec::new();
    for finding in report.findings.into_iter().filter(|finding| finding.file == name) {
        match finding.fix.or(finding.suggestion).map(|fix| fix.action) {
            Some(Action::Edit(edit)) => edits.push(edit),
            Some(Action::Delete(spans)) => edits.extend(spans.into_iter().map(Edit::delete)),
            Some(Action::RenameFile) | None => {}
        }
    }
    apply_edits(text, edits)
}

/// Verifies the compaction's files, and records their present text as its result. If no compaction
/// has begun, compares with the last commit.
pub fn run(project: &Project, only: Option<&Path>) -> Result<Vec<Verification>> {
    let repo = project.repo();
    let is_wanted = |file: &FileChange| only.is_none_or(|it| it == file.path);
    let is_meant =
        |last: &Compaction| last.is_on_this_branch(project) && last.sources().any(is_wanted);
    if let Some(mut compaction) = Compaction::last(project).filter(is_meant) {
        let (mut all, mut results) = (Vec::new(), Vec::new());
        for start in compaction.sources().filter(|file| is_wanted(file)) {
            let now = FileChange::open(&start.path)?;
            let before = start.before.as_deref().unwrap_or("");
            all.push(compare(project, &now, before, "the compaction began"));
            results.push(now);
        }
        let is_lossless =
            all.len() == compaction.sources().count() && all.iter().all(|it| it.is_lossless);
        compaction.record_result(&results, is_lossless);
        compaction.save(project);
        return Ok(all);
    }
    let path = only.map(Path::to_owned).or_else(|| Some(project.main_file()?.path.clone()));
    let path = path.context("there is no instruction file here; `evolve-md init` adds one")?;
    let committed =
        repo.head().and_then(|head| repo.git().ok()?.text_at(head, &repo.display(&path)));
    let text = committed.context("no compaction has begun here; `evolve-md compact` begins one")?;
    let mut all = vec![compare(project, &FileChange::open(&path)?, &text, "the last commit")];
    if only.is_none() {
        let others =
            since(project, "HEAD", None)?.into_iter().filter(|it| it.file != repo.display(&path));
        all.extend(others.map(|it| Verification { since: "the last commit".to_owned(), ..it }));
    }
    Ok(all)
}

/// Verifies each instruction file that has changed since a revision. Needs no saved state.
pub fn since(project: &Project, revision: &str, only: Option<&Path>) -> Result<Vec<Verification>> {
    let git = project.repo().git().context("--since needs git")?;
    let commit = git.resolve(revision)?;
    let paths = match only {
        Some(path) => vec![path.to_owned()],
        None => {
            project.at(commit).instructions().iter().map(|file| file.source.path.clone()).collect()
        }
    };
    let mut all = Vec::new();
    for path in paths {
        let (name, now) = (project.repo().display(&path), FileChange::open(&path)?);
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
