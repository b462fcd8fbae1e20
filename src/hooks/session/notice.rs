//! The cached form of a finding, and the grouping of findings that have one cause.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::finding::{Finding, Severity, Skipped};
use crate::base::store::digest;
use crate::base::text::clip;
use crate::check::{CHECKS, Subject};
use crate::output::model;

/// Fewer notices than this are each told in full.
const GROUP_FROM: usize = 3;
/// Characters for naming the other members of a group.
const MENTIONS_LIMIT: usize = 320;

/// The parts of a finding that hooks need.
#[derive(Serialize, Deserialize)]
pub struct Notice {
    /// A digest that stays the same while the fault does.
    pub fault: String,
    /// A digest that also changes with the message.
    pub wording: String,
    /// A digest that is shared by the findings of a single commit or mistake.
    origin: String,
    pub check: String,
    pub file: String,
    number: usize,
    pub severity: Severity,
    /// As the model is told it.
    pub line: String,
    /// The short form: its place and subject.
    mention: String,
    pub has_fix: bool,
    pub is_falsehood: bool,
    /// The model does not read the file, so only the person is told.
    pub is_for_others: bool,
    pub cause: BrokenBy,
}

/// What made a line false.
#[derive(Clone, Serialize, Deserialize)]
pub enum BrokenBy {
    Commit(String),
    Uncommitted,
    Unknown,
}

impl Notice {
    pub fn is_within(&self, file: &str, lines: &RangeInclusive<usize>) -> bool {
        self.file == file && lines.contains(&self.number)
    }

    /// Whether it comes from a review's verdict. Those are repeated in every session.
    pub fn is_of_a_verdict(&self) -> bool {
        matches!(&*self.check, "refuted" | "evidence-changed")
    }

    /// Whether it can wait until its file loads. A file that is unsafe or fails to load is reported
    /// at once.
    pub fn can_wait(&self) -> bool {
        let check = CHECKS.iter().find(|check| check.id == self.check);
        check.is_some_and(|check| matches!(check.subject, Subject::Claims | Subject::Text))
            && !self.is_of_a_verdict()
    }
}

impl From<&Finding> for Notice {
    fn from(finding: &Finding) -> Self {
        let evidence = finding.evidence.clone().unwrap_or_default();
        let origin =
            (&finding.check, finding.severity, &evidence.commit, finding.message_pattern());
        Self {
            fault: digest(&finding.identity()),
            wording: digest(&(finding.identity(), &finding.message)),
            origin: digest(&origin),
            check: finding.check.clone(),
            file: finding.file.clone(),
            number: finding.line,
            severity: finding.severity,
            line: model::line(finding),
            mention: model::mention(finding),
            has_fix: finding.fix.is_some(),
            is_falsehood: finding.is_falsehood,
            is_for_others: finding.is_for_others,
            cause: match evidence.commit {
                Some(commit) => BrokenBy::Commit(commit),
                None if evidence.uncommitted => BrokenBy::Uncommitted,
                None => BrokenBy::Unknown,
            },
        }
    }
}

impl From<&Skipped> for Notice {
    fn from(skipped: &Skipped) -> Self {
        Self {
            fault: digest(&skipped.reason),
            wording: digest(&skipped.reason),
            origin: digest(&skipped.reason),
            check: skipped.check.clone(),
            file: String::new(),
            number: 0,
            severity: Severity::Warning,
            line: format!("warning: {}", clip(&skipped.reason, 300)),
            mention: String::new(),
            has_fix: false,
            is_falsehood: false,
            is_for_others: false,
            cause: BrokenBy::Unknown,
        }
    }
}

/// Groups the notices, worst first. Within a severity the checks alternate, so that one check
/// cannot use up the limit.
pub fn group<'a>(notices: &[&'a Notice]) -> Vec<Vec<&'a Notice>> {
    let mut by_origin: HashMap<&str, Vec<&Notice>> = HashMap::new();
    for notice in notices {
        by_origin.entry(&notice.origin).or_default().push(notice);
    }
    let (mut ranked, mut turns) = (Vec::new(), HashMap::new());
    for all in notices.iter().filter_map(|notice| by_origin.remove(&*notice.origin)) {
        for group in all.chunks(if all.len() >= GROUP_FROM { all.len() } else { 1 }) {
            let turn = turns.entry((group[0].severity, &group[0].check)).or_insert(0);
            *turn += 1;
            ranked.push(((group[0].severity, *turn), group.to_vec()));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, group)| group).collect()
}

/// A group as one line: its first notice in full, and the places of the others.
pub fn line(group: &[&Notice]) -> String {
    if let [only] = group {
        return only.line.clone();
    }
    let mut mentions = String::new();
    for notice in &group[1..] {
        if mentions.chars().count() + notice.mention.chars().count() > MENTIONS_LIMIT {
            mentions += " …";
            break;
        }
        mentions += if mentions.is_empty() { " " } else { ", " };
        mentions += &notice.mention;
    }
    format!("{} ({} more like it:{mentions})", group[0].line, group.len() - 1)
}
