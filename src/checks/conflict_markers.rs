use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "conflict-markers",
    severity: Severity::Error,
    about: "An unresolved merge conflict, so the model reads both sides",
    subject: Subject::Safety,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for reading in facts.readings().iter().filter(|reading| !reading.is_linked) {
        for marker in reading.source.doc.conflicts() {
            let message = "unresolved merge conflict; keep what should stay and delete the markers";
            out.add(&reading.source, marker, message).is_for_others = reading.is_for_others;
        }
    }
}
