use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "conflict-markers",
    severity: Severity::Error,
    about: "An unresolved merge conflict, so the model reads both sides",
    subject: Subject::Safety,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    // A document that is only linked to does not load, so its markers do no harm.
    for agent_file in facts.agent_files().iter().filter(|agent_file| !agent_file.is_linked) {
        for marker in agent_file.source.doc.conflicts() {
            let message = "unresolved merge conflict; keep what should stay and delete the markers";
            // The model is not told about a file that only other agents read.
            out.add(&agent_file.source, marker, message).is_for_others = agent_file.is_for_others;
        }
    }
}
