//! Ids that report nothing. They stay valid, so that the configs and scripts that name them work.

use super::{Check, Subject};
use crate::base::finding::Severity;

pub const MISSING_TOOL: Check = Check {
    id: "missing-tool",
    severity: Severity::Warning,
    subject: Subject::Text,
    about: "Retired: `review --since` lists a line about a library that a change drops",
    run: |_, _| {},
};

pub const SETTING_MISMATCH: Check = Check {
    id: "setting-mismatch",
    about: "Retired: a review compares a line about style with the formatter's settings",
    ..MISSING_TOOL
};
