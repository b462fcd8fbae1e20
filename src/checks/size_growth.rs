use std::collections::HashMap;

use super::{Check, Facts, Findings, Subject};
use crate::document::Document;
use crate::finding::Severity;
use crate::text::{count, quote};

pub const CHECK: Check = Check {
    id: "size-growth",
    severity: Severity::Error,
    subject: Subject::Text,
    about: "With --since: a file that is over its budget and has grown",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let Some(base) = facts.request.base else { return };
    let budget = facts.config.file_budget();
    for file in facts.files().iter().filter(|file| file.doc.size() > budget) {
        let old = base.loader.source(&file.path);
        // What git does not track has no size to compare with.
        if old.is_none() && facts.repo.keeps_private(&file.path) {
            continue;
        }
        let (now, then) = (file.doc.size(), old.as_ref().map_or(0, |old| old.doc.size()));
        let (sizes, old_sizes) =
            (by_title(&file.doc), old.as_ref().map(|old| by_title(&old.doc)).unwrap_or_default());
        let growth =
            |title: &str| sizes[title].saturating_sub(old_sizes.get(title).copied().unwrap_or(0));
        let sections = file.doc.sections(6);
        if now > then
            && let Some(section) = sections.iter().max_by_key(|section| growth(section.title))
        {
            let message = format!(
                "grew from {then} to {now} bytes, over its budget of {budget}; {} grew most, by {}; cut as much as you add",
                quote(section.title),
                count(growth(section.title), "byte"),
            );
            out.add(file, file.doc.full_line(section.span.start), message).about(section.title);
        }
    }
}

fn by_title(doc: &Document) -> HashMap<&str, usize> {
    let mut sizes = HashMap::new();
    for section in doc.sections(6) {
        *sizes.entry(section.title).or_default() += doc.size_of(&section.span);
    }
    sizes
}
