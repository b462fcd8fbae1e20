//! Inserts entries into the log, following its order and spacing.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use jiff::civil::Date;

use crate::base::finding::Edit;
use crate::markdown::{Document, Entry, Log, LogPart};
use crate::project::OpenFile;

/// The file with `edits` applied and these entries inserted by date.
pub(super) fn add(file: &OpenFile, new: &[(Date, &str)], edits: Vec<Edit>) -> Result<OpenFile> {
    let log = file.log()?;
    let after = file.edited([edits, insertions(&file.doc, log, new.to_vec())].concat());
    ensure!(
        after.doc.entries().len() == log.entries.len() + new.len(),
        "the log in {} ends in an open code block or comment; close it",
        file.name
    );
    Ok(after)
}

/// Newest first, unless the log is mostly oldest first.
fn insertions(doc: &Document, log: &Log, mut new: Vec<(Date, &str)>) -> Vec<Edit> {
    let (part, newline) = (log.recent(), doc.newline());
    let entries: Vec<&Entry> =
        log.entries.iter().filter(|entry| part.body.contains(&entry.span.start)).collect();
    let dates: Vec<_> = entries.iter().filter_map(|entry| entry.date).collect();
    let trend: isize = dates.windows(2).map(|pair| pair[1].cmp(&pair[0]) as isize).sum();
    let is_oldest_first = trend > 0;
    if is_oldest_first {
        new.sort_by_key(|(date, _)| *date);
    } else {
        new.sort_by_key(|(date, _)| Reverse(*date));
    }
    let ended = |text: &str| text.replace('\n', newline) + newline;
    let Some(last) = entries.last() else {
        let lines: String = new.iter().map(|(_, text)| ended(text)).collect();
        return vec![into_empty(doc, log, part, lines)];
    };
    let is_spaced =
        entries.len() > 1 && entries.windows(2).all(|pair| pair[0].span.end < pair[1].span.start);
    let gap = if is_spaced { newline } else { "" };
    let (mut edits, mut below) = (Vec::new(), String::new());
    for (date, text) in new {
        let is_newer = |entry: &Entry| entry.date > Some(date);
        match entries.iter().find(|entry| is_newer(entry) == is_oldest_first) {
            Some(next) => edits.push(Edit::insert(next.span.start, ended(text) + gap)),
            None => below += &format!("{gap}{}", ended(text)),
        }
    }
    if !below.is_empty() {
        let at = last.span.end;
        edits.push(Edit::insert(at, format!("{}{below}", line_break(doc, at))));
    }
    edits
}

fn into_empty(doc: &Document, log: &Log, part: &LogPart, lines: String) -> Edit {
    let mut teasers = log.teasers.iter().map(|teaser| teaser.span.start);
    if let Some(first) = teasers.find(|at| part.body.contains(at)) {
        return Edit::insert(first, lines);
    }
    // Below a note on the format, and above whatever else follows the heading.
    let is_note = |line: &&str| line.trim().is_empty() || line.starts_with('>');
    let notes = doc.slice(&part.body).lines().take_while(is_note);
    let last = notes
        .filter(|line| !line.trim().is_empty())
        .last()
        .map_or(part.heading.start, |note| doc.span_of(note).start);
    let (at, newline) = (doc.full_line(last).end.max(part.body.start), doc.newline());
    let is_followed = !doc.text()[at..].lines().next().unwrap_or_default().trim().is_empty();
    let gap = if is_followed { newline } else { "" };
    Edit::insert(at, format!("{}{newline}{lines}{gap}", line_break(doc, at)))
}

fn line_break(doc: &Document, at: usize) -> &'static str {
    if doc.text()[..at].ends_with('\n') { "" } else { doc.newline() }
}
