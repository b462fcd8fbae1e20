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
mod section_tree;
pub mod terminal;

use crate::base::finding::Severity;
use crate::base::text::count;

/// `2 errors, 1 warning`, or `None` for no findings.
pub fn tally(severities: impl Iterator<Item = Severity> + Clone) -> Option<String> {
    let mut parts = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Advice] {
        let noun = if severity == Severity::Advice { "suggestion" } else { severity.name() };
        let number = severities.clone().filter(|each| *each == severity).count();
        if number > 0 {
            parts.push(count(number, noun));
        }
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}
