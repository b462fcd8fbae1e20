use super::{Check, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "version-mismatch",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A version that every relevant manifest contradicts",
    run: super::report_claims,
};
