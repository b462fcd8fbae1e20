//! The topics that a teaser names, so that a reader knows when to open its archive.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::markdown::Entry;

const MOST: usize = 6;
const LEAD: &str = " Topics: ";

/// An archive's tags, commonest first.
pub struct Topics(Vec<String>);

impl Topics {
    pub fn of(entries: &[Entry]) -> Self {
        // Any other tag could be read as a path, an import or markup.
        let is_plain = |tag: &&str| tag.chars().all(|c| c.is_alphanumeric() || c == '-');
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for tag in entries.iter().filter_map(|entry| entry.tag.as_deref()).filter(is_plain) {
            *counts.entry(tag).or_default() += 1;
        }
        let mut tags: Vec<&str> = counts.keys().copied().collect();
        tags.sort_by_key(|tag| Reverse(counts[tag]));
        Self(tags.into_iter().map(str::to_owned).collect())
    }

    /// What follows the archive's path.
    pub fn ending(&self) -> String {
        match self.0.len() {
            0 => ".".to_owned(),
            1..=MOST => format!(".{LEAD}{}.", self.0.join(", ")),
            all => format!(".{LEAD}{} and {} more.", self.0[..MOST].join(", "), all - MOST),
        }
    }

    /// Whether an ending has no words of a person's, which replacing it would lose.
    pub fn covers(&self, ending: &str) -> bool {
        let ending = ending.trim_matches('.');
        let Some(list) = ending.strip_prefix(LEAD) else { return ending.is_empty() };
        let counted = list.strip_suffix(" more").and_then(|list| list.rsplit_once(" and "));
        let tags = counted.filter(|(_, n)| n.parse::<usize>().is_ok()).map_or(list, |it| it.0);
        tags.split(", ").all(|tag| self.0.iter().any(|own| own == tag))
    }
}
