//! Finds entries that supersede others, share a topic, or repeat the changelog.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;

use super::{Document, Entry, Log, Reference};

/// A `Supersedes:` link and the entries in the log that it could mean.
pub struct Supersession<'a> {
    pub by: &'a Entry,
    pub link: &'a Reference,
    pub targets: Vec<&'a Entry>,
}

impl<'a> Supersession<'a> {
    /// The targets, or none if one is already struck, since that is the one that the link meant.
    pub fn unstruck(&self) -> &[&'a Entry] {
        if self.targets.iter().any(|target| target.is_struck) { &[] } else { &self.targets }
    }
}

impl Log {
    pub fn live(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_struck)
    }

    /// The `Supersedes:` links of the entries that are not struck.
    pub fn supersessions(&self) -> Vec<Supersession<'_>> {
        let mut by_reference: HashMap<Reference, Vec<&Entry>> = HashMap::new();
        for entry in &self.entries {
            if let Some(reference) = entry.reference() {
                by_reference.entry(reference).or_default().push(entry);
            }
        }
        let mut found = Vec::new();
        for by in self.live() {
            for link in &by.supersedes {
                let mut targets = by_reference.get(link).cloned().unwrap_or_default();
                targets.retain(|target| target.span != by.span);
                found.push(Supersession { by, link, targets });
            }
        }
        found
    }

    /// Tags with at least `least` live entries, none newer than `settled`, not counting
    /// those that an earlier graduation covered.
    pub fn settled_topics(&self, least: usize, settled: Date) -> Vec<(&str, Vec<&Entry>)> {
        let mut topics: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        for entry in self.live().filter(|entry| entry.date.is_some()) {
            if let Some(tag) = &entry.tag {
                topics.entry(tag).or_default().push(entry);
            }
        }
        topics.retain(|_, entries| {
            let graduations = entries.iter().filter(|entry| entry.is_graduation());
            let graduated = graduations.filter_map(|entry| entry.date).max();
            entries.retain(|entry| entry.date > graduated);
            entries.len() >= least && entries.iter().all(|entry| entry.date <= Some(settled))
        });
        topics.into_iter().collect()
    }

    /// The live entries that name a release of `changelog`, with those releases.
    pub fn mirrored(&self, changelog: &Document) -> Vec<(&Entry, Vec<&str>)> {
        let titles =
            changelog.outline.headings.iter().flat_map(|heading| releases_in(&heading.title));
        let mut releases: HashSet<&str> = titles.collect();
        if releases.is_empty() {
            releases.extend(changelog.lines().filter_map(|line| releases_in(line).next()));
        }
        let named = self.live().map(|entry| {
            (entry, releases_in(&entry.body).filter(|version| releases.contains(version)).collect())
        });
        named.filter(|(_, versions): &(_, Vec<_>)| !versions.is_empty()).collect()
    }
}

/// Whole three-part versions, so that 1.2.3 is not found in 11.2.30.
fn releases_in(text: &str) -> impl Iterator<Item = &str> {
    let runs =
        text.split(|c: char| !c.is_ascii_digit() && c != '.').map(|run| run.trim_matches('.'));
    runs.filter(|run| run.split('.').count() == 3 && !run.contains(".."))
}
