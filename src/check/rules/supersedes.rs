use std::collections::HashSet;

use once_cell::unsync::Lazy;

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::quote;
use crate::markdown::Reference;

pub const CHECK: Check = Check {
    id: "supersedes",
    severity: Severity::Warning,
    about: "A `Supersedes:` link whose target is still live, or does not exist",
    subject: Subject::Text,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.config.supersede_check {
        return;
    }
    for (file, log) in facts.logs() {
        let elsewhere = Lazy::new(|| {
            let main_log = facts.project.log_file().filter(|main| main.path != file.path);
            let others = facts.project.archives(file).into_iter().chain(main_log);
            let entries = others.flat_map(|other| other.doc.dated_items());
            entries.filter_map(|entry| entry.reference()).collect::<HashSet<Reference>>()
        });
        for supersession in log.supersessions() {
            let (by, link) = (quote(&supersession.by.label()), supersession.link.to_string());
            let name = quote(&link);
            let (entry, message) = match supersession.unstruck() {
                [] if !supersession.targets.is_empty() || elsewhere.contains(supersession.link) => {
                    continue;
                }
                [] => (
                    supersession.by,
                    format!(
                        "no entry in the log or its archives is {name}; correct the date or the tag"
                    ),
                ),
                [target] => (
                    *target,
                    format!("superseded by {by} but still read as current; strike it through"),
                ),
                several => (
                    supersession.by,
                    format!(
                        "{} live entries are {name}; strike the one that is superseded",
                        several.len()
                    ),
                ),
            };
            out.add(file, entry.head.clone(), message).about(link);
        }
    }
}
