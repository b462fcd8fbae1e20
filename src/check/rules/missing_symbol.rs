use super::{Check, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "missing-symbol",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A name or flag that the code once declared and now holds nowhere",
    run: super::report_claims,
};
