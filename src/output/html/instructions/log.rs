//! The report's section on the log: its totals by tag, and its entries by age.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use super::excerpt;
use super::parts::{Privacy, WITHHELD, bar, folded};
use crate::base::text::{clip, count, kilobytes, printable};
use crate::markdown::{Document, Entry};
use crate::project::Project;

const QUARTER_DAYS: u32 = 90;
/// Characters that are shown.
const TAG_LIMIT: usize = 40;
const BODY_LIMIT: usize = 110;

pub fn render(project: &Project, privacy: Privacy) -> Markup {
    let Some(log) = project.log_file().filter(|log| !log.doc.entries().is_empty()) else {
        return html! { p.muted { "There are no entries. " code { "evolve-md init" } " adds the log, and " code { "evolve-md note" } " an entry." } };
    };
    if privacy.withholds(&log.name) {
        return html! { p.muted { (WITHHELD) } };
    }
    let doc = &log.doc;
    let mut entries: Vec<&Entry> = doc.entries().iter().collect();
    entries.sort_by_key(|entry| Reverse(doc.size_of(&entry.span)));
    let tally = |entries: &[&Entry]| {
        let bytes = entries.iter().map(|entry| doc.size_of(&entry.span)).sum();
        format!("{}, {}", count(entries.len(), "entry"), kilobytes(bytes))
    };
    html! {
        p { code { (printable(&log.name)) } " has " (tally(&entries)) ". The largest come first in each table." }
        h3 { "By tag" }
        (by_tag(doc))
        @for (title, group) in by_age(project, &entries) {
            @if !group.is_empty() {
                h3 { (title) span.muted { ": " (tally(&group)) } }
                (folded(&group, |entries| table(doc, entries)))
            }
        }
    }
}

#[derive(Default)]
struct TagTotal {
    entries: usize,
    bytes: usize,
}

fn by_tag(doc: &Document) -> Markup {
    let mut totals: BTreeMap<Option<&str>, TagTotal> = BTreeMap::new();
    for entry in doc.entries() {
        let total = totals.entry(entry.tag.as_deref()).or_default();
        total.entries += 1;
        total.bytes += doc.size_of(&entry.span);
    }
    let mut rows = Vec::from_iter(totals);
    rows.sort_by_key(|(_, total)| Reverse(total.bytes));
    let scale = rows.first().map_or(0, |(_, total)| total.bytes);
    folded(&rows, |rows| {
        html! {
            table.bars.tags aria-label="Size by tag" { @for (tag, total) in rows { tr {
                td {
                    @if let Some(tag) = tag { (excerpt::render(tag, TAG_LIMIT)) } @else { i { "no tag" } }
                    " " small.muted { (count(total.entries, "entry")) }
                }
                td.number { (kilobytes(total.bytes)) }
                td { (bar(total.bytes, scale)) }
            } } }
        }
    })
}

/// Every entry is in one group. The first has those that `compact` would not yet archive.
fn by_age<'a>(project: &Project, entries: &[&'a Entry]) -> [(String, Vec<&'a Entry>); 5] {
    let recent = project.config().recent_days;
    let old = recent.max(QUARTER_DAYS);
    let titles = [
        format!("Under {} old", count(recent as usize, "day")),
        format!("{recent} to {} days old", old - 1),
        format!("{old} days or older"),
        "Undated".to_owned(),
        "Struck".to_owned(),
    ];
    let mut groups = titles.map(|title| (title, Vec::new()));
    for entry in entries {
        let group = match entry.last_day() {
            _ if entry.is_struck => 4,
            None => 3,
            Some(day) if day <= project.env().days_ago(old) => 2,
            Some(day) if day <= project.env().days_ago(recent) => 1,
            Some(_) => 0,
        };
        groups[group].1.push(*entry);
    }
    groups
}

fn table(doc: &Document, entries: &[&Entry]) -> Markup {
    html! {
        table.entries {
            thead { tr { th { "Date" } th.number { "Size" } th.number { "Line" } th { "Entry" } } }
            tbody { @for entry in entries { tr {
                td { (clip(&entry.date_text, 20)) }
                td.number { (kilobytes(doc.size_of(&entry.span))) }
                td.number { (doc.line_number(entry.span.start)) }
                td { @if let Some(tag) = &entry.tag { b { (excerpt::render(tag, TAG_LIMIT)) } " — " } (excerpt::render(&entry.body, BODY_LIMIT)) }
            } } }
        }
    }
}
