//! Groups entries by subject.

use std::collections::{BTreeMap, HashMap};

use crate::base::text::similar_pairs;
use crate::markdown::Entry;

/// Two statements with at least this similarity are on the same subject.
const MIN_SIMILARITY: f64 = 0.3;

/// Entries belong together if their tags start with the same word, if they cite the same code,
/// or if their statements are similar. Each is in exactly one group.
pub fn group<'a>(entries: &[&'a Entry]) -> Vec<Vec<&'a Entry>> {
    let mut labels: Vec<usize> = (0..entries.len()).collect();
    let mut join = |a: usize, b: usize| {
        let (kept, dropped) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
        if kept != dropped {
            labels.iter_mut().filter(|label| **label == dropped).for_each(|label| *label = kept);
        }
    };
    let mut first_with: HashMap<&str, usize> = HashMap::new();
    for (at, entry) in entries.iter().enumerate() {
        let stem = entry.tag.as_deref().and_then(|tag| tag.split(['-', '/', ' ']).next());
        let code = statement(entry).split('`').skip(1).step_by(2);
        for mark in stem.into_iter().chain(code).filter(|mark| !mark.is_empty()) {
            join(*first_with.entry(mark).or_insert(at), at);
        }
    }
    let statements: Vec<&str> = entries.iter().map(|entry| statement(entry)).collect();
    similar_pairs(&statements, MIN_SIMILARITY).into_iter().for_each(|(a, b, _)| join(a, b));
    let mut groups: BTreeMap<usize, Vec<&Entry>> = BTreeMap::new();
    labels.iter().zip(entries).for_each(|(label, it)| groups.entry(*label).or_default().push(it));
    groups.into_values().collect()
}

/// The body without its reason, since unrelated lessons often have the same reason.
fn statement(entry: &Entry) -> &str {
    entry.body.split("Why:").next().unwrap_or_default()
}
