//! Selects and renders the findings for the model: some in every session, the rest only once.

use std::collections::BTreeSet;

use super::audit::Audit;
use super::notice::{self, Notice};
use crate::base::store::State;
use crate::output::model;

/// Digests of the findings that are told only once.
const SAID: &str = "said.json";

/// Renders the notices that are due, and records them as reported. `is_due` is given the file that
/// has to load first, if any.
pub fn report(
    audit: &Audit,
    state: &State,
    opening: &str,
    limit: usize,
    is_due: impl Fn(Option<&String>) -> bool,
) -> Option<String> {
    let said: BTreeSet<String> = state.load(SAID).unwrap_or_default();
    let own = audit.notices.iter().filter(|notice| !notice.is_for_others);
    let (mut repeated, once): (Vec<&Notice>, Vec<&Notice>) =
        own.partition(|notice| audit.is_repeated(notice));
    let (known, fresh): (Vec<&Notice>, Vec<&Notice>) =
        once.into_iter().partition(|notice| said.contains(&notice.wording));
    repeated.extend(fresh);
    repeated.retain(|notice| is_due(audit.waits_for(notice)));
    let groups = notice::group(&repeated);
    let due: Vec<String> = groups.iter().map(|group| notice::line(group)).collect();
    let (text, shown) = model::digest(opening, &due, limit);

    let told = groups[..shown].iter().flatten().filter(|it| !audit.is_repeated(it));
    let now_said: BTreeSet<String> =
        known.iter().chain(told).map(|notice| notice.wording.clone()).collect();
    // An unfinished audit may have missed findings, so the earlier ones are kept.
    let now_said = if audit.is_complete { now_said } else { &now_said | &said };
    if now_said != said {
        state.save(SAID, &now_said);
    }
    (!due.is_empty()).then_some(text)
}
