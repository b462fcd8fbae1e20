use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "dead-command",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A script, target, recipe or cargo package that nothing defines",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for verdict in facts.verdicts(CHECK.id).iter() {
        out.add_verdict(verdict);
    }
}
