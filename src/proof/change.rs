//! The change that broke a claim, and what it did to the paths that it removed.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use crate::base::text::quote;
use crate::repo::{Change, Fate, Files, History, Known, Moves, VersionId};

pub struct Break<'a> {
    pub before: &'a dyn Files,
    pub after: &'a dyn Files,
    /// `in 1a2b3c4 (2026-06-23)`, to follow a verb.
    pub when: String,
    /// The claim was written only after the change.
    pub precedes_text: bool,
    /// For a name, the file that had it before.
    pub holder: Option<&'a str>,
    pub(super) change: Change,
    pub(super) history: History<'a>,
    pub(super) cache: &'a BreakCache,
}

/// What the breaks of many claims share.
#[derive(Default)]
pub(super) struct BreakCache {
    moves: Moves,
    /// The paths that each version of a file cites.
    citations: RefCell<HashMap<VersionId, HashSet<String>>>,
}

impl Break<'_> {
    /// What became of a path that the change removed.
    pub fn fate(&self, path: &str, is_dir: bool) -> Known<Fate> {
        self.cache.moves.fate(&self.history, path, is_dir, self.change)
    }

    /// The same in words, to follow the path's name.
    pub fn describe(&self, fate: &Fate) -> String {
        let when = &self.when;
        match fate {
            Fate::Moved(new) => format!("was moved {when}; it is now at {}", quote(new)),
            Fate::PartlyMoved(new) => {
                format!("was moved {when}, and split or rewritten; part of it is at {}", quote(new))
            }
            Fate::Deleted => format!("was deleted {when}; remove or rewrite this"),
            Fate::DeletedLater(last) => {
                let then = last.map_or("later".to_owned(), |it| self.history.evidence(it).when());
                format!("was moved {when}, then deleted {then}; remove or rewrite this")
            }
        }
    }

    /// Whether a directory has been emptied more than once.
    pub fn comes_and_goes(&self, dir: &str) -> Known<bool> {
        Ok(self.history.removals_of(dir)?.iter().filter(|removal| removal.is_dir).count() > 1)
    }

    /// Whether a file cited a path before the change.
    pub fn was_cited(&self, file: &str, path: &str) -> Known<bool> {
        let Some((id, text)) = self.history.version(self.change.before, file)? else {
            return Ok(false);
        };
        let mut citations = self.cache.citations.borrow_mut();
        Ok(citations.entry(id).or_insert_with(|| paths_in(&text)).contains(path))
    }
}

fn paths_in(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
    let paths = words.filter(|word| word.trim_end_matches('.').contains(['/', '.']));
    paths.map(|path| path.trim_end_matches(['.', '/']).to_owned()).collect()
}
