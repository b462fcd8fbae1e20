use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "stale-sequence",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A “latest” or “next” number that the tree has passed",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for verdict in facts.verdicts(CHECK.id).iter() {
        out.add_verdict(verdict);
    }
}
