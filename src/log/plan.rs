//! Plans the compaction of a log, and the steps of it that need no judgement.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::{ToSpan, civil::Date};
use serde::Serialize;

use super::archive::{self, Archival};
use super::subjects;
use crate::base::finding::Finding;
use crate::base::text::clip;
use crate::check::{self, Request, Subject};
use crate::markdown::{Document, Entry, Log, secrets};
use crate::project::{OpenFile, Project};

#[derive(Serialize)]
pub struct LogPlan {
    pub file: String,
    pub today: String,
    pub size: Size,
    pub size_after_apply: Size,
    pub size_after_age_out: Size,
    pub thresholds: serde_json::Value,
    pub supersede: Vec<String>,
    pub mirror: Vec<PlanEntry>,
    pub merge: Vec<Cluster>,
    pub graduate: Vec<Topic>,
    pub split: Vec<PlanEntry>,
    pub stale: Vec<PlanEntry>,
    pub age_out: AgeOut,
}

#[derive(Serialize)]
pub struct Size {
    pub kb: f64,
    pub entries: usize,
    /// Of the log alone.
    pub lines: usize,
}

/// An entry, with the fields that its step adds.
#[derive(Default, Serialize)]
pub struct PlanEntry {
    pub line: usize,
    pub date: String,
    pub topic: String,
    pub head: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chars: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
}

/// Entries on one subject that were written within two days.
#[derive(Serialize)]
pub struct Cluster {
    /// The later of the two days.
    pub date: String,
    pub count: usize,
    pub topics: BTreeSet<String>,
    pub lines: BTreeSet<usize>,
}

#[derive(Serialize)]
pub struct Topic {
    pub topic: String,
    pub count: usize,
    pub dates: Vec<String>,
}

#[derive(Serialize)]
pub struct AgeOut {
    pub cutoff: String,
    pub count: usize,
    pub entries: Vec<PlanEntry>,
    pub graduate_first: Vec<String>,
    pub command: String,
}

impl Size {
    pub fn of(doc: &Document) -> Self {
        let parts = doc.log().into_iter().flat_map(|log| &log.parts);
        Self {
            kb: (doc.size() as f64 / 102.4).round() / 10.0,
            entries: doc.entries().len(),
            lines: parts.map(|part| doc.slice(&part.body).lines().count()).sum(),
        }
    }
}

fn cutoff(project: &Project) -> Date {
    project.env().days_ago(project.config().recent_days)
}

/// Strikes superseded entries and archives the struck ones that are older than `recent_days`.
/// Also returns the number struck.
pub fn automatic_steps(project: &Project, file: &OpenFile) -> Result<(Archival, usize)> {
    let links = file.log()?.supersessions();
    // With two entries that supersede each other, someone has to choose.
    let is_settled = |target: &Entry, by: &Entry| {
        target.date < by.date
            || by.reference().is_none_or(|own| !target.supersedes.contains(&own))
                && target.date == by.date
    };
    let checked = if project.config().supersede_check { links.as_slice() } else { &[] };
    let sure = checked.iter().filter_map(|link| match link.unstruck() {
        [target] if is_settled(target, link.by) => Some((target.span.start, *target)),
        _ => None,
    });
    let targets: BTreeMap<usize, &Entry> = sure.collect();
    let struck = file.edited(targets.values().flat_map(|entry| entry.strike(&file.doc)).collect());
    let cutoff = cutoff(project);
    let is_due = |entry: &Entry, date| date <= cutoff && entry.is_obsolete(&struck.doc);
    Ok((archive::plan(project, &struck, is_due)?, targets.len()))
}

impl LogPlan {
    pub fn new(project: &Project, file: &OpenFile) -> Result<Self> {
        let (config, cutoff) = (project.config(), cutoff(project));
        let doc = Document::parse(secrets::masked(file.doc.text()));
        let log = doc.log().unwrap_or(file.log()?);
        let item = |entry: &Entry| PlanEntry {
            line: doc.line_number(entry.span.start),
            date: entry.date_text.clone(),
            topic: entry.tag.clone().unwrap_or_default(),
            head: clip(&entry.body, 90),
            ..PlanEntry::default()
        };
        let request = Request {
            files: Some(project.log_file().into_iter().collect()),
            subjects: Some(&[Subject::Claims, Subject::Text, Subject::Safety]),
            ..Request::default()
        };
        let findings = check::run(project, &request).findings;
        let changelog = project.changelog();
        let mirrored = changelog.iter().flat_map(|changelog| log.mirrored(&changelog.doc));
        let settled = log.settled_topics(config.topic_cluster, cutoff);
        let topic = |(tag, entries): &(&str, Vec<&Entry>)| Topic {
            topic: (*tag).to_owned(),
            count: entries.len(),
            dates: entries.iter().map(|entry| entry.date_text.clone()).collect(),
        };
        let is_old = |entry: &&Entry| entry.last_day().is_some_and(|day| day <= cutoff);
        let old: Vec<PlanEntry> = log.entries.iter().filter(is_old).map(item).collect();
        Ok(Self {
            file: file.name.clone(),
            today: project.env().today().to_string(),
            size: Size::of(&doc),
            size_after_apply: Size::of(&automatic_steps(project, file)?.0.after.doc),
            size_after_age_out: Size::of(
                &archive::plan(project, file, |_, date| date <= cutoff)?.after.doc,
            ),
            thresholds: serde_json::json!({
                "entries_recommend": config.entries_recommend,
                "lines_recommend": config.lines_recommend,
                "file_recommend_kb": config.file_recommend_kb,
            }),
            supersede: findings
                .iter()
                .filter(|found| found.check == "supersedes")
                .map(|found| format!("line {}: {}", found.line, found.message))
                .collect(),
            mirror: mirrored
                .map(|(entry, versions)| PlanEntry {
                    versions: versions.into_iter().map(str::to_owned).collect(),
                    ..item(entry)
                })
                .collect(),
            merge: clusters(&doc, log, config.merge_cluster),
            graduate: settled.iter().map(topic).collect(),
            split: log
                .live()
                .filter(|entry| entry.full_length() > config.mega_entry_chars)
                .map(|entry| PlanEntry { chars: Some(entry.full_length()), ..item(entry) })
                .collect(),
            stale: stale(log, &findings)
                .into_values()
                .map(|(entry, missing)| PlanEntry { missing, ..item(entry) })
                .collect(),
            age_out: AgeOut {
                cutoff: cutoff.to_string(),
                count: old.len(),
                entries: old,
                graduate_first: settled.iter().map(|(tag, _)| (*tag).to_owned()).collect(),
                command: format!("evolve-md archive --cutoff {cutoff} --apply"),
            },
        })
    }
}

/// Wherever `least` entries fall within two days, groups those that share a subject. Newest first.
fn clusters(doc: &Document, log: &Log, least: usize) -> Vec<Cluster> {
    let mut dated: Vec<(Date, &Entry)> = log
        .live()
        .filter(|entry| !entry.is_graduation())
        .filter_map(|entry| Some((entry.date?, entry)))
        .collect();
    dated.sort_by_key(|(date, _)| std::cmp::Reverse(*date));
    let (mut clusters, mut rest) = (Vec::new(), dated.as_slice());
    while let Some((day, _)) = rest.first() {
        let count = rest.partition_point(|(date, _)| *date >= day.saturating_sub(1.day()));
        if count < least {
            rest = &rest[rest.partition_point(|(date, _)| date == day)..];
            continue;
        }
        let burst: Vec<&Entry> = rest[..count].iter().map(|(_, entry)| *entry).collect();
        for group in subjects::group(&burst).iter().filter(|group| group.len() > 1) {
            let lines = group.iter().map(|entry| doc.line_number(entry.span.start));
            clusters.push(Cluster {
                date: day.to_string(),
                count: group.len(),
                topics: group.iter().filter_map(|entry| entry.tag.clone()).collect(),
                lines: lines.collect(),
            });
        }
        rest = &rest[count..];
    }
    clusters
}

/// The entries with a false claim, by offset, each with the text of those claims.
fn stale<'a>(log: &'a Log, findings: &[Finding]) -> BTreeMap<usize, (&'a Entry, Vec<String>)> {
    let mut stale = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding.is_falsehood) {
        if let Some(entry) = log.entry_at(finding.span.start) {
            let (_, claims) = stale.entry(entry.span.start).or_insert((entry, Vec::new()));
            claims.push(finding.text.clone());
        }
    }
    stale
}
