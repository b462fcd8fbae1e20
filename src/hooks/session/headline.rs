//! The one-line summary for the user at the start of a session.

use std::collections::BTreeSet;

use super::audit::Audit;
use super::notice::Notice;
use crate::base::finding::Severity;
use crate::base::store::State;
use crate::base::text::count;

/// Digests of the errors and exceeded budgets that the user was last shown.
const KNOWN: &str = "headline.json";

fn is_error(notice: &Notice) -> bool {
    notice.severity == Severity::Error
}

/// `None` if nothing is wrong, or nothing has changed since the last summary.
pub fn of(audit: &Audit, state: &State) -> Option<String> {
    let is_told = |it: &&Notice| is_error(it) || matches!(&*it.check, "file-size" | "log-size");
    let notices: Vec<&Notice> = audit.notices.iter().filter(is_told).collect();
    let known: BTreeSet<String> = state.load(KNOWN).unwrap_or_default();
    let mut current: BTreeSet<String> = notices.iter().map(|it| it.fault.clone()).collect();
    // An unfinished audit may have missed findings, so the earlier ones are kept.
    if !audit.is_complete {
        current.extend(known.iter().cloned());
    }
    if current == known {
        return None;
    }
    state.save(KNOWN, &current);

    let (errors, budgets): (Vec<&Notice>, Vec<&Notice>) =
        notices.iter().partition(|it| is_error(it));
    let mut parts = Vec::new();
    if !errors.is_empty() {
        let help = match errors.iter().filter(|it| it.has_fix).count() {
            0 => "run `evolve-md check`".to_owned(),
            fixable => format!("run `evolve-md check`; `--fix` corrects {fixable}"),
        };
        let errors = count(errors.len(), "error");
        parts.push(format!("the project's instructions have {errors} ({help})"));
    }
    if !budgets.is_empty() {
        let subject = if errors.is_empty() { "the project's instructions" } else { "they" };
        parts.push(format!("{subject} are over budget (run `/evolving-claude-md:compact`)"));
    }
    (!parts.is_empty()).then(|| format!("evolving-claude-md: {}.", parts.join(", and ")))
}
