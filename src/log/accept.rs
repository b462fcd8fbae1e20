//! Moving the lanes' pending notes into the log.

use std::collections::{BTreeMap, HashSet, btree_map};

use anyhow::{Result, ensure};

use super::dating::DateFinder;
use super::fold::{IN_A_LANE, Pending};
use super::note::{self, Refusal};
use super::{archive, headline, insertion};
use crate::base::finding::Edit;
use crate::base::store::Changes;
use crate::base::text::{is_hidden, quote};
use crate::markdown::{Document, Entry};
use crate::project::{OpenFile, Project};

/// The id that selects every note.
const ALL: &str = "all";

#[derive(Default)]
pub struct Acceptance {
    /// The log comes first, so that an interruption cannot lose a note.
    pub changes: Changes,
    pub log_name: String,
    pub added: Vec<String>,
    /// The ids of the notes that the log or its archives had already.
    pub known: Vec<String>,
    /// The notes that stay pending, and why.
    pub refused: Vec<(Pending, String)>,
    pub remarks: Vec<String>,
}

pub fn plan(project: &Project, ids: &[String]) -> Result<Acceptance> {
    ensure!(!project.is_lane(), IN_A_LANE);
    let chosen = select_notes(project, ids)?;
    let mut log = OpenFile::with_log(project)?;
    let mut known: HashSet<String> = log.doc.entries().iter().map(Entry::key).collect();
    if let Some(file) = project.log_file() {
        known.extend(archive::entries(project, &file).map(|entry| entry.key()));
    }

    let mut done = Acceptance { log_name: log.name.clone(), ..Acceptance::default() };
    let mut sources: BTreeMap<String, (OpenFile, Vec<Edit>)> = BTreeMap::new();
    for note in chosen {
        let name = &note.file.name;
        let (source, cuts) = match sources.entry(name.clone()) {
            btree_map::Entry::Occupied(known) => known.into_mut(),
            btree_map::Entry::Vacant(new) => {
                let source = OpenFile::at(project, &note.file.path)?;
                ensure!(
                    note.file.was_read_from(source.doc.text()),
                    "{name} changed while it was being read; run the command again"
                );
                new.insert((source, Vec::new()))
            }
        };
        let text = note::escape(project, &log, &entry_text(project, source, &note));
        let entry = Entry::from_text(&text);
        // An earlier run may have stopped after writing the log, or two lanes may have the same note.
        if entry.as_ref().is_some_and(|entry| known.contains(&entry.key())) {
            done.known.push(note.id.clone());
        } else {
            match with_entry(project, &log, &text, entry.as_ref()) {
                Err(error) if error.is::<Refusal>() => {
                    done.refused.push((note, error.to_string()));
                    continue;
                }
                added => {
                    let (after, remarks) = added?;
                    log = after;
                    done.remarks.extend(remarks);
                }
            }
            known.extend(entry.map(|entry| entry.key()));
            done.added.push(text);
        }
        cuts.push(Edit::delete(note.span));
    }
    done.changes.push(log.change);
    for (source, cuts) in sources.into_values().filter(|(_, cuts)| !cuts.is_empty()) {
        let rest = source.edited(cuts).change;
        let is_empty = rest.text().trim_start_matches('\u{feff}').trim().is_empty();
        done.changes.push(if is_empty { rest.to_nothing() } else { rest });
    }
    Ok(done)
}

/// The notes with these ids. Oldest first, since a note may supersede an earlier one.
fn select_notes(project: &Project, ids: &[String]) -> Result<Vec<Pending>> {
    let mut notes: Vec<Pending> = project.spools().iter().flat_map(Pending::all_in).collect();
    let ids: Vec<String> =
        ids.iter().map(|id| id.trim_matches(['[', ']', ' ']).to_lowercase()).collect();
    for id in &ids {
        ensure!(
            id == ALL || notes.iter().any(|note| note.id == *id),
            "no pending note has the id {}, so nothing was changed; `evolve-md fold` shows the ids",
            quote(id)
        );
    }
    notes.retain(|note| ids.iter().any(|id| id == ALL || *id == note.id));
    notes.sort_by_cached_key(|note| note.entry().map(|it| (it.date, !it.supersedes.is_empty())));
    Ok(notes)
}

/// The note as a well-formed entry, without hidden characters.
fn entry_text(project: &Project, source: &OpenFile, note: &Pending) -> String {
    let visible = |line: &str| line.replace(|c| is_hidden(c) && c != '\t', " ");
    let mut lines: Vec<String> = source.doc.slice(&note.span).trim().lines().map(visible).collect();
    if let Some(first) = lines.first_mut()
        && let Some(fixed) = fix_first_line(project, &source.name, first)
    {
        *first = fixed;
    }
    lines.join("\n")
}

/// Gives a hand-typed first line the log's punctuation, and a date or tag if it lacks one.
fn fix_first_line(project: &Project, file: &str, line: &str) -> Option<String> {
    let doc = Document::parse(line);
    let entry = Entry::from_text(line).filter(|it| !it.faults.is_empty() && !it.is_struck)?;
    let (date, words) = if entry.date_text.is_empty() {
        let words = doc.slice(&entry.head);
        (DateFinder::new(project, file).first_seen(words), words)
    } else if entry.tag.is_none() {
        (entry.date?, entry.body.as_str())
    } else {
        return entry.corrected_in_place(&doc).filter(|_| entry.is_correction_certain());
    };
    Some(format!("- {date} — **{}** — {words}", headline::tag(words, &HashSet::new())))
}

/// The log with the entry added, and advice on the entry. Refuses what `note` would refuse.
fn with_entry(
    project: &Project,
    log: &OpenFile,
    text: &str,
    entry: Option<&Entry>,
) -> Result<(OpenFile, Vec<String>)> {
    let remarks = note::validate(project, log, text, false, Vec::new())?;
    let strike_edits =
        note::strike_edits(project, log, entry.map_or(&[], |entry| &entry.supersedes))?;
    let date = entry.and_then(|entry| entry.date).unwrap_or(project.env().today());
    Ok((insertion::add(log, &[(date, text)], strike_edits)?, remarks))
}
