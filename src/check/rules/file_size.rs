use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::{count, kilobytes, quote};
use crate::project::cost::Weight;
use crate::project::{Scope, Source};

pub const CHECK: Check = Check {
    id: "file-size",
    severity: Severity::Warning,
    about: "An instruction file, or all that loads at launch, is over budget",
    subject: Subject::Text,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let (budget, ceiling) = (facts.config.file_budget(), facts.config.file_ceiling());
    let is_counted =
        |file: &Source| match facts.project.files().iter().find(|own| own.source.path == file.path)
        {
            Some(own) => {
                facts.config.nested
                    || (own.scope == Scope::Project
                        && own.source.home().is_empty()
                        && !file.name.contains(".claude/rules/"))
            }
            // A README does not load at launch, so its size does not matter.
            None => false,
        };
    for file in facts
        .files()
        .iter()
        .filter(|file| file.doc.size() > budget.min(ceiling) && is_counted(file))
    {
        let size = file.doc.size();
        let advice =
            if size > ceiling { "compaction is recommended" } else { "consider trimming it" };
        let message = format!(
            "{} is over its budget of {}; {advice}{}; `evolve-md compact` plans that",
            kilobytes(size),
            kilobytes(budget.min(ceiling)),
            largest_section(file)
        );
        out.add_whole(file, message);
    }
    if facts.request.files.is_none() {
        launch_total(facts, ceiling, out);
    }
}

/// Several files can each be within budget and too much together.
fn launch_total(facts: &Facts, ceiling: usize, out: &mut Findings) {
    let own = facts.project.launch().iter().filter(|file| facts.project.owns(file));
    let sizes: Vec<(usize, &Source)> = own
        .map(|file| (Weight::of(&file.source.doc.visible_text()).bytes, &*file.source))
        .collect();
    let total: usize = sizes.iter().map(|(size, _)| size).sum();
    let Some((size, largest)) = sizes.iter().max_by_key(|(size, _)| *size) else { return };
    if total > ceiling && *size <= ceiling {
        let message = format!(
            "the project's {} that load at launch come to {}, over the launch budget of {}; compact this one, the largest, or see the rest with `evolve-md context`",
            count(sizes.len(), "file"),
            kilobytes(total),
            kilobytes(ceiling)
        );
        out.add_whole(largest, message).about("launch total");
    }
}

fn largest_section(file: &Source) -> String {
    let sections = file.doc.sections(3);
    if sections.len() < 2 {
        return String::new();
    }
    let largest = sections.iter().max_by_key(|section| section.span.len());
    largest.map_or_else(String::new, |section| {
        format!(
            ", starting with {} ({})",
            quote(section.title),
            kilobytes(file.doc.size_of(&section.span))
        )
    })
}
