use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "stale-sequence",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A “latest” or “next” number that the tree has passed",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        out.add_result(result);
    }
}
