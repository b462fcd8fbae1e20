//! Groups findings by cause or by file, and orders the groups for reading.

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

impl SharedCause<'_> {
    /// To follow "3 more".
    pub fn in_words(&self) -> &'static str {
        match self {
            Self::File(_) => "in this file, which does not load at launch",
            Self::Commit(_) => "from the same commit",
            Self::Uncommitted => "from changes that are not committed yet",
            Self::Mistake(_) => "like this",
        }
    }
}

pub struct FindingGroup<'a> {
    pub cause: SharedCause<'a>,
    /// Never empty. The most important comes first.
    pub findings: Vec<&'a Finding>,
}

/// One file's findings. Never empty.
pub struct FileGroup<'a> {
    pub file: &'a str,
    pub causes: Vec<FindingGroup<'a>>,
}

impl FileGroup<'_> {
    pub fn is_at_launch(&self) -> bool {
        self.causes[0].findings[0].is_at_launch
    }
}

/// The files that load at launch come first, and other agents' files last. Within each of those,
/// the worst findings come first, and equal ones keep their order.
fn in_reading_order(findings: &[Finding]) -> Vec<&Finding> {
    let mut ordered: Vec<&Finding> = findings.iter().collect();
    ordered.sort_by_key(|finding| (!finding.is_at_launch, finding.is_for_others, finding.severity));
    ordered
}

pub fn by_cause(findings: &[Finding]) -> Vec<FindingGroup<'_>> {
    let mut causes = HashMap::<_, HashSet<SharedCause>>::new();
    for finding in findings.iter().filter(|finding| finding.is_of_a_claim) {
        causes.entry((&finding.project, &finding.file)).or_default().insert(cause_of(finding));
    }
    let (mut groups, mut positions) = (Vec::<FindingGroup>::new(), HashMap::new());
    for finding in in_reading_order(findings) {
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

/// For the findings of one project.
pub fn by_file(findings: &[Finding]) -> Vec<FileGroup<'_>> {
    let mut files = Vec::<FileGroup>::new();
    let (mut file_positions, mut cause_positions) = (HashMap::new(), HashMap::new());
    for finding in in_reading_order(findings) {
        let at = *file_positions.entry(&finding.file).or_insert(files.len());
        if at == files.len() {
            files.push(FileGroup { file: &finding.file, causes: Vec::new() });
        }
        let cause = match cause_of(finding) {
            // Within one file, a mistake is the same whichever name it is made with.
            SharedCause::Mistake(_) => {
                SharedCause::Mistake(format!("{} {}", finding.check, finding.message_pattern()))
            }
            other => other,
        };
        let causes = &mut files[at].causes;
        let position = *cause_positions.entry((at, cause.clone())).or_insert(causes.len());
        match causes.get_mut(position) {
            Some(group) => group.findings.push(finding),
            None => causes.push(FindingGroup { cause, findings: vec![finding] }),
        }
    }
    files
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
