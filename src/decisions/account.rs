//! What became of each entry and rule that a file once had.

use std::collections::HashMap;

use crate::document::{BlockKind, Document, trailer};
use crate::project::Project;
use crate::text::{Span, covers, one_line};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Kept,
    Struck,
    Moved(String),
    Lost,
}

pub struct Unit {
    pub text: String,
    pub is_entry: bool,
    pub fate: Fate,
    /// What it says, whatever its wrapping, strikes and link targets.
    key: String,
}

/// The units of `before`, each with its fate in `after` or in another file of the project.
pub fn settle(project: &Project, name: &str, before: &Document, after: &Document) -> Vec<Unit> {
    let (before, after) = (&trailer::set_apart(before), &trailer::set_apart(after));
    let mut old = units(before);
    let mut present: HashMap<String, Vec<Fate>> = HashMap::new();
    units(after).into_iter().for_each(|unit| present.entry(unit.key).or_default().push(unit.fate));
    for unit in &mut old {
        // One copy of a repeated text is all that there is to keep.
        let now = present.get(&unit.key).and_then(|fates| fates.iter().min());
        unit.fate = match now {
            Some(Fate::Struck) if unit.fate != Fate::Struck => Fate::Struck,
            Some(_) => Fate::Kept,
            None => Fate::Lost,
        };
    }
    find_within(&mut old, after, &Fate::Kept);

    let repo = project.repo();
    let ignored = repo.tree().ignored.items().iter().map(|(path, _)| path.as_str());
    let mut others: Vec<&str> = repo
        .tree()
        .files_below("")
        .chain(ignored)
        .filter(|path| path.ends_with(".md") && *path != name)
        .collect();
    others.sort_by_key(|path| !path.contains(crate::project::ARCHIVE_DIR));
    for path in others {
        if old.iter().all(|unit| unit.fate != Fate::Lost) {
            break;
        }
        let Some(bytes) = repo.read(&repo.absolute(path), crate::store::PAYLOAD_LIMIT).ok() else {
            continue;
        };
        let (doc, fate) =
            (Document::parse(String::from_utf8_lossy(&bytes)), Fate::Moved(path.to_owned()));
        let keys: std::collections::HashSet<String> = units(&doc)
            .into_iter()
            .map(|unit| unit.key)
            .chain(doc.dated_items().iter().map(|entry| plain(&entry.key())))
            .collect();
        old.iter_mut()
            .filter(|unit| unit.fate == Fate::Lost && keys.contains(&unit.key))
            .for_each(|unit| unit.fate = fate.clone());
        if old.iter().filter(|unit| unit.fate == Fate::Lost).count() <= SEARCH_LIMIT {
            find_within(&mut old, &doc, &fate);
        }
    }
    old
}

/// With more than this missing, a search of each file for each would take too long.
const SEARCH_LIMIT: usize = 500;
/// Shorter text could turn up inside other text by chance.
const DISTINCTIVE: usize = 30;

/// Finds units that have become part of a longer text.
fn find_within(units: &mut [Unit], doc: &Document, fate: &Fate) {
    let text = plain(&doc.visible_text());
    for unit in units.iter_mut().filter(|unit| unit.fate == Fate::Lost) {
        let words = plain(unit.text.trim_start_matches(['-', '*', '+', ' ']));
        if words.len() >= DISTINCTIVE && text.contains(&words) {
            unit.fate = fate.clone();
        }
    }
}

/// Entries, and the paragraphs, items, rows and code blocks around them.
fn units(doc: &Document) -> Vec<Unit> {
    let unit = |span: &Span, key: String, is_struck, is_entry| Unit {
        text: doc.slice(span).trim_end().to_owned(),
        is_entry,
        fate: if is_struck { Fate::Struck } else { Fate::Kept },
        key,
    };
    let teasers =
        doc.log().into_iter().flat_map(|log| &log.teasers).map(|teaser| teaser.span.clone());
    let mut in_log: Vec<Span> =
        doc.entries().iter().map(|entry| entry.span.clone()).chain(teasers).collect();
    in_log.sort_by_key(|span| span.start);
    let blocks = doc
        .outline
        .blocks
        .iter()
        .filter(|block| block.kind != BlockKind::Heading)
        .map(|block| &block.span);
    let rules = blocks
        .chain(doc.outline.fences.iter().map(|fence| &fence.body))
        .filter(|span| !span.is_empty() && !covers(&in_log, span.start));
    let entries = doc
        .entries()
        .iter()
        .map(|entry| unit(&entry.span, plain(&entry.key()), entry.is_struck, true));
    entries
        .chain(rules.map(|span| {
            unit(span, plain(doc.slice(span)), covers(&doc.outline.struck, span.start), false)
        }))
        .collect()
}

/// The text without its wrapping, strikes and link targets.
pub(super) fn plain(text: &str) -> String {
    let text = text.replace("~~", "").replace("\n>", "\n");
    let mut pieces = text.split("](");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, after)| after));
    one_line(&[first].into_iter().chain(rest).collect::<Vec<_>>().join("]"))
}
