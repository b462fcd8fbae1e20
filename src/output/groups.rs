//! Findings in the order in which a person should read them, and those with one cause together.

use std::collections::{HashMap, HashSet};

use crate::base::finding::{Evidence, Finding};

/// With faults of this many causes, a file that does not load at launch has been forgotten.
const NEGLECTED_FROM: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause<'a> {
    /// Nobody keeps this file up to date.
    File(&'a str),
    Commit(&'a str),
    Uncommitted,
    /// The same mistake, made in several places.
    Mistake(String),
}

pub struct Group<'a> {
    pub cause: Cause<'a>,
    /// Never empty. The most important comes first.
    pub findings: Vec<&'a Finding>,
}

/// The files that load at launch come first, and other agents' files last. Within each of those,
/// the findings keep their order.
pub fn by_cause(findings: &[Finding]) -> Vec<Group<'_>> {
    let mut ordered: Vec<&Finding> = findings.iter().collect();
    ordered.sort_by_key(|finding| (!finding.is_at_launch, finding.is_for_others, finding.severity));
    let mut causes = HashMap::<_, HashSet<Cause>>::new();
    for finding in findings.iter().filter(|finding| finding.is_of_a_claim) {
        causes.entry((&finding.project, &finding.file)).or_default().insert(cause_of(finding));
    }
    let (mut groups, mut positions) = (Vec::<Group>::new(), HashMap::new());
    for finding in ordered {
        let is_neglected = finding.is_of_a_claim
            && !finding.is_at_launch
            && causes[&(&finding.project, &finding.file)].len() >= NEGLECTED_FROM;
        let cause = if is_neglected { Cause::File(&finding.file) } else { cause_of(finding) };
        let position = *positions.entry((&finding.project, cause.clone())).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.findings.push(finding),
            None => groups.push(Group { cause, findings: vec![finding] }),
        }
    }
    groups
}

fn cause_of(finding: &Finding) -> Cause<'_> {
    match &finding.evidence {
        Some(Evidence { commit: Some(commit), .. }) => Cause::Commit(commit),
        Some(Evidence { uncommitted: true, .. }) => Cause::Uncommitted,
        // The message names the file, which is all that differs.
        _ if finding.is_whole_file => Cause::Mistake(finding.message_pattern()),
        _ => Cause::Mistake(finding.message.clone()),
    }
}
