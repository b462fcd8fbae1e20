use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::quote;

pub const CHECK: Check = Check {
    id: "unadopted",
    severity: Severity::Advice,
    about: "A hand-kept list of gotchas or decisions, and no log",
    subject: Subject::Project,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.config.adoption_check || facts.has_entries() {
        return;
    }
    let Some(file) = facts.project.main_file() else { return };
    if let Some((heading, bullets)) = file.doc.hand_kept_log() {
        let offer = match file.doc.log() {
            Some(_) => "`evolve-md init --adopt` moves them into the log",
            None => {
                "`evolve-md init --adopt` moves them into a dated log, which keeps such a list bounded"
            }
        };
        let message =
            format!("{} holds {bullets} notes kept by hand; {offer}", quote(&heading.title));
        out.add(&file, file.doc.span_of(file.doc.line(heading.span.start)), message);
    }
}
