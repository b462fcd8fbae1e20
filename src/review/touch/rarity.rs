//! Measures how rare each term is among a repository's files.

use std::collections::HashMap;

use super::terms::{self, Term};
use crate::base::store::{MIB, decode};
use crate::repo::{Repo, is_generated, is_prose};

/// A sample of this many files, and of each its start, keeps the cost the same in any repository.
const SAMPLE: usize = 1500;
const FILE_START: usize = 32 * 1024;
/// This many are read even after a hook's deadline, since otherwise every word would look rare.
const LEAST_SAMPLE: usize = 100;

pub struct Rarity {
    /// For each term, how many files have it, and the number of the last one that was counted.
    counts: HashMap<Term, (u32, usize)>,
    files: usize,
}

impl Rarity {
    pub fn measure(repo: &Repo, wanted: impl Iterator<Item = Term>) -> Self {
        let all = repo.tree().files_below("");
        let mut sample: Vec<&str> = all.filter(|it| !is_prose(it) && !is_generated(it)).collect();
        sample.sort_by_cached_key(|path| crc32fast::hash(path.as_bytes()));

        let mut counts: HashMap<Term, (u32, usize)> = wanted.map(|term| (term, (0, 0))).collect();
        let mut files = 0;
        for path in sample.into_iter().take(SAMPLE) {
            if files >= LEAST_SAMPLE && repo.env.deadline.passed() {
                break;
            }
            let Ok(bytes) = repo.read(&repo.absolute(path), MIB) else { continue };
            let start = &bytes[..bytes.len().min(FILE_START)];
            if start.contains(&0) {
                continue;
            }
            files += 1;
            terms::each(&decode(start), |found| {
                if let Some((count, last)) = counts.get_mut(&found.term).filter(|it| it.1 != files)
                {
                    (*count, *last) = (*count + 1, files);
                }
            });
        }
        Self { counts, files }
    }

    /// 1 for a term that no file holds, and near 0 for one that all do.
    pub fn of(&self, term: Term) -> f32 {
        // In a handful of files, a word that all of them hold may still be rare.
        const UNSEEN_FILES: f32 = 5.0;
        let holders = self.counts.get(&term).map_or(0.0, |(count, _)| *count as f32);
        1.0 - holders.ln_1p() / (self.files as f32 + UNSEEN_FILES).ln()
    }
}
