use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "missing-skill",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A skill, slash command, subagent or MCP server that the project has lost or renamed",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for verdict in facts.verdicts(CHECK.id).iter() {
        out.add_verdict(verdict);
    }
}
