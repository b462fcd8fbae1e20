//! The paths that a file cited at some commit. Each version of the file is read once.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use crate::repo::{CommitId, History, Known, VersionId};

#[derive(Default)]
pub struct PastCitations(RefCell<HashMap<VersionId, HashSet<String>>>);

impl PastCitations {
    pub fn include(
        &self,
        history: &History,
        commit: CommitId,
        file: &str,
        path: &str,
    ) -> Known<bool> {
        let Some((id, text)) = history.version(commit, file)? else { return Ok(false) };
        let mut versions = self.0.borrow_mut();
        Ok(versions.entry(id).or_insert_with(|| paths_in(&text)).contains(path))
    }
}

fn paths_in(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
    let paths = words.filter(|word| word.trim_end_matches('.').contains(['/', '.']));
    paths.map(|path| path.trim_end_matches(['.', '/']).to_owned()).collect()
}
