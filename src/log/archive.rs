//! Moving entries from the log to quarterly files.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use jiff::civil::Date;

use super::topics::Topics;
use crate::base::finding::{Edit, apply_edits};
use crate::base::paths;
use crate::base::store::{Changes, FileChange};
use crate::base::text::{Span, count, quote};
use crate::markdown::trailer::{self, Trailer};
use crate::markdown::{Document, Entry, Log, Teaser, imports};
use crate::project::{ARCHIVE_DIR, OpenFile, Project, Source};

pub struct Archival {
    /// The archives come first, so that an interruption cannot lose an entry.
    pub changes: Changes,
    /// The labels of the entries that move, by the file that they move to.
    pub moved: BTreeMap<String, Vec<String>>,
    /// A sentence for each thing that was due to move but stays.
    pub left: Vec<String>,
    pub after: OpenFile,
}

fn quarter_of(date: Date) -> String {
    format!("{}-Q{}", date.year(), (date.month() + 2) / 3)
}

/// The entries in the archives of a log.
pub fn entries(project: &Project, log: &Source) -> impl Iterator<Item = Entry> + use<> {
    project.archives(log).into_iter().flat_map(|archive| archive.doc.dated_items())
}

/// Archives the dated entries for which `is_due` holds.
pub fn plan(
    project: &Project,
    file: &OpenFile,
    is_due: impl Fn(&Entry, Date) -> bool,
) -> Result<Archival> {
    let (log, imports) = (file.log()?, live_imports(project, file));
    let mut quarters: BTreeMap<String, Vec<(String, Span)>> = BTreeMap::new();
    let (mut leaving, mut left) = (Vec::new(), Vec::new());
    for entry in &log.entries {
        let Some(date) = entry.last_day().filter(|date| is_due(entry, *date)) else { continue };
        let (label, span) = (entry.label(), trailer::without_rule(&file.doc, entry.span.clone()));
        let line_at = |at| quote(file.doc.line(at));
        if let Some(Trailer::Unclear(at)) = trailer::find(&file.doc, &entry.span) {
            left.push(format!(
                "{label} stays, because {} may be a rule; indent that line, or put a blank one above it.",
                line_at(at)
            ));
        } else if let Some((_, path)) = imports.range(span.clone()).next() {
            left.push(format!(
                "{label} stays, because it imports {}, which would stop loading; move the import out of the entry.",
                quote(path)
            ));
        } else {
            if span != entry.span {
                left.push(format!(
                    "{} stays, because it is no part of {label}.",
                    line_at(span.end)
                ));
            }
            leaving.push(span.clone());
            quarters.entry(quarter_of(date)).or_default().push((label, span));
        }
    }

    let (mut changes, mut moved, mut totals) =
        (Changes::default(), BTreeMap::new(), BTreeMap::new());
    for (quarter, entries) in &quarters {
        let (labels, spans): (Vec<String>, Vec<Span>) = entries.iter().cloned().unzip();
        let name = paths::child(&file.archive_dir, &format!("{quarter}.md"));
        let archive = OpenFile::at(project, &project.repo().absolute(&name))?;
        let (change, held) = append_entries(archive, quarter, file, &spans)?;
        changes.push(change);
        totals.insert(quarter.as_str(), held);
        moved.insert(name, labels);
    }
    let (mut edits, anchor) = teasers(&file.doc, log, &totals);
    edits.extend(removals(&file.doc, &leaving, anchor));
    let after = file.edited(edits);
    ensure!(
        after.doc.entries().len() + leaving.len() == log.entries.len(),
        "moving these entries would change how the rest of {} reads, so nothing was changed; `evolve-md check` lists the malformed ones",
        file.name
    );
    changes.push(after.change.clone());
    Ok(Archival { changes, moved, left, after })
}

/// The imports that load a file, by offset. They would load nothing from an archive.
pub(super) fn live_imports(project: &Project, file: &OpenFile) -> BTreeMap<usize, String> {
    let found = imports::find(&file.doc).into_iter();
    found
        .filter(|import| !import.is_accidental && file.would_import(project, &import.path))
        .map(|import| (import.span.start, import.path))
        .collect()
}

/// Adds entries to an archive. Also returns all the entries that it then holds.
fn append_entries(
    archive: OpenFile,
    quarter: &str,
    file: &OpenFile,
    entries: &[Span],
) -> Result<(FileChange, Vec<Entry>)> {
    let old = archive.doc.dated_items();
    // An earlier run may have stopped after writing this file.
    let mut present: HashMap<String, usize> = HashMap::new();
    for entry in &old {
        *present.entry(with_lf(archive.doc.slice(&entry.span))).or_default() += 1;
    }
    let mut new = Vec::new();
    for text in entries.iter().map(|span| relinked(file, span)) {
        match present.get_mut(&text) {
            Some(copies) if *copies > 0 => *copies -= 1,
            _ => new.push(text),
        }
    }
    if new.is_empty() {
        return Ok((archive.change, old));
    }
    let (name, lines) = (archive.name.clone(), new.concat());
    let mut archive = match old.last() {
        _ if archive.doc.text().trim().is_empty() => archive.extended(&format!(
            "# Archived Decisions & Learnings — {quarter}\n\nEntries that left the log, word for word.\n\n{lines}"
        )),
        Some(last) if last.span.end == archive.doc.text().len() => {
            let change = archive.change.clone().append(&lines);
            OpenFile { doc: Document::parse(change.text()), change, ..archive }
        }
        _ => archive.extended(&lines),
    };
    let held = archive.doc.dated_items();
    ensure!(
        held.len() == old.len() + new.len(),
        "{name} ends in an open code block or comment, so nothing was changed; close it"
    );
    let definitions = definitions(file, &lines, archive.doc.text());
    if !definitions.is_empty() {
        archive = archive.extended(&definitions);
    }
    Ok((archive.change, held))
}

/// With LF line endings, and exactly one at the end.
fn with_lf(lines: &str) -> String {
    lines.replace("\r\n", "\n").trim_end_matches('\n').to_owned() + "\n"
}

/// The lines of a span, with relative links made to work from the archive.
pub(super) fn relinked(file: &OpenFile, span: &Span) -> String {
    let edits = file.doc.link_edits(span, |path, _| Some(file.link_from(&file.archive_dir, path)));
    with_lf(&apply_edits(file.doc.slice(span), edits))
}

/// Copies of the `[label]: target` lines that the moved text needs and the archive lacks.
pub(super) fn definitions(file: &OpenFile, moved: &str, archive: &str) -> String {
    let (moved, archive) = (moved.to_lowercase(), archive.to_lowercase());
    file.doc
        .link_definitions()
        .filter(|(label, _)| moved.contains(label) && !archive.contains(&format!("{label}:")))
        .map(|(_, span)| relinked(file, span))
        .collect()
}

/// The edits that leave one up-to-date teaser for each quarter. If the log had no teaser, also the
/// offset at which the new ones go.
fn teasers(
    doc: &Document,
    log: &Log,
    totals: &BTreeMap<&str, Vec<Entry>>,
) -> (Vec<Edit>, Option<usize>) {
    let in_recent = log.entries.iter().rfind(|entry| !entry.is_historic).or(log.entries.last());
    let anchor = if log.teasers.is_empty() { in_recent.map(|entry| entry.span.end) } else { None };
    let (mut edits, mut needs_break) = (Vec::new(), !doc.text().ends_with('\n'));
    for (quarter, held) in totals.iter().rev() {
        let (number, path) = (count(held.len(), "entry"), format!("{ARCHIVE_DIR}/{quarter}.md"));
        let topics = Topics::of(held);
        let mut own = log.teasers.iter().filter(|teaser| teaser.quarter == *quarter);
        if let Some(first) = own.next() {
            edits.push(Edit::replace(first.count.clone(), number));
            // A teaser to which someone has added words keeps its ending.
            let plain_ending = |teaser: &Teaser| {
                let rest = doc.text()[teaser.count.end..teaser.span.end].trim_end();
                let ending = rest.split_once(&path)?.1;
                (!rest.contains('\n') && topics.is_generated(ending)).then(|| doc.span_of(ending))
            };
            edits.extend(plain_ending(first).map(|span| Edit::replace(span, topics.ending())));
            for extra in own.filter(|extra| plain_ending(extra).is_some()) {
                edits.push(Edit::delete(extra.span.clone()));
            }
            continue;
        }
        let older = log.teasers.iter().find(|teaser| teaser.quarter.as_str() < *quarter);
        let below_all = log.teasers.last().map(|teaser| teaser.span.end).or(anchor);
        let Some(at) = older.map(|teaser| teaser.span.start).or(below_all) else { continue };
        if at == doc.text().len() && std::mem::take(&mut needs_break) {
            edits.push(Edit::insert(at, doc.newline()));
        }
        let line = format!("- {quarter} — **archived** — {number} → {path}{}", topics.ending());
        edits.push(Edit::insert(at, line + doc.newline()));
    }
    (edits, anchor)
}

/// Deletes runs of entries, with the blank lines that would otherwise pile up.
fn removals(doc: &Document, spans: &[Span], anchor: Option<usize>) -> Vec<Edit> {
    let text = doc.text();
    let mut runs: Vec<Span> = Vec::new();
    for span in spans {
        match runs.last_mut() {
            Some(run) if Some(run.end) != anchor && text[run.end..span.start].trim().is_empty() => {
                run.end = span.end
            }
            _ => runs.push(span.clone()),
        }
    }
    let widen = |run: Span| {
        let blank_after =
            text[run.end..].split_inclusive('\n').next().filter(|line| line.trim().is_empty());
        let is_blank_before = doc.line(run.start - 1).trim().is_empty();
        // Keep a blank line, or a rule that followed the run would join the entry above.
        let next = doc.log().and_then(|log| log.entry_at(run.end));
        let is_cut = next.is_some_and(|entry| entry.span.start < run.end);
        if is_cut && !is_blank_before {
            return Edit::replace(run, doc.newline());
        }
        let extra = if is_blank_before && Some(run.end) != anchor {
            blank_after.map_or(0, str::len)
        } else {
            0
        };
        Edit::delete(run.start..run.end + extra)
    };
    runs.into_iter().map(widen).collect()
}
