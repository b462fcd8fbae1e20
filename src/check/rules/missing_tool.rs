use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "missing-tool",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A library that was dropped, or a tool whose rival is in use",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        out.add_result(result);
    }
}
