//! The section with the findings, by file and by cause, and what each fix would add to the launch.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::grade;
use super::parts::{Privacy, WITHHELD, folded, prose};
use crate::base::finding::{Finding, Report};
use crate::base::text::{count, kilobytes, list, printable};
use crate::output::groups::{self, FileGroup, FindingGroup};
use crate::output::tally;
use crate::project::cost::Weight;
use crate::project::{Project, fix_cost};

/// A report with no more findings than this has every file unfolded.
const FEW_FINDINGS: usize = 10;
/// How many of a file's causes are shown before the rest are folded away.
const MAX_CAUSES: usize = 6;
/// A cause with no more findings than this shows them all.
const SHORT_GROUP: usize = 2;

/// `launch` is the size of all that loads at launch today.
pub fn render(project: &Project, report: &Report, launch: usize, privacy: Privacy) -> Markup {
    let list = FindingList { project, launch, privacy };
    let files = groups::by_file(&report.findings);
    let open = if report.findings.len() <= FEW_FINDINGS {
        files.len()
    } else {
        files.partition_point(FileGroup::is_at_launch).max(1)
    };
    html! {
        (grade::render(report))
        @for file in &files[..open] { (list.file(file, true)) }
        (folded(&files[open..], |files| html! { @for file in files { (list.file(file, false)) } }))
        @for skipped in &report.skipped { p.muted { "Skipped (" (skipped.check) "): " (prose(&skipped.reason)) } }
    }
}

struct FindingList<'a> {
    project: &'a Project,
    launch: usize,
    privacy: Privacy<'a>,
}

impl FindingList<'_> {
    fn file(&self, file: &FileGroup, is_open: bool) -> Markup {
        let (first, rest) = file.causes.split_at(file.causes.len().min(MAX_CAUSES));
        html! {
            details.file open[is_open] {
                summary {
                    code { (printable(file.file)) } " " (summary(&file.causes))
                    @if file.is_at_launch() { " " span.at-launch { "loads at launch" } }
                }
                @for cause in first { (self.cause(cause)) }
                @if !rest.is_empty() {
                    details.more {
                        summary { "Also in this file: " (summary(rest)) }
                        @for cause in rest { (self.cause(cause)) }
                    }
                }
            }
        }
    }

    /// The first finding, and the others folded under it.
    fn cause(&self, group: &FindingGroup) -> Markup {
        let (first, others) = (group.findings[0], &group.findings[1..]);
        html! {
            div class={ "cause " (first.severity.name()) } {
                (self.finding(first))
                @if !others.is_empty() {
                    details open[group.findings.len() <= SHORT_GROUP] {
                        summary { (others.len()) " more " (group.cause.in_words()) }
                        @for finding in others { (self.finding(finding)) }
                    }
                }
            }
        }
    }

    fn finding(&self, finding: &Finding) -> Markup {
        html! {
            article class={ "finding " (finding.severity.name()) } {
                b { (finding.severity.name()) } " " code { (printable(&finding.file)) (finding.line_suffix()) } " " span.muted { (finding.check) }
                @if self.privacy.withholds(&finding.file) { p { (WITHHELD) } }
                @else { (details(finding)) (fix_cost_note(self.project, finding, self.launch)) }
                @if finding.fix.is_some() { p.muted { code { "evolve-md check --fix" } " corrects this." } }
            }
        }
    }
}

/// What a fold holds: how many findings of each severity, and from which checks.
fn summary(causes: &[FindingGroup]) -> Markup {
    let findings = causes.iter().flat_map(|group| &group.findings);
    let checks: BTreeSet<&str> = findings.clone().map(|it| it.check.as_str()).collect();
    let severities = findings.map(|it| it.severity);
    html! {
        span class=[severities.clone().min().map(|worst| format!("tally {}", worst.name()))] { (tally(severities).unwrap_or_default()) }
        " " span.muted { (Vec::from_iter(checks).join(", ")) }
    }
}

fn details(finding: &Finding) -> Markup {
    html! {
        p { (prose(&finding.message)) }
        @if let Some(excerpt) = &finding.excerpt {
            @let (line, marked) = (&excerpt.line, &excerpt.marked);
            pre { (printable(&line[..marked.start])) mark { (printable(&line[marked.clone()])) } (printable(&line[marked.end..])) }
        }
    }
}

fn fix_cost_note(project: &Project, finding: &Finding, launch: usize) -> Markup {
    let files = fix_cost::newly_loaded(project, finding);
    let added = Weight::sum_of(files.iter().map(|file| Weight::of_file(file)));
    let own = project.launch().iter().filter(|file| project.owns(file));
    let budget = project.config().file_ceiling();
    let is_over =
        || own.map(|it| Weight::of_file(&it.source).bytes).sum::<usize>() + added.bytes > budget;
    html! {
        @if !files.is_empty() {
            p.adds {
                "The fix adds " strong { (kilobytes(added.bytes)) } " to the launch, about " (count(added.tokens, "token"))
                ", with " (prose(&list(files.iter().map(|file| &file.name), 3))) ": "
                (kilobytes(launch)) " → " (kilobytes(launch + added.bytes))
                @if is_over() { ", over the budget of " (kilobytes(budget)) } "."
            }
        }
    }
}
