use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "stale-permission",
    severity: Severity::Warning,
    about: "A permission rule for a script or a path that was moved or deleted",
    subject: Subject::Claims,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.wiring_results(CHECK.id).iter() {
        out.add_wiring_result(result);
    }
}
