use super::{Check, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "stale-sequence",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A “latest” or “next” number that the tree has passed",
    run: super::report_claims,
};
