use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "setting-mismatch",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A style that the formatter’s config contradicts",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        out.add_result(result);
    }
}
