use super::{Check, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "stale-number",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A count or a size that matched once, and is now well off",
    run: super::report_claims,
};
