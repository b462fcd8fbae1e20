use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "missing-symbol",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A name or flag that the code once declared and now holds nowhere",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        out.add_result(result);
    }
}
