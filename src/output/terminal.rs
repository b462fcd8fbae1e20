//! Findings in the style of rustc. Colour is always written; the output stream strips it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::groups::{self, FindingGroup, SharedCause};
use super::screen::keep_styles;
use crate::base::finding::{Action, Finding, Report, Severity, Skipped};
use crate::base::text::{clip, count, printable};

/// From this many findings, which no longer fit a screen, a count per check is added.
const SUMMARY_FROM: usize = 10;
/// How many more findings of a group to list. Those in a file that loads at launch are all listed.
const LISTED: usize = 5;

pub fn render(report: &Report, files_checked: usize) -> String {
    let renderer = Renderer::styled().term_width(110);
    let groups = groups::by_cause(&report.findings);
    let mut out: String = groups.iter().map(|group| draw(&renderer, group) + "\n\n").collect();
    for skipped in &report.skipped {
        let title = Level::NOTE
            .with_name("skipped")
            .primary_title(printable(&skipped.reason))
            .id(&skipped.check);
        out += &(keep_styles(&renderer.render(&[Group::with_title(title)])) + "\n");
    }
    if report.findings.len() >= SUMMARY_FROM {
        out += &by_check(report);
    }
    let fixable = report.findings.iter().filter(|finding| finding.fix.is_some()).count();
    out += &match (super::tally(report.severities()), files_checked) {
        (None, 0) => "No instruction files here; `evolve-md init` starts one".to_owned(),
        (tally, _) => {
            let found = tally.as_deref().unwrap_or("no findings");
            format!("Checked {}: {found}", count(files_checked, "file"))
        }
    };
    if fixable > 0 {
        out += &format!("; `evolve-md check --fix` corrects {fixable}");
    }
    out + ".\n"
}

/// One line a finding, in the form that editors and `grep` read.
pub fn short(report: &Report) -> String {
    let finding = |finding: &Finding| {
        let column =
            if finding.is_whole_file { String::new() } else { format!(":{}", finding.column) };
        let place = format!("{}{}{column}", finding.path(), finding.line_suffix());
        let (severity, check) = (finding.severity.name(), &finding.check);
        printable(&format!("{place}: {severity}[{check}]: {}", finding.message)) + "\n"
    };
    report.findings.iter().map(finding).collect()
}

/// What `short` leaves out, for standard error.
pub fn skipped(report: &Report) -> String {
    let line = |it: &Skipped| printable(&format!("skipped[{}]: {}", it.check, it.reason)) + "\n";
    report.skipped.iter().map(line).collect()
}

/// How many findings each check has, the worst and most frequent first.
fn by_check(report: &Report) -> String {
    let mut counts: BTreeMap<(Severity, &str), usize> = BTreeMap::new();
    for finding in &report.findings {
        *counts.entry((finding.severity, &finding.check)).or_default() += 1;
    }
    let mut rows = Vec::from_iter(counts);
    rows.sort_by_key(|((severity, _), count)| (*severity, Reverse(*count)));
    let mut out = String::new();
    for ((severity, check), count) in rows {
        out += &format!("{count:>5}  {:<8} {check}\n", severity.name());
    }
    out + "`evolve-md check --only ID` shows one check; `evolve-md explain ID` describes it.\n\n"
}

/// The first finding in full, and a line for each of the others.
fn draw(renderer: &Renderer, related: &FindingGroup) -> String {
    let (finding, others) = (related.findings[0], &related.findings[1..]);
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Advice => Level::INFO.with_name(level_name(finding)),
    };
    let title = level.primary_title(printable(&finding.message)).id(&finding.check);
    let (mut group, file) = (Group::with_title(title), printable(&finding.path()));
    if let Some(excerpt) = &finding.excerpt {
        let (line, marked) = (&excerpt.line, &excerpt.marked);
        let [before, middle, after] =
            [&line[..marked.start], &line[marked.clone()], &line[marked.end..]].map(printable);
        // The renderer counts the column itself, so what the excerpt left out is padded back.
        let before =
            " ".repeat((finding.column - 1).saturating_sub(before.chars().count())) + &before;
        let middle = if middle.len() > 100 { clip(&middle, 80) } else { middle };
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + middle.len());
        let snippet = Snippet::source(before + &middle + &after).line_start(finding.line);
        group = group.element(snippet.path(file).annotation(mark));
    } else if !finding.is_whole_file {
        group = group.element(Origin::path(file).line(finding.line).char_column(finding.column));
    } else {
        group = group.element(Origin::path(file));
    }
    for (name, fix) in [("fix", &finding.fix), ("suggestion", &finding.suggestion)] {
        let Some(fix) = fix else { continue };
        let text = match (&fix.action, clip(&fix.replacement, 100)) {
            (Action::RenameFile, name) => format!("rename the file to {name}"),
            (_, text) if text.is_empty() => "delete it".to_owned(),
            (_, text) => text,
        };
        group = group.element(Level::HELP.with_name(name).message(printable(&text)));
    }
    if !others.is_empty() {
        group = group.element(Level::NOTE.message(list_others(&related.cause, finding, others)));
    }
    keep_styles(&renderer.render(&[group]))
}

fn list_others(cause: &SharedCause, first: &Finding, others: &[&Finding]) -> String {
    let mut out = format!("{} more {}:", others.len(), cause.in_words());
    let listed = others.iter().filter(|it| it.is_at_launch).count().max(LISTED).min(others.len());
    let mut above = &first.message;
    for other in &others[..listed] {
        let mut line = format!("{}{}", other.path(), other.line_suffix());
        if (other.severity, &other.check) != (first.severity, &first.check) {
            line += &format!(" {}[{}]", level_name(other), other.check);
        }
        let message = if other.message == *above { "likewise" } else { &other.message };
        above = &other.message;
        out += &format!("\n{}", printable(&format!("{line} {message}")));
    }
    if let Some(rest) = super::tally(others[listed..].iter().map(|it| it.severity)) {
        out += &format!("\n… and {rest}; `--format short` lists them all");
    }
    out
}

fn level_name(finding: &Finding) -> &'static str {
    if finding.is_hint { "hint" } else { finding.severity.name() }
}
