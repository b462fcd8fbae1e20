use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "oversized-entry",
    severity: Severity::Warning,
    about: "A log entry that has grown into a design document",
    subject: Subject::Text,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let limit = facts.config.mega_entry_chars;
    for (file, log) in facts.logs() {
        for entry in log.entries.iter().filter(|entry| entry.full_length() > limit) {
            let message = format!(
                "this entry has {} characters, over its budget of {limit}; keep one line and move the rest to docs/decisions/",
                entry.full_length(),
            );
            out.add(file, entry.head.clone(), message).about(entry.label());
        }
    }
}
