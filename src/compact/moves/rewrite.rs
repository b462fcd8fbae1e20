//! The changes to files that carry a plan out.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::destination;
use super::division::{Division, Fate};
use super::imports;
use super::plan::Plan;
use crate::base::paths;
use crate::base::store::Changes;
use crate::base::text::quote;
use crate::markdown::Document;
use crate::project::cost::Weight;
use crate::project::{OpenFile, Project};

/// The bytes that a session would be sent of the file itself.
pub fn remaining_size(project: &Project, file: &OpenFile, plan: &Plan) -> Result<usize> {
    let remains = Division::new(project, file, plan)?.remains(&anchors_in_use(project, file));
    Ok(Weight::of(&Document::parse(remains).visible_text()).bytes)
}

/// Files that lose text come last, so that an interruption leaves a copy and never a hole.
pub fn changes(project: &Project, file: &OpenFile, plan: &Plan) -> Result<Changes> {
    let (division, mut changes) = (Division::new(project, file, plan)?, Changes::default());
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
        for leaving in division.imports_of(index).into_iter().filter(|it| it.fate == Fate::Absorbed)
        {
            let imported = OpenFile::at(project, &leaving.import.source.path)?;
            ensure!(
                seen.insert(imported.change.path.clone()),
                "{} both gains text and is moved",
                quote(&imported.name)
            );
            parts.push(
                imports::relinked(&imported, paths::parent(&one.to))
                    .replace("\r\n", "\n")
                    .trim_end()
                    .to_owned()
                    + "\n",
            );
            removals.push(imported.change.to_nothing());
        }
        // After the file's own text, an import's first lines would fall under its last heading.
        parts.push(division.moved(index).replace("\r\n", "\n"));
        parts.retain(|part| !part.trim().is_empty());
        if parts.is_empty() {
            continue;
        }
        let (target, text) = (OpenFile::at(project, &real)?, parts.join("\n"));
        destination::vet(project, file, one, &target, &text)?;
        changes.push(match &target.change.before {
            None => {
                target.change.to(division.in_its_newline(&(destination::frontmatter(one) + &text)))
            }
            // An interrupted run has written it.
            Some(old) if old.replace("\r\n", "\n").ends_with(&text) => target.change,
            Some(_) => {
                ensure_own_heading(&target, &text)?;
                target.extended(&text).change
            }
        });
    }
    changes.push(file.change.clone().to(division.remains(&anchors_in_use(project, file))));
    changes.0.extend(removals);
    Ok(changes)
}

/// Text that is added to a file must not come under that file's last section.
fn ensure_own_heading(target: &OpenFile, text: &str) -> Result<()> {
    let added = Document::parse(text);
    let level = added
        .outline
        .headings
        .first()
        .filter(|it| it.span.start == 0)
        .map_or(u8::MAX, |it| it.level);
    let title = target.doc.title().map(|it| &it.span);
    let mut open = target.doc.outline.headings_over(target.doc.text().len());
    if let Some(heading) = open.find(|it| it.level < level && Some(&it.span) != title) {
        bail!(
            "in {} the text would come under {}; choose a new file",
            quote(&target.name),
            quote(&heading.title)
        );
    }
    Ok(())
}

/// The anchors of this file that the project's other documents link to.
fn anchors_in_use(project: &Project, file: &OpenFile) -> Vec<String> {
    let repo = project.repo();
    let mut found = Vec::new();
    for path in
        repo.tree().files_below("").filter(|path| paths::is_markdown(path) && *path != file.name)
    {
        let Some(other) =
            project.loader.source(&repo.absolute(path)).filter(|it| it.doc.text().contains(".md#"))
        else {
            continue;
        };
        for link in &other.doc.outline.links {
            let Some((target, anchor)) = other.doc.slice(&link.target).split_once('#') else {
                continue;
            };
            let target =
                paths::join(other.dir(), target).and_then(|it| repo.real_path(&repo.absolute(&it)));
            let is_plain = anchor.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
            if is_plain
                && target.as_ref() == Some(&file.change.path)
                && other.path != file.change.path
            {
                found.push(anchor.to_owned());
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
