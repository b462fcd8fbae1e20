use super::{Check, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "missing-skill",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A skill, slash command, subagent or MCP server that the project has lost or renamed",
    run: super::report_claims,
};
