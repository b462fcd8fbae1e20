//! Pairs deleted files with added ones, so that a file's words are not lost when it moves.

use std::collections::{HashMap, HashSet};

use crate::repo::FileDiff;

/// A line that is in more added files than this is ignored.
const COMMON: usize = 8;

fn lines(text: &Option<String>) -> HashSet<&str> {
    text.iter().flat_map(|text| text.lines()).map(str::trim).filter(|it| !it.is_empty()).collect()
}

/// An added file that has most of a deleted one's lines becomes a change of that text. The deleted
/// file keeps only its name.
pub fn follow_renames(diffs: &mut [FileDiff]) {
    if diffs.iter().all(|diff| diff.new.is_some()) {
        return;
    }
    let mut holders: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, added) in diffs.iter().enumerate().filter(|(_, diff)| diff.old.is_none()) {
        lines(&added.new).into_iter().for_each(|it| holders.entry(it).or_default().push(index));
    }
    let mut renames: HashMap<usize, usize> = HashMap::new();
    for (index, deleted) in diffs.iter().enumerate().filter(|(_, diff)| diff.new.is_none()) {
        let mut own = lines(&deleted.old);
        own.retain(|line| holders.get(line).is_none_or(|all| all.len() <= COMMON));
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for added in own.iter().filter_map(|line| holders.get(line)).flatten() {
            *shared.entry(*added).or_default() += 1;
        }
        shared.retain(|added, count| 2 * *count > own.len() && !renames.contains_key(added));
        if let Some((added, _)) = shared.into_iter().max_by_key(|(added, count)| (*count, *added)) {
            renames.insert(added, index);
        }
    }
    for (added, deleted) in renames {
        diffs[added].old = diffs[deleted].old.replace(String::new());
        diffs[deleted].moved_to = Some(diffs[added].path.clone());
    }
}
