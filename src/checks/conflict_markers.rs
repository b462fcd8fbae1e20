use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "conflict-markers",
    severity: Severity::Error,
    about: "An unresolved merge conflict, so the model reads both sides",
    subject: Subject::Text,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for file in facts.files() {
        for marker in file.doc.conflicts() {
            out.add(
                file,
                marker,
                "unresolved merge conflict; keep what should stay and delete the markers",
            );
        }
    }
}
