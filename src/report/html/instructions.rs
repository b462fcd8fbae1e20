//! The report page: tokens, size over time, the log, and the findings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use crate::document::Entry;
use crate::finding::{Finding, Report};
use crate::project::Project;
use crate::project::cost::{Costs, FileCost};
use crate::project::growth::{self, Sample};
use crate::report::{context, tally};
use crate::review::queue::Queue;
use crate::revision::grade;
use crate::text::{clip, count, kilobytes, printable};

/// Rows of a chart that are shown before the rest are folded away.
const ROWS: usize = 10;
const QUARTER_DAYS: u32 = 90;
const WITHHELD: &str = "Left out, as git ignores the file but not this page.";

/// A page that `may_be_committed` quotes nothing from a file that git ignores.
pub fn render(project: &Project, mut report: Report, may_be_committed: bool) -> String {
    let repo = project.repo();
    let is_withheld = |name: &str| may_be_committed && repo.keeps_private(&repo.located(name));
    for finding in report.findings.iter_mut().filter(|finding| is_withheld(&finding.file)) {
        finding.excerpt = None;
        finding.message = WITHHELD.to_owned();
    }
    let mut costs = Costs::of(project, None);
    for file in costs.launch.iter_mut().filter(|file| is_withheld(&file.file)) {
        for (index, section) in file.sections.iter_mut().enumerate() {
            section.own.title = format!("Section {}", index + 1);
        }
    }
    let (report, log) = (&report, project.log_file());
    let hides_tags = log.as_ref().is_some_and(|log| is_withheld(&log.name));
    let entries = log.as_ref().map_or(&[][..], |log| log.doc.entries());
    let name = printable(&project.repo().root().file_name().unwrap_or_default().to_string_lossy());
    let sections = [
        ("tokens", "Where the tokens go", tokens(&costs)),
        ("size", "Size over time", size(&growth::sizes(project), project.config().file_budget())),
        (
            "log",
            "The log by tag and age",
            if hides_tags {
                html! { p.muted { (WITHHELD) } }
            } else {
                tags(project, entries)
            },
        ),
        ("findings", "Findings", findings(report)),
    ];
    let files = Vec::from_iter(project.files().iter().map(|file| file.source.clone().into()));
    let known = Queue::unranked(project, &files).coverage;
    let figures = [
        (
            grade(report).to_string(),
            tally(report.severities()).unwrap_or_else(|| "no findings".to_owned()),
        ),
        (costs.total.tokens.to_string(), "tokens at launch, estimated".to_owned()),
        (kilobytes(costs.total.bytes), format!("in {}", count(costs.launch.len(), "file"))),
        (entries.len().to_string(), "entries in the log".to_owned()),
        (
            format!("{} + {}", known.proved, known.confirmed),
            format!("statements proved and confirmed; {} unreviewed", known.unreviewed),
        ),
    ];
    let body = html! {
        header {
            h1 { (name) }
            div.muted { "Instruction files on " (project.env().today()) }
            div.figures { @for (figure, label) in figures { div.card { b { (figure) } span.muted { (label) } } } }
            nav aria-label="Sections" { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } } }
        }
        main { @for (id, title, content) in &sections { section.card id=(id) { h2 { (title) } (content) } } }
    };
    super::page(&format!("{name}: instruction files"), include_str!("instructions.css"), &body)
}

/// Labelled bars on one scale, longest first. A bar of several parts has a tone for each.
fn bars(mut rows: Vec<(String, Vec<usize>)>, scale: usize, unit: &str) -> Markup {
    let total = |parts: &[usize]| parts.iter().sum::<usize>();
    rows.sort_by_key(|(_, parts)| Reverse(total(parts)));
    let table = |rows: &[(String, Vec<usize>)]| {
        html! {
            table.bars aria-label=(unit) { @for (label, parts) in rows { tr {
                td { (clip(label, 90)) }
                td.number { (total(parts)) }
                td { div.bar { @for (tone, part) in parts.iter().enumerate().filter(|(_, part)| **part > 0) {
                    i class=[(parts.len() > 1).then(|| format!("age-{tone}"))] style={ "width:" (part * 100 / scale.max(1)) "%" } title=(part) {}
                } } }
            } } }
        }
    };
    let (first, rest) = rows.split_at(rows.len().min(ROWS));
    html! { (table(first)) @if !rest.is_empty() { details { summary.muted { (rest.len()) " more" } (table(rest)) } } }
}

fn tokens(costs: &Costs) -> Markup {
    let widest = costs
        .launch
        .iter()
        .flat_map(|file| &file.sections)
        .map(|section| &section.own)
        .map(|section| section.weight.tokens)
        .max()
        .unwrap_or(0);
    let sections = |file: &FileCost| {
        file.sections
            .iter()
            .map(|section| (section.own.title.clone(), vec![section.own.weight.tokens]))
            .collect()
    };
    let later = costs.on_demand.iter().map(|file| {
        (format!("{} ({})", file.file, context::reason(file)), vec![file.weight.tokens])
    });
    html! {
        @if costs.launch.is_empty() { p.muted { "No instruction file loads here." } }
        @for file in &costs.launch {
            details open[file.weight.tokens * 10 >= costs.total.tokens] {
                summary { code { (printable(&file.file)) } " " span.muted { (count(file.weight.tokens, "token")) ", " (printable(&context::reason(file))) } }
                (bars(sections(file), widest, "Tokens by section"))
            }
        }
        @if let Some(widest) = costs.on_demand.iter().map(|file| file.weight.tokens).max() {
            details { summary { (count(costs.on_demand.len(), "file")) " loaded on demand" } (bars(later.collect(), widest, "Tokens by file")) }
        }
        @for file in &costs.not_loaded { p.muted { "Not loaded: " code { (printable(&file.file)) } ", as " (printable(&file.cause)) "." } }
    }
}

fn size(samples: &[Sample], budget: usize) -> Markup {
    const LEFT: f64 = 64.0;
    const RIGHT: f64 = 930.0;
    const TOP: f64 = 12.0;
    const BOTTOM: f64 = 180.0;
    let [first, .., last] = samples else {
        return html! { p.muted { "There is no history to show." } };
    };
    let most = samples.iter().map(|sample| sample.bytes).max().unwrap_or(0).max(1);
    let days = |sample: &Sample| sample.date.duration_since(first.date).as_secs_f64();
    let x = |sample: &Sample| {
        if days(last) > 0.0 { LEFT + (RIGHT - LEFT) * days(sample) / days(last) } else { LEFT }
    };
    let y = |bytes: usize| BOTTOM - (BOTTOM - TOP) * bytes as f64 / most as f64;
    let steps: String =
        samples.iter().map(|sample| format!("H{:.1}V{:.1}", x(sample), y(sample.bytes))).collect();
    let summary = format!(
        "The project's launch files went from {} on {} to {} today.",
        kilobytes(first.bytes),
        first.date,
        kilobytes(last.bytes)
    );
    html! {
        p.muted { (summary) }
        svg viewBox="0 0 940 204" role="img" aria-label=(summary) {
            @for bytes in [0, most / 2, most] {
                line.axis x1=(LEFT) x2=(RIGHT) y1=(y(bytes)) y2=(y(bytes)) {}
                text x=(LEFT - 8.0) y=(y(bytes) + 4.0) text-anchor="end" { (kilobytes(bytes)) }
            }
            path.size d={ "M" (LEFT) " " (BOTTOM) (steps) "H" (RIGHT) "V" (BOTTOM) } {}
            @if budget <= most {
                line.budget x1=(LEFT) x2=(RIGHT) y1=(y(budget)) y2=(y(budget)) {}
                text x=(LEFT + 6.0) y=(y(budget) + 15.0) { "budget for one file" }
            }
            text x=(LEFT) y="198" { (first.date) }
            text x=(RIGHT) y="198" text-anchor="end" { (last.date) }
        }
    }
}

fn tags(project: &Project, entries: &[Entry]) -> Markup {
    let recent = project.config().recent_days;
    let ages = [
        format!("last {recent} days"),
        format!("last {QUARTER_DAYS} days"),
        "older".to_owned(),
        "struck".to_owned(),
    ];
    let mut by_tag: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for entry in entries {
        let is_within =
            |days: &u32| entry.last_day().is_some_and(|day| day >= project.env().days_ago(*days));
        let age = if entry.is_struck {
            3
        } else {
            [recent, QUARTER_DAYS].iter().position(is_within).unwrap_or(2)
        };
        by_tag
            .entry(entry.tag.as_deref().unwrap_or("(no tag)"))
            .or_insert_with(|| vec![0; ages.len()])[age] += 1;
    }
    let Some(widest) = by_tag.values().map(|parts| parts.iter().sum()).max() else {
        return html! { p.muted { "There are no entries. " code { "evolve-md init" } " adds the log, and " code { "evolve-md note" } " an entry." } };
    };
    html! {
        p.muted { (count(by_tag.len(), "tag")) @for (age, label) in ages.iter().enumerate() {
            i class={ "key age-" (age) } {} (label) ": " (by_tag.values().map(|parts| parts[age]).sum::<usize>())
        } }
        (bars(by_tag.into_iter().map(|(tag, parts)| (tag.to_owned(), parts)).collect(), widest, "Entries by tag"))
    }
}

fn findings(report: &Report) -> Markup {
    html! {
        @if report.findings.is_empty() { p.muted { "None." } }
        @for each in &report.findings { (finding(each)) }
        @for skipped in &report.skipped { p.muted { "Skipped (" (skipped.check) "): " (printable(&skipped.reason)) } }
    }
}

fn finding(finding: &Finding) -> Markup {
    html! {
        article class={ "finding " (finding.severity.name()) } {
            b { (finding.severity.name()) } " " code { (printable(&finding.file)) ":" (finding.line) } " " span.muted { (finding.check) }
            p { @for (index, piece) in printable(&finding.message).split('`').enumerate() {
                @if index % 2 == 1 { code { (piece) } } @else { (piece) }
            } }
            @if let Some(excerpt) = &finding.excerpt {
                @let (line, marked) = (&excerpt.line, &excerpt.marked);
                pre { (printable(&line[..marked.start])) mark { (printable(&line[marked.clone()])) } (printable(&line[marked.end..])) }
            }
            @if finding.fix.is_some() { p.muted { code { "evolve-md check --fix" } " mends this." } }
        }
    }
}
