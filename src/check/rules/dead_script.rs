use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "dead-script",
    severity: Severity::Error,
    about: "A hook's, a status line's or an MCP server's script that is gone or cannot be run",
    subject: Subject::Claims,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.wiring_results(CHECK.id).iter() {
        out.add_wiring_result(result);
    }
}
