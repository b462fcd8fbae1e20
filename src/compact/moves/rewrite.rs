//! Turns a plan into changes to files.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use super::destination;
use super::imports;
use super::plan::MovePlan;
use super::split::{ImportAction, Split};
use crate::base::paths;
use crate::base::store::Changes;
use crate::base::text::quote;
use crate::markdown::Document;
use crate::project::cost::Weight;
use crate::project::{OpenFile, Project};

/// The bytes of the file itself that would still load after the moves.
pub fn remaining_size(project: &Project, file: &OpenFile, plan: &MovePlan) -> Result<usize> {
    let remains = Split::new(project, file, plan)?.remains(&anchors_in_use(project, file));
    Ok(Weight::of(&Document::parse(remains).visible_text()).bytes)
}

/// Files that lose text come last, so that an interruption can duplicate text but not lose it.
pub fn changes(project: &Project, file: &OpenFile, plan: &MovePlan) -> Result<Changes> {
    let (split, mut changes) = (Split::new(project, file, plan)?, Changes::default());
    let (mut seen, mut removals) = (HashSet::from([file.change.path.clone()]), Vec::new());
    for (index, one) in plan.moves.iter().enumerate() {
        let path = project.repo().absolute(&one.to);
        let real = project.repo().real_path(&path).unwrap_or(path);
        ensure!(
            seen.insert(real.clone()),
            "{} is the file itself, or the end of two moves; name all its blocks in one",
            quote(&one.to)
        );
        let mut parts = Vec::new();
        let moved_imports = split.imports_of(index);
        for leaving in moved_imports.iter().filter(|it| it.action == ImportAction::Merged) {
            let imported = OpenFile::at(project, &leaving.import.source.path)?;
            ensure!(
                seen.insert(imported.change.path.clone()),
                "{} both gains text and is moved",
                quote(&imported.name)
            );
            let text = imports::relinked(&imported, paths::parent(&one.to)).replace("\r\n", "\n");
            parts.push(format!("{}\n", text.trim_end()));
            removals.push(imported.change.to_nothing());
        }
        // The imported text comes first, or it would fall under the moved text's last heading.
        parts.push(split.moved(index).replace("\r\n", "\n"));
        parts.retain(|part| !part.trim().is_empty());
        if parts.is_empty() {
            continue;
        }
        let (target, text) = (OpenFile::at(project, &real)?, parts.join("\n"));
        destination::validate(project, file, one, &target, &text)?;
        changes.push(match &target.change.before {
            None => {
                target.change.to(split.with_file_newlines(&(destination::frontmatter(one) + &text)))
            }
            // An interrupted run has already written it.
            Some(old) if old.replace("\r\n", "\n").ends_with(&text) => target.change,
            Some(_) => {
                ensure_own_heading(&target, &text)?;
                target.extended(&text).change
            }
        });
    }
    changes.push(file.change.clone().to(split.remains(&anchors_in_use(project, file))));
    changes.0.extend(removals);
    Ok(changes)
}

/// Refuses text that, appended to `target`, would come under that file's last section.
fn ensure_own_heading(target: &OpenFile, text: &str) -> Result<()> {
    let added = Document::parse(text);
    let opening = added.outline.headings.first().filter(|it| it.span.start == 0);
    let level = opening.map_or(u8::MAX, |it| it.level);
    let title = target.doc.title().map(|it| &it.span);
    let mut open = target.doc.outline.headings_over(target.doc.text().len());
    if let Some(heading) = open.find(|it| it.level < level && Some(&it.span) != title) {
        let (name, heading) = (quote(&target.name), quote(&heading.title));
        bail!("in {name} the text would come under {heading}; choose a new file");
    }
    Ok(())
}

/// The anchors of this file that the project's other documents link to.
fn anchors_in_use(project: &Project, file: &OpenFile) -> BTreeSet<String> {
    let (repo, mut found) = (project.repo(), BTreeSet::new());
    let documents = repo.tree().files_below("").filter(|path| paths::is_markdown(path));
    let sources = documents.filter_map(|path| project.loader.source(&repo.absolute(path)));
    for other in sources.filter(|it| it.path != file.change.path && it.doc.text().contains(".md#"))
    {
        let links = other.doc.outline.links.iter().map(|link| other.doc.slice(&link.target));
        for (target, anchor) in links.filter_map(|link| link.split_once('#')) {
            let target =
                paths::join(other.dir(), target).and_then(|it| repo.real_path(&repo.absolute(&it)));
            let is_plain = anchor.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
            if is_plain && target.as_ref() == Some(&file.change.path) {
                found.insert(anchor.to_owned());
            }
        }
    }
    found
}
