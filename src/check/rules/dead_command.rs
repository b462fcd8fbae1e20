use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "dead-command",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A script, target, recipe or cargo package that nothing defines",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        out.add_result(result);
    }
}
