use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "version-mismatch",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A version that every relevant manifest contradicts",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        out.add_result(result);
    }
}
