//! Turns the findings' certain fixes into changes to files.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::client::Project;
use crate::finding::{Action, Edit, Finding, apply_edits};
use crate::store::{Change, Changes};

/// A file that is renamed is written under its new name before the old one goes.
pub fn plan(project: &Project, findings: &[Finding]) -> Result<Changes> {
    let mut by_file: BTreeMap<&str, (Vec<Edit>, Option<&str>)> = BTreeMap::new();
    for (finding, fix) in findings
        .iter()
        .filter(|finding| !finding.is_hint)
        .filter_map(|finding| Some((finding, finding.fix.as_ref()?)))
    {
        let (edits, new_name) = by_file.entry(&finding.file).or_default();
        match &fix.action {
            Action::Edit(edit) => edits.push(edit.clone()),
            Action::RenameFile => *new_name = Some(&fix.replacement),
        }
    }
    let (repo, mut changes) = (project.repo(), Changes::default());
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
            Some(target) if target.before.is_none() => {
                changes.push(target.to(text));
                changes.push(file.to_nothing());
            }
            _ => changes.push(file.to(text)),
        }
    }
    Ok(changes)
}
