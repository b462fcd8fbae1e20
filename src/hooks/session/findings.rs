//! An audit's findings as the model is told them: some every time, and the rest once.

use std::collections::BTreeSet;

use super::audit::Audit;
use super::notice::{self, Notice};
use crate::base::store::State;
use crate::output::model;

/// Digests of the findings that are told only once.
const SAID: &str = "said.json";

/// The notices for which `is_due` holds, given the file that each waits for.
pub fn tell(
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
    let items = notice::items(&repeated);
    let due: Vec<&str> = items.iter().map(|item| item.line.as_str()).collect();
    let (text, shown) = model::digest(opening, &due, limit);

    let told =
        items[..shown].iter().flat_map(|item| &item.notices).filter(|it| !audit.is_repeated(it));
    let now_said: BTreeSet<String> =
        known.iter().chain(told).map(|notice| notice.wording.clone()).collect();
    // What a run that was cut short did not reach may still be there.
    let now_said = if audit.is_complete { now_said } else { &now_said | &said };
    if now_said != said {
        state.save(SAID, &now_said);
    }
    (!due.is_empty()).then_some(text)
}
