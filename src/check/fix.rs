//! Turns the findings' safe fixes into changes to files.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::base::env::Env;
use crate::base::finding::{Action, Edit, Finding, apply_edits};
use crate::base::store::{Changes, FileChange};
use crate::check::{Checked, Options};
use crate::project::{Project, Writer};
use crate::repo::Layout;

/// One fix can uncover another, as when a file that is renamed starts to load.
const ROUNDS: usize = 4;

/// What became of the fixes, for each file by its name.
#[derive(Default)]
pub struct Fixes {
    /// With the lines that it no longer has.
    pub written: BTreeMap<String, Vec<String>>,
    pub refused: BTreeMap<String, anyhow::Error>,
}

/// Applies the safe fixes, and checks what is left.
pub fn apply(env: &Env, options: &Options) -> Result<(Checked, Fixes)> {
    let writer = Writer::wait(env, &Layout::find(env, &options.start(env)));
    let (mut checked, mut fixes) = (Checked::run(env, options)?, Fixes::default());
    for _ in 0..ROUNDS {
        let mut has_written = false;
        for step in plan(&checked.project, &checked.report.findings)? {
            let name = checked.project.repo().display(&step.0[0].path);
            // One file that cannot be written does not hold up the others.
            if let Err(error) = writer.apply(&step) {
                fixes.refused.insert(name, error);
                continue;
            }
            has_written = true;
            fixes.refused.remove(&name);
            let dropped = step.dropped_lines().into_iter().map(str::to_owned);
            fixes.written.entry(name).or_default().extend(dropped);
        }
        if !has_written {
            break;
        }
        checked = Checked::run(env, options)?;
    }
    Ok((checked, fixes))
}

/// One step for each file. One that is renamed is written under its new name before the old one goes.
pub fn plan(project: &Project, findings: &[Finding]) -> Result<Vec<Changes>> {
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
    let (repo, mut steps) = (project.repo(), Vec::new());
    let (mut newly_private, mut new_names) = (BTreeSet::new(), BTreeSet::new());
    for (name, (edits, new_name)) in by_file {
        let file = FileChange::open(&repo.located(name))?;
        let is_as_checked = edits.is_empty()
            || project
                .loader
                .source(&file.path)
                .is_some_and(|source| source.was_read_from(file.text()));
        ensure!(is_as_checked, "{name} changed while it was being checked; run the command again");
        let text = apply_edits(file.text(), edits);
        match new_name.map(|new_name| FileChange::open(&repo.absolute(new_name))).transpose()? {
            // Two misnamed files can have the same new name.
            Some(target) if target.before.is_none() && new_names.insert(new_name) => {
                if repo.keeps_private(&file.path) && !repo.keeps_private(&target.path) {
                    newly_private.insert(format!("/{}\n", repo.display(&target.path)));
                }
                let renamed = FileChange { mode_of: Some(file.path.clone()), ..target.to(text) };
                steps.push(Changes(vec![renamed, file.to_nothing()]));
            }
            _ => steps.push(file.to(text).into()),
        }
    }
    // Ignore the new name first, if git ignored the old one.
    if !newly_private.is_empty() {
        let rules = FileChange::open(&repo.absolute(".gitignore"))?;
        steps.insert(0, rules.append(&String::from_iter(newly_private)).into());
    }
    steps.retain(|step| !step.is_empty());
    Ok(steps)
}
