use super::{Check, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "dead-command",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A script, target, recipe or cargo package that nothing defines",
    run: super::report_claims,
};
