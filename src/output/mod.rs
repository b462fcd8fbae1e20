//! Results in every output format. Nothing here knows a particular check.

pub mod atlas;
pub mod brief;
pub mod ci;
pub mod compaction;
pub mod context;
pub mod diff;
pub mod explanation;
mod groups;
pub mod html;
pub mod json;
pub mod manual;
pub mod model;
pub mod moves;
pub mod outline;
pub mod review;
pub mod revision;
pub mod screen;
pub mod terminal;

use crate::base::finding::Severity;
use crate::base::text::count;

/// `2 errors, 1 warning`, or `None` for no findings.
pub fn tally(severities: impl Iterator<Item = Severity> + Clone) -> Option<String> {
    let nouns = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Advice, "suggestion"),
    ];
    let counts = nouns
        .iter()
        .map(|(severity, noun)| (severities.clone().filter(|each| each == severity).count(), noun))
        .filter(|(n, _)| *n > 0);
    let parts: Vec<String> = counts.map(|(n, noun)| count(n, noun)).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
