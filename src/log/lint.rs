//! Checks what an edit adds to a file. Problems that the file already had are ignored.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use jiff::civil::Date;

use crate::base::text::{clip, list, quote};
use crate::markdown::{BODY_LIMIT, Document, Entry, secrets, tags_by_use};

const FORMAT: &str = "- YYYY-MM-DD — **topic-tag** — statement. Why: reason.";

/// An entry that the edit adds or changes.
pub struct EditedEntry<'a> {
    pub entry: &'a Entry,
    /// The entry that it replaces.
    before: Option<&'a Entry>,
    pub is_duplicate: bool,
}

/// How an edit changes the log.
pub struct LogEdit<'a> {
    pub touched: Vec<EditedEntry<'a>>,
    /// Entries that were removed and not replaced.
    pub dropped: Vec<&'a Entry>,
}

impl<'a> LogEdit<'a> {
    pub fn between(before: &'a Document, after: &'a Document) -> Self {
        let written = |doc: &'a Document, entry: &Entry| doc.slice(&entry.span).trim_end();
        let mut unmatched: HashMap<&str, Vec<&Entry>> = HashMap::new();
        for entry in before.entries() {
            unmatched.entry(written(before, entry)).or_default().push(entry);
        }
        let is_changed =
            |entry: &&Entry| unmatched.get_mut(written(after, entry)).and_then(Vec::pop).is_none();
        let changed = after.entries().iter().filter(is_changed);
        let mut touched: Vec<EditedEntry> =
            changed.map(|entry| EditedEntry::new(entry, false)).collect();
        let mut removed: Vec<Option<&Entry>> =
            unmatched.into_values().flatten().map(Some).collect();
        removed.sort_by_key(|entry| entry.map(|entry| entry.span.start));

        // Pair each changed entry with a removed one, trying the most specific key first.
        let keys: [fn(&Entry) -> String; 4] =
            [Entry::key, |entry| entry.body.clone(), Entry::label, Entry::normalized_date];
        for key in keys {
            let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
            for (index, entry) in removed.iter().enumerate().rev() {
                entry.iter().for_each(|entry| by_key.entry(key(entry)).or_default().push(index));
            }
            for unpaired in touched.iter_mut().filter(|touched| touched.before.is_none()) {
                let index = by_key.get_mut(&key(unpaired.entry)).and_then(Vec::pop);
                unpaired.before = index.and_then(|index| removed[index].take());
            }
        }
        if !touched.is_empty() {
            mark_copies(before, after, &mut touched);
        }
        Self { touched, dropped: removed.into_iter().flatten().collect() }
    }
}

/// Flags duplicates, and drops from `touched` the bullets that only moved within the file.
fn mark_copies(before: &Document, after: &Document, touched: &mut Vec<EditedEntry>) {
    let mut copies: HashMap<(String, bool), usize> = HashMap::new();
    for entry in after.entries().iter().filter(|entry| !entry.is_struck) {
        *copies.entry((entry.key(), entry.is_historic)).or_default() += 1;
    }
    let items = before.all_items();
    let bullets: HashSet<&str> = items.iter().map(|span| before.slice(span).trim_end()).collect();
    touched.retain_mut(|touched| {
        let entry = touched.entry;
        touched.is_duplicate =
            touched.before.is_none() && copies.get(&(entry.key(), entry.is_historic)) > Some(&1);
        touched.is_duplicate || !bullets.contains(after.slice(&entry.span).trim_end())
    });
}

impl EditedEntry<'_> {
    pub fn new(entry: &Entry, is_duplicate: bool) -> EditedEntry<'_> {
        EditedEntry { entry, before: None, is_duplicate }
    }

    pub fn is_new(&self) -> bool {
        self.before.is_none() && !self.entry.is_struck
    }

    /// Why the entry is refused, with the corrected line if there is one.
    pub fn objection(&self, latest: Date) -> Option<String> {
        let entry = Some(self.entry).filter(|entry| !entry.is_struck)?;
        let is_inherited = |fault: &_| {
            self.before.is_some_and(|old| {
                old.faults.iter().any(|other| discriminant(other) == discriminant(fault))
            })
        };
        let latest = self.before.and_then(|old| old.date).map_or(latest, |date| date.max(latest));
        let mut problems: Vec<String> =
            entry.problems(latest, |fault| !is_inherited(fault)).into_iter().collect();
        let is_too_long = entry.length > self.before.map_or(0, |old| old.length).max(BODY_LIMIT);
        if is_too_long {
            problems.push(format!(
                "it has {} characters and the limit is {BODY_LIMIT}; aim for 200, put the detail in docs/decisions/ and link to it",
                entry.length
            ));
        }
        if !problems.is_empty() && entry.date_text.is_empty() {
            problems.push("a standing rule belongs under a heading outside the log".to_owned());
        }
        if self.is_duplicate {
            problems.push("the log already has this entry".to_owned());
        }
        let is_fixable = !is_too_long && !self.is_duplicate && entry.date <= Some(latest);
        let corrected = if is_fixable { entry.corrected() } else { None };
        let offer = corrected
            .map(|line| format!("\n  Write: {}", clip(&line, BODY_LIMIT + 200)))
            .unwrap_or_default();
        (!problems.is_empty())
            .then(|| format!("{}: {}.{offer}", quote(&entry.label()), problems.join("; ")))
    }

    /// Suggestions for a new entry. They do not block it.
    pub fn advice(&self) -> Vec<String> {
        let (entry, mut tips) = (self.entry, Vec::new());
        if self.is_new() && !entry.has_reason() && !entry.is_historic {
            tips.push("gives no reason; add `Why: …` so that a later reader can tell whether it still holds");
        }
        let is_odd = |tag: &String| tag.contains("--") || tag.ends_with('-');
        if self.is_new() && entry.tag.as_ref().is_some_and(is_odd) {
            tips.push("has stray hyphens in its tag; one or two words are easiest to reuse");
        }
        tips.iter().map(|tip| format!("The entry {} {tip}.", quote(&entry.label()))).collect()
    }
}

/// The format and the tags in use, to follow a refusal.
pub fn reminder(doc: &Document) -> String {
    let tags = list(tags_by_use(doc.entries()).iter().map(|tag| clip(tag, 30)), 15);
    let in_use = if tags.is_empty() { tags } else { format!("\nTags in use: {tags}.") };
    format!("Format: {FORMAT}{in_use}")
}

/// An objection to the first credential that `after` has and `before` has not.
pub fn added_secret(before: &str, after: &str) -> Option<String> {
    let secret = secrets::find(after)
        .into_iter()
        .find(|secret| !before.contains(&after[secret.span.clone()]))?;
    Some(format!(
        "This adds {} (`{}`) to a file that git does not ignore and that goes to the model on every turn. Name an environment variable instead.",
        secret.kind,
        secret.hint(after)
    ))
}

/// A note on the first home directory that `after` names and `before` does not.
pub fn added_home_path(before: &str, after: &str) -> Option<String> {
    let paths = secrets::home_paths(after).into_iter();
    let path = paths.map(|span| &after[span]).find(|path| !before.contains(path))?;
    Some(format!(
        "{} exists on one machine only; write `~`, or put the line in CLAUDE.local.md.",
        quote(path)
    ))
}
