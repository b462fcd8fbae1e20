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
use crate::markdown::{Document, Entry, Link, Log, Teaser, imports, link_path};
use crate::project::{ARCHIVE_DIR, OpenFile, Project};

pub struct Archival {
    /// Archives first, so that stopping at any point leaves every entry somewhere.
    pub changes: Changes,
    /// The labels of the entries that move, by the file that they move to.
    pub moved: BTreeMap<String, Vec<String>>,
    /// What was due to move but stays, each as a sentence.
    pub left: Vec<String>,
    pub after: OpenFile,
}

fn quarter_of(date: Date) -> String {
    format!("{}-Q{}", date.year(), (date.month() + 2) / 3)
}

/// Archives the dated entries that `leaves` picks.
pub fn plan(
    project: &Project,
    file: &OpenFile,
    leaves: impl Fn(&Entry, Date) -> bool,
) -> Result<Archival> {
    let log = file.log()?;
    let dated = log.entries.iter().filter_map(|entry| Some((entry, entry.last_day()?)));
    let due = dated.filter(|(entry, date)| leaves(entry, *date));
    let (mut leaving, mut left) = (Vec::new(), Vec::new());
    let imports = live_imports(project, file);
    for (entry, date) in due {
        let (label, mut own) = (entry.label(), entry.clone());
        let trailer = trailer::find(&file.doc, &entry.span);
        if let Some(Trailer::Rule(at)) = trailer {
            own.span.end = at;
        }
        let line_at = |at| quote(file.doc.line(at));
        if let Some(Trailer::Unclear(at)) = trailer {
            left.push(format!(
                "{label} stays, because {} may be a rule; indent that line, or put a blank one above it.",
                line_at(at)
            ));
        } else if let Some((_, path)) = imports.range(own.span.clone()).next() {
            left.push(format!(
                "{label} stays, because it imports {}, which would stop loading; move the import out of the entry.",
                quote(path)
            ));
        } else {
            if let Some(Trailer::Rule(at)) = trailer {
                left.push(format!("{} stays, because it is no part of {label}.", line_at(at)));
            }
            leaving.push((own, date));
        }
    }
    let mut quarters: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    leaving
        .iter()
        .for_each(|(entry, date)| quarters.entry(quarter_of(*date)).or_default().push(entry));

    let (mut changes, mut moved, mut totals) =
        (Changes::default(), BTreeMap::new(), BTreeMap::new());
    for (quarter, entries) in &quarters {
        let name = paths::child(&file.archive_dir, &format!("{quarter}.md"));
        let archive = OpenFile::at(project, &project.repo().absolute(&name))?;
        let (change, held) = receive(archive, quarter, file, entries)?;
        changes.push(change);
        totals.insert(quarter.as_str(), held);
        moved.insert(name, entries.iter().map(|entry| entry.label()).collect());
    }
    let (mut edits, anchor) = teasers(&file.doc, log, &totals);
    edits.extend(removals(&file.doc, leaving.iter().map(|(entry, _)| entry.span.clone()), anchor));
    let after = file.edited(edits);
    ensure!(
        after.doc.entries().len() + leaving.len() == log.entries.len(),
        "moving these entries would change how the rest of {} reads, so nothing was changed; `evolve-md check` lists the malformed ones",
        file.name
    );
    changes.push(after.change.clone());
    Ok(Archival { changes, moved, left, after })
}

/// The imports that load a file, by their offsets. One in an archive would load nothing.
pub(super) fn live_imports(project: &Project, file: &OpenFile) -> BTreeMap<usize, String> {
    let found = imports::find(&file.doc).into_iter();
    found
        .filter(|import| !import.is_accidental && file.would_import(project, &import.path))
        .map(|import| (import.span.start, import.path))
        .collect()
}

/// The archive with the entries in it, and all that it then holds.
fn receive(
    archive: OpenFile,
    quarter: &str,
    file: &OpenFile,
    entries: &[&Entry],
) -> Result<(FileChange, Vec<Entry>)> {
    let old = archive.doc.dated_items();
    // An earlier run may have stopped after writing this file.
    let mut present: HashMap<String, usize> = HashMap::new();
    old.iter()
        .for_each(|entry| *present.entry(tidy(archive.doc.slice(&entry.span))).or_default() += 1);
    let mut is_present = |text: &String| {
        present.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    let new: Vec<String> = entries
        .iter()
        .map(|entry| relinked(file, &entry.span))
        .filter(|text| !is_present(text))
        .collect();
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

fn tidy(lines: &str) -> String {
    lines.replace("\r\n", "\n").trim_end_matches('\n').to_owned() + "\n"
}

/// The lines of a span, with relative links made to work from the archive.
pub(super) fn relinked(file: &OpenFile, span: &Span) -> String {
    let links = &file.doc.outline.links;
    let from_span = &links[links.partition_point(|link| link.target.start < span.start)..];
    let rebase = |link: &Link| {
        let target = file.doc.slice(&link.target);
        let path = link_path(target)?;
        let start = link.target.start - span.start;
        Some(Edit::replace(start..start + path.len(), file.link_from(&file.archive_dir, path)))
    };
    let edits = from_span.iter().take_while(|link| link.target.end <= span.end).filter_map(rebase);
    tidy(&apply_edits(file.doc.slice(span), edits.collect()))
}

/// Copies of the `[label]: target` lines that the moved text needs.
pub(super) fn definitions(file: &OpenFile, moved: &str, archive: &str) -> String {
    let (moved, archive) = (moved.to_lowercase(), archive.to_lowercase());
    let needed = |link: &&Link| {
        let label = file
            .doc
            .slice(&link.span)
            .split_once("]:")
            .map(|(label, _)| format!("{label}]").to_lowercase());
        label.is_some_and(|label| {
            !label.contains("](")
                && moved.contains(&label)
                && !archive.contains(&format!("{label}:"))
        })
    };
    file.doc.outline.links.iter().filter(needed).map(|link| relinked(file, &link.span)).collect()
}

/// The edits that leave one true teaser for each quarter, and where a first one is inserted.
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
            // One to which someone has added words keeps them.
            let plain_ending = |teaser: &Teaser| {
                let rest = doc.text()[teaser.count.end..teaser.span.end].trim_end();
                let ending = rest.split_once(&path)?.1;
                (!rest.contains('\n') && topics.covers(ending)).then(|| doc.span_of(ending))
            };
            edits.extend(plain_ending(first).map(|span| Edit::replace(span, topics.ending())));
            edits.extend(
                own.filter(|extra| plain_ending(extra).is_some())
                    .map(|extra| Edit::delete(extra.span.clone())),
            );
            continue;
        }
        let older = log
            .teasers
            .iter()
            .find(|teaser| teaser.quarter.as_str() < *quarter)
            .map(|teaser| teaser.span.start);
        let Some(at) = older.or(log.teasers.last().map(|teaser| teaser.span.end)).or(anchor) else {
            continue;
        };
        let line_break = if at == doc.text().len() && std::mem::take(&mut needs_break) {
            doc.newline()
        } else {
            ""
        };
        edits.push(Edit::insert(
            at,
            format!(
                "{line_break}- {quarter} — **archived** — {number} → {path}{}{}",
                topics.ending(),
                doc.newline()
            ),
        ));
    }
    (edits, anchor)
}

/// Deletes runs of entries, with the blank lines that would otherwise pile up.
fn removals(doc: &Document, spans: impl Iterator<Item = Span>, anchor: Option<usize>) -> Vec<Edit> {
    let text = doc.text();
    let mut runs: Vec<Span> = Vec::new();
    for span in spans {
        match runs.last_mut() {
            Some(run) if Some(run.end) != anchor && text[run.end..span.start].trim().is_empty() => {
                run.end = span.end
            }
            _ => runs.push(span),
        }
    }
    let widen = |run: Span| {
        let blank_after =
            text[run.end..].split_inclusive('\n').next().filter(|line| line.trim().is_empty());
        let is_blank_before = doc.line(run.start - 1).trim().is_empty();
        // A rule that trailed the run must not come to trail the entry above.
        let is_cut = doc.log().is_some_and(|log| {
            log.entry_at(run.end).is_some_and(|entry| entry.span.start < run.end)
        });
        if is_cut && !is_blank_before {
            return Edit::replace(run, doc.newline().to_owned());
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
