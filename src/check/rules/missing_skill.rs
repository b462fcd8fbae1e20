use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "missing-skill",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A skill, slash command, subagent or MCP server that the project has lost or renamed",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        out.add_result(result);
    }
}
