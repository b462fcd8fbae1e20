use super::{Check, Facts, Findings, Subject};
use crate::client::{Scope, Source};
use crate::finding::Severity;
use crate::text::{kilobytes, quote};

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
            // A README may be any size: no session pays for it.
            None => false,
        };
    for file in facts
        .files()
        .iter()
        .filter(|file| file.doc.size() > budget.min(ceiling) && is_counted(file))
    {
        let size = file.doc.size();
        let (limit, advice) = if size > ceiling {
            (ceiling, "compaction is recommended")
        } else {
            (budget, "consider trimming it")
        };
        let message = format!(
            "{} is over the limit of {}; {advice}{}",
            kilobytes(size),
            kilobytes(limit),
            largest_section(file)
        );
        out.add_whole(file, message);
    }
}

fn largest_section(file: &Source) -> String {
    let sections = file.doc.sections(3);
    let largest =
        sections.iter().max_by_key(|section| section.span.len()).filter(|_| sections.len() > 1);
    largest.map_or_else(String::new, |section| {
        format!(
            ", starting with {} ({})",
            quote(section.title),
            kilobytes(file.doc.size_of(&section.span))
        )
    })
}
