//! The topics that a teaser names, so that a reader knows when to open its archive.

use crate::markdown::{Entry, tags_by_use};

const MAX_TOPICS: usize = 6;
const LEAD: &str = " Topics: ";

/// An archive's tags, commonest first.
pub struct Topics<'a>(Vec<&'a str>);

impl<'a> Topics<'a> {
    pub fn of(entries: &'a [Entry]) -> Self {
        let mut tags = tags_by_use(entries);
        // Any other tag could be read as a path, an import or markup.
        tags.retain(|tag| tag.chars().all(|c| c.is_alphanumeric() || c == '-'));
        Self(tags)
    }

    /// What follows the archive's path.
    pub fn ending(&self) -> String {
        match self.0.len() {
            0 => ".".to_owned(),
            1..=MAX_TOPICS => format!(".{LEAD}{}.", self.0.join(", ")),
            all => {
                format!(".{LEAD}{} and {} more.", self.0[..MAX_TOPICS].join(", "), all - MAX_TOPICS)
            }
        }
    }

    /// Whether this program could have written an ending, so that replacing it loses nothing.
    pub fn is_generated(&self, ending: &str) -> bool {
        let ending = ending.trim_matches('.');
        let Some(list) = ending.strip_prefix(LEAD) else { return ending.is_empty() };
        let counted = list.strip_suffix(" more").and_then(|list| list.rsplit_once(" and "));
        let tags = counted.filter(|(_, n)| n.parse::<usize>().is_ok()).map_or(list, |it| it.0);
        tags.split(", ").all(|tag| self.0.contains(&tag))
    }
}
