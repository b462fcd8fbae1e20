use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::{Check, Facts, Findings, Since, Subject};
use crate::base::finding::Severity;
use crate::base::text::{kilobytes, quote};
use crate::markdown::Document;
use crate::project::cost::Weight;
use crate::project::{Loaded, Project, Reason, Source};

pub const CHECK: Check = Check {
    id: "size-growth",
    severity: Severity::Error,
    subject: Subject::Text,
    about: "With --since: a file, or all that loads at launch, is over its budget and has grown",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let Some(base) = facts.request.base else { return };
    let mut reported = Vec::new();
    for file in facts.files().iter().filter(|file| is_comparable(facts, base, file)) {
        if one_file(facts, base, file, out) {
            reported.push(&*file.path);
        }
    }
    if facts.request.files.is_none() {
        launch_total(facts, base, &reported, out);
    }
}

/// What git does not track has no size to compare with.
fn is_comparable(facts: &Facts, base: &Project, file: &Source) -> bool {
    base.loader.source(&file.path).is_some() || !facts.repo.keeps_private(&file.path)
}

/// Says whether the file was reported.
fn one_file(facts: &Facts, base: &Project, file: &Source, out: &mut Findings) -> bool {
    let (budget, old) = (facts.config.file_budget(), base.loader.source(&file.path));
    let (now, mut then) = (file.doc.size(), old.as_ref().map_or(0, |old| old.doc.size()));
    if now <= budget {
        return false;
    }
    let mut old_files = Vec::from_iter(old);
    // Text that moved from a file which was already over budget is not growth.
    let is_other = |donor: &&Loaded| old_files.iter().all(|own| own.path != donor.source.path);
    let donors: Vec<&Loaded> = base.files().iter().filter(is_other).collect();
    for donor in donors.iter().map(|it| &it.source).filter(|it| it.doc.size() > budget) {
        let moved = Since { base, now: facts.project }.moved_lines(&donor.name, &file.name);
        then += moved.iter().map(|line| line.len() + 1).sum::<usize>();
        old_files.extend((!moved.is_empty()).then(|| Rc::clone(donor)));
    }
    if now.saturating_sub(then) <= facts.config.growth_tolerance_bytes {
        return false;
    }
    let sizes = by_title(&file.doc);
    let old_sizes: HashMap<&str, usize> =
        old_files.iter().rev().flat_map(|old| by_title(&old.doc)).collect();
    let growth =
        |title: &str| sizes[title].saturating_sub(old_sizes.get(title).copied().unwrap_or(0));
    let sections = file.doc.sections(6);
    let Some(section) = sections.iter().max_by_key(|section| growth(section.title)) else {
        return false;
    };
    let message = format!(
        "grew from {} to {}, over its budget of {}; {} grew most, by {}; cut as much as you add",
        kilobytes(then),
        kilobytes(now),
        kilobytes(budget),
        quote(section.title),
        kilobytes(growth(section.title)),
    );
    out.add(file, file.doc.full_line(section.span.start), message).about(section.title);
    true
}

/// Text also arrives by an import or an unscoped rule, with no one file over its budget.
fn launch_total(facts: &Facts, base: &Project, reported: &[&Path], out: &mut Findings) {
    let size = |file: &Loaded| Weight::of(&file.source.doc.visible_text()).bytes;
    let is_counted =
        |file: &&Loaded| facts.project.owns(file) && is_comparable(facts, base, &file.source);
    let old: HashMap<&Path, usize> = base
        .launch()
        .iter()
        .filter(is_counted)
        .map(|file| (&*file.source.path, size(file)))
        .collect();
    let files: Vec<&Loaded> = facts.project.launch().iter().filter(is_counted).collect();
    let gain = |file: &Loaded| {
        size(file).saturating_sub(old.get(&*file.source.path).copied().unwrap_or(0))
    };
    let (now, then): (usize, usize) = (files.iter().map(|it| size(it)).sum(), old.values().sum());
    // Growth is reported once, and never for a file that the config leaves unchecked.
    let (settled, open): (Vec<&Loaded>, Vec<&Loaded>) = files.iter().partition(|file| {
        reported.contains(&&*file.source.path) || facts.project.excludes(&file.source.name)
    });
    let growth = now.saturating_sub(then + settled.into_iter().map(gain).sum::<usize>());
    let budget = facts.config.file_ceiling();
    if now > budget
        && growth > facts.config.growth_tolerance_bytes
        && let Some(file) = open.into_iter().max_by_key(|file| gain(file))
    {
        let cause = match &file.reason {
            Reason::Import { by } => format!(", which {} imports,", quote(by)),
            _ => String::new(),
        };
        let message = format!(
            "what loads at launch grew from {} to {}, over the launch budget of {}; this file{cause} added most, {}; cut as much as you add, or load it on demand",
            kilobytes(then),
            kilobytes(now),
            kilobytes(budget),
            kilobytes(gain(file)),
        );
        out.add_whole(&file.source, message).about("launch total");
    }
}

fn by_title(doc: &Document) -> HashMap<&str, usize> {
    let mut sizes = HashMap::new();
    for section in doc.sections(6) {
        *sizes.entry(section.title).or_default() += doc.size_of(&section.span);
    }
    sizes
}
