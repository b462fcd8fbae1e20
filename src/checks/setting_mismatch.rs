use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "setting-mismatch",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A style that the formatter’s config contradicts",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for verdict in facts.verdicts(CHECK.id).iter() {
        out.add_verdict(verdict);
    }
}
