//! Whether a number is the latest, or the next, in a series of files.

use crate::base::paths;
use crate::markdown::claims::SequenceClaim;
use crate::repo::{Files, Known, Unknown};

#[derive(Clone, Debug, Hash)]
pub struct SequenceProbe {
    pub sequence: SequenceClaim,
    pub number: u64,
    /// Each has a series that may be meant. Numbers are compared within a directory.
    pub dirs: Vec<String>,
}

impl SequenceProbe {
    /// The number of a file of the series.
    pub fn number_of(&self, path: &str) -> Option<u64> {
        let SequenceClaim { prefix, digits, .. } = &self.sequence;
        let rest = paths::name(path).strip_prefix(prefix)?;
        let own = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
        if prefix.is_empty() && own.len() != digits.len() { None } else { own.parse().ok() }
    }

    /// The last file of the first series, if every series has passed the number.
    pub fn passed_by(&self, files: &dyn Files) -> Known<Option<String>> {
        let mut lasts = Vec::new();
        for dir in &self.dirs {
            let entries = files.children(dir)?;
            let numbered = entries.iter().filter_map(|(it, _)| Some((self.number_of(it)?, it)));
            lasts.extend(numbered.max().map(|(number, path)| (number, path.clone())));
        }
        if lasts.is_empty() {
            return Err(Unknown::Vague("no files are numbered in this way"));
        }
        let is_next = self.sequence.is_next;
        let has_passed = |last: u64| last > self.number || is_next && last == self.number;
        let is_passed = lasts.iter().all(|(last, _)| has_passed(*last));
        Ok(is_passed.then(|| lasts.swap_remove(0).1))
    }
}
