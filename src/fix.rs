//! Turns the findings' safe fixes into changes to files.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::checked::{Checked, Options};
use crate::env::Env;
use crate::finding::{Action, Edit, Finding, apply_edits};
use crate::project::Project;
use crate::store::{Change, Changes};

/// One fix can uncover another, as when a file that is renamed starts to load.
const ROUNDS: usize = 4;

/// Applies the safe fixes. Returns what is left, and the names of the files that were written.
pub fn apply(env: &Env, options: &Options) -> Result<(Checked, Vec<String>)> {
    let (mut checked, mut written) = (Checked::run(env, options)?, Vec::new());
    for _ in 0..ROUNDS {
        let changes = plan(&checked.project, &checked.report.findings)?;
        if changes.is_empty() {
            break;
        }
        let repo = checked.project.repo();
        changes.apply(repo.root())?;
        for change in changes.0.iter().filter(|change| change.after.is_some()) {
            let name = repo.display(&change.path);
            if !written.contains(&name) {
                written.push(name);
            }
        }
        checked = Checked::run(env, options)?;
    }
    Ok((checked, written))
}

/// A file that is renamed is written under its new name before the old one goes.
pub fn plan(project: &Project, findings: &[Finding]) -> Result<Changes> {
    let mut by_file: BTreeMap<&str, (Vec<Edit>, Option<&str>)> = BTreeMap::new();
    for finding in findings {
        let Some(fix) = &finding.fix else { continue };
        let (edits, new_name) = by_file.entry(&finding.file).or_default();
        match &fix.action {
            Action::Edit(edit) => edits.push(edit.clone()),
            Action::Delete(spans) => edits.extend(spans.iter().cloned().map(Edit::delete)),
            Action::RenameFile => *new_name = Some(&fix.replacement),
        }
    }
    let (repo, mut changes) = (project.repo(), Changes::default());
    let (mut newly_private, mut new_names) = (BTreeSet::new(), BTreeSet::new());
    for (name, (edits, new_name)) in by_file {
        let file = Change::open(&repo.located(name))?;
        let is_as_checked = edits.is_empty()
            || project
                .loader
                .source(&file.path)
                .is_some_and(|source| source.was_read_from(file.text()));
        ensure!(is_as_checked, "{name} changed while it was being checked; run the command again");
        let text = apply_edits(file.text(), edits);
        match new_name.map(|new_name| Change::open(&repo.absolute(new_name))).transpose()? {
            // Two files can be slips for one name.
            Some(target) if target.before.is_none() && new_names.insert(new_name) => {
                if repo.keeps_private(&file.path) && !repo.keeps_private(&target.path) {
                    newly_private.insert(format!("/{}\n", repo.display(&target.path)));
                }
                changes.push(Change { mode_of: Some(file.path.clone()), ..target.to(text) });
                changes.push(file.to_nothing());
            }
            _ => changes.push(file.to(text)),
        }
    }
    // What git ignored under its old name is ignored before it has the new one.
    if !newly_private.is_empty() {
        changes.0.insert(
            0,
            Change::open(&repo.absolute(".gitignore"))?.append(&String::from_iter(newly_private)),
        );
    }
    Ok(changes)
}
