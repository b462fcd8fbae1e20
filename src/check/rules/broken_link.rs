use super::{Check, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "broken-link",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A link to a file or a heading that does not exist",
    run: super::report_claims,
};
