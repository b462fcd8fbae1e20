//! A finding as a session needs it, and notices with one cause as one item.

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

/// It is the same whether or not it came from the cache.
#[derive(Serialize, Deserialize)]
pub struct Notice {
    /// A digest that stays the same while the fault does.
    pub fault: String,
    /// One that also changes with the message.
    pub wording: String,
    /// One that the findings of a single commit or mistake share.
    origin: String,
    pub check: String,
    pub file: String,
    number: usize,
    pub severity: Severity,
    /// As the model is told it.
    pub line: String,
    /// Its place and subject alone.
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

    /// Whether it is what a review found, which is told until someone settles it.
    pub fn is_of_a_verdict(&self) -> bool {
        matches!(&*self.check, "refuted" | "evidence-changed")
    }

    /// Whether it matters only to a session that loads its file. That a file is unsafe, or fails
    /// to load, matters to any.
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

/// One line for the model, and the notices that it tells.
pub struct Item<'a> {
    pub line: String,
    pub notices: Vec<&'a Notice>,
}

/// Worst first. Within a severity the checks take turns, so that no one of them fills the room.
pub fn items<'a>(notices: &[&'a Notice]) -> Vec<Item<'a>> {
    let mut groups: HashMap<&str, Vec<&Notice>> = HashMap::new();
    for notice in notices {
        groups.entry(&notice.origin).or_default().push(notice);
    }
    let mut items = Vec::new();
    for group in notices.iter().filter_map(|notice| groups.remove(&*notice.origin)) {
        if group.len() >= GROUP_FROM {
            items.push(Item { line: joint_line(&group), notices: group });
        } else {
            items.extend(group.iter().map(|it| Item { line: it.line.clone(), notices: vec![it] }));
        }
    }
    let mut turns = HashMap::new();
    let mut ranked = Vec::new();
    for item in items {
        let first = item.notices[0];
        let turn = turns.entry((first.severity, &first.check)).or_insert(0);
        *turn += 1;
        ranked.push(((first.severity, *turn), item));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}

fn joint_line(group: &[&Notice]) -> String {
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
