//! Results in every output format. Nothing here knows a particular check.

pub mod atlas;
pub mod ci;
pub mod compaction;
pub mod context;
pub mod diff;
pub mod html;
pub mod model;
pub mod revision;
pub mod terminal;

use serde_json::json;

use crate::finding::{Report, Severity};
use crate::text::count;

pub fn json(report: &Report) -> String {
    format!("{:#}\n", json!({"version": 1, "findings": report.findings, "skipped": report.skipped}))
}

/// `2 errors, 1 warning`, or `None` for no findings.
pub fn tally(report: &Report) -> Option<String> {
    let nouns = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Advice, "suggestion"),
    ];
    let counts = nouns
        .iter()
        .map(|(severity, noun)| (report.count(*severity), noun))
        .filter(|(n, _)| *n > 0);
    let parts: Vec<String> = counts.map(|(n, noun)| count(n, noun)).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
