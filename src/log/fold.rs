//! Lists the lanes' pending notes, finds near-duplicates, and removes the notes that were shown.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use crate::base::store::{Changes, FileChange, State};
use crate::base::text::{Span, one_line, similar_pairs};
use crate::markdown::trailer;
use crate::markdown::{Entry, secrets};
use crate::project::{Project, Source};

/// Fingerprints of the lanes' files as `fold` last showed them.
const SHOWN: &str = "folded.json";
const MIN_SIMILARITY: f64 = 0.5;

pub(super) const IN_A_LANE: &str = "this is a lane, which does not write to the log, so nothing was changed; merge it, and fold on the default branch";

#[derive(Clone)]
pub struct Pending {
    /// A hash of its words, so it is the same in every checkout and at any position in the file.
    pub id: String,
    pub file: Rc<Source>,
    /// Whole lines.
    pub span: Span,
}

impl Pending {
    pub fn all_in(file: &Rc<Source>) -> Vec<Self> {
        let doc = &file.doc;
        let pending = |span: Span| {
            let span = trailer::without_rule(doc, span);
            let words: Vec<&str> = doc.slice(&span).split_whitespace().skip(1).collect();
            let hash = Sha256::digest(words.join(" "));
            let id = hash[..4].iter().map(|byte| format!("{byte:02x}")).collect();
            Self { id, file: Rc::clone(file), span }
        };
        doc.all_items().into_iter().map(pending).collect()
    }

    pub fn text(&self) -> String {
        one_line(self.file.doc.slice(&self.span))
    }

    pub fn entry(&self) -> Option<Entry> {
        Entry::parse(&self.file.doc, self.span.clone(), false, true)
    }
}

/// Pairs of similar notes from different lanes, most similar first.
pub fn near_duplicates(files: &[Rc<Source>]) -> Vec<[Pending; 2]> {
    let notes: Vec<Pending> = files.iter().flat_map(Pending::all_in).collect();
    // Dates and tags would make any two entries of one day look alike.
    let bodies = notes.iter().map(|note| note.entry().map_or_else(String::new, |entry| entry.body));
    let pairs = similar_pairs(&bodies.collect::<Vec<_>>(), MIN_SIMILARITY).into_iter();
    pairs
        .filter(|(a, b, _)| notes[*a].file.name != notes[*b].file.name)
        .map(|(a, b, _)| [notes[a].clone(), notes[b].clone()])
        .collect()
}

fn fingerprint(name: &str, text: &str) -> Vec<u8> {
    Sha256::digest(format!("{name}\0{text}")).to_vec()
}

fn state(project: &Project) -> State {
    State::of(project.env(), project.repo().root())
}

fn shown(project: &Project) -> BTreeSet<Vec<u8>> {
    state(project).load(SHOWN).unwrap_or_default()
}

pub fn remember_shown(project: &Project, files: &[Rc<Source>]) {
    let prints = files.iter().map(|file| fingerprint(&file.name, file.doc.text()));
    state(project).save(SHOWN, &prints.collect::<BTreeSet<_>>());
}

/// After notes are accepted from a file that was shown, counts the rest of it as shown too.
pub fn remember_rest(project: &Project, changes: &Changes) {
    let mut shown = shown(project);
    for change in changes.effective() {
        let name = project.repo().display(&change.path);
        let print = |text: &str| fingerprint(&name, &secrets::masked(text));
        if shown.remove(&print(change.before.as_deref().unwrap_or_default())) {
            shown.insert(print(change.text()));
        }
    }
    state(project).save(SHOWN, &shown);
}

/// Plans the removal of the files that are unchanged since they were shown, and names the others.
pub fn removal(project: &Project) -> Result<(Vec<FileChange>, Vec<String>)> {
    ensure!(project.lane_spool().is_none(), IN_A_LANE);
    let (shown, mut changes, mut unseen) = (shown(project), Vec::new(), Vec::new());
    for source in project.spools() {
        let file = FileChange::open(&source.path)?;
        let was_shown = shown.contains(&fingerprint(&source.name, source.doc.text()));
        if was_shown && source.was_read_from(file.text()) {
            changes.push(file.to_nothing());
        } else {
            unseen.push(source.name.clone());
        }
    }
    Ok((changes, unseen))
}
