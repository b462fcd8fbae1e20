//! What the log's entries say about each other. The checks report it; compaction acts on it.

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
    /// The targets still read as current. None once any is struck: that was the one meant.
    pub fn unstruck(&self) -> &[&'a Entry] {
        if self.targets.iter().any(|target| target.is_struck) { &[] } else { &self.targets }
    }
}

impl Log {
    pub fn live(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_struck)
    }

    /// The links of live entries.
    pub fn supersessions(&self) -> Vec<Supersession<'_>> {
        let mut by_reference: HashMap<Reference, Vec<&Entry>> = HashMap::new();
        for (reference, entry) in
            self.entries.iter().filter_map(|entry| Some((entry.reference()?, entry)))
        {
            by_reference.entry(reference).or_default().push(entry);
        }
        let links = self.live().flat_map(|by| by.supersedes.iter().map(move |link| (by, link)));
        links
            .map(|(by, link)| {
                let named = by_reference.get(link).into_iter().flatten().copied();
                Supersession {
                    by,
                    link,
                    targets: named.filter(|target| target.span != by.span).collect(),
                }
            })
            .collect()
    }

    /// Tags with at least `least` live entries, none newer than `settled`, not counting
    /// those that an earlier graduation covered.
    pub fn ripe_topics(&self, least: usize, settled: Date) -> Vec<(&str, Vec<&Entry>)> {
        let mut topics: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        for entry in self.live().filter(|entry| entry.date.is_some()) {
            if let Some(tag) = &entry.tag {
                topics.entry(tag).or_default().push(entry);
            }
        }
        topics.retain(|_, entries| {
            let graduated = entries
                .iter()
                .filter(|entry| entry.is_graduation())
                .filter_map(|entry| entry.date)
                .max();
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
