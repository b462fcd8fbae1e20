use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "stale-number",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A count or a size that matched once, and is now well off",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for verdict in facts.verdicts(CHECK.id).iter() {
        out.add_verdict(verdict);
    }
}
