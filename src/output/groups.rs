//! Groups findings by cause, and orders the groups for reading.

use std::collections::{HashMap, HashSet};

use crate::base::finding::{Evidence, Finding};

/// A file that does not load at launch becomes one group once its findings have this many causes.
const NEGLECTED_FROM: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum SharedCause<'a> {
    /// Nobody keeps this file up to date.
    File(&'a str),
    Commit(&'a str),
    Uncommitted,
    /// The same mistake, made in several places.
    Mistake(String),
}

pub struct FindingGroup<'a> {
    pub cause: SharedCause<'a>,
    /// Never empty. The most important comes first.
    pub findings: Vec<&'a Finding>,
}

/// The files that load at launch come first, and other agents' files last. Within each of those,
/// the findings keep their order.
pub fn by_cause(findings: &[Finding]) -> Vec<FindingGroup<'_>> {
    let mut ordered: Vec<&Finding> = findings.iter().collect();
    ordered.sort_by_key(|finding| (!finding.is_at_launch, finding.is_for_others, finding.severity));
    let mut causes = HashMap::<_, HashSet<SharedCause>>::new();
    for finding in findings.iter().filter(|finding| finding.is_of_a_claim) {
        causes.entry((&finding.project, &finding.file)).or_default().insert(cause_of(finding));
    }
    let (mut groups, mut positions) = (Vec::<FindingGroup>::new(), HashMap::new());
    for finding in ordered {
        let is_neglected = finding.is_of_a_claim
            && !finding.is_at_launch
            && causes[&(&finding.project, &finding.file)].len() >= NEGLECTED_FROM;
        let cause = if is_neglected { SharedCause::File(&finding.file) } else { cause_of(finding) };
        let position = *positions.entry((&finding.project, cause.clone())).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.findings.push(finding),
            None => groups.push(FindingGroup { cause, findings: vec![finding] }),
        }
    }
    groups
}

fn cause_of(finding: &Finding) -> SharedCause<'_> {
    match &finding.evidence {
        Some(Evidence { commit: Some(commit), .. }) => SharedCause::Commit(commit),
        Some(Evidence { uncommitted: true, .. }) => SharedCause::Uncommitted,
        // The message names the file, which is all that differs.
        _ if finding.is_whole_file => SharedCause::Mistake(finding.message_pattern()),
        _ => SharedCause::Mistake(finding.message.clone()),
    }
}
