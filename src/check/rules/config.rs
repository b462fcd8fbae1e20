use std::path::Path;

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::quote;

pub const CHECK: Check = Check {
    id: "config",
    severity: Severity::Warning,
    about: "A setting that was ignored",
    subject: Subject::Project,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let settings = &facts.project.settings;
    for problem in &settings.problems {
        report(facts, &problem.file, problem.key.as_deref(), &problem.message, out);
    }
    let config = facts.config;
    let disabled = config.disabled_checks.iter().map(|id| ("disabled_checks", id));
    for (key, id) in disabled.chain(config.severity.keys().map(|id| ("severity", id))) {
        if super::find(&id.to_lowercase()).is_none() {
            let message =
                format!("no check has the id {}; `evolve-md checks` lists them", quote(id));
            report(facts, &settings.origins[key], Some(id), &message, out);
        }
    }
}

fn report(facts: &Facts, path: &Path, word: Option<&str>, message: &str, out: &mut Findings) {
    let file = word.and_then(|_| facts.project.loader.source(path));
    let place = file.as_ref().zip(word).and_then(|(file, word)| {
        Some((file, file.doc.text().find(&format!("\"{word}\""))? + 1, word))
    });
    match place {
        Some((file, start, word)) => out.add(file, start..start + word.len(), message),
        None => out.add_file(&facts.repo.display(path), message),
    };
}
