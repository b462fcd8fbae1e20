use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Fix, Severity};
use crate::base::text::list;
use crate::markdown::markers::Unbalanced;
use crate::tables::{self, Modules};

pub const CHECK: Check = Check {
    id: "stale-table",
    severity: Severity::Warning,
    subject: Subject::Text,
    about: "A generated table that lacks a module, or lists one that is gone",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for file in facts.files() {
        let blocks = match tables::blocks(&file.doc) {
            Ok(blocks) if blocks.is_empty() => continue,
            Ok(blocks) => blocks,
            Err(Unbalanced(line, reason)) => {
                let message =
                    format!("{reason}, so the table cannot be generated; fix its markers");
                out.add(file, line, message);
                continue;
            }
        };
        let modules = match Modules::of(facts.repo, &file.path) {
            Ok(modules) => modules,
            Err(error) => {
                out.skip(format!("{error:#}"));
                continue;
            }
        };
        for update in tables::updates(&file.doc, &blocks, &modules) {
            let mut problems = Vec::new();
            for (verb, names) in [("lacks", &update.added), ("still lists", &update.removed)] {
                if !names.is_empty() {
                    problems.push(format!("{verb} {}", list(names, 5)));
                }
            }
            if !problems.is_empty() {
                let problems = problems.join(" and ");
                let message = format!("the table {problems}; `evolve-md tables` regenerates it");
                let finding = out.add(file, update.span, message).about(update.marker);
                finding.offer(Fix::edit(update.edit), update.is_safe);
            }
        }
    }
}
