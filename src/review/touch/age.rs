//! Tells whether a statement is older than a change. One written along with it is not touched.

use std::collections::{HashMap, HashSet};

use crate::markdown::claims::statements::{self, wording};
use crate::repo::{CommitId, Repo};

pub struct StatementAge<'a> {
    repo: &'a Repo,
    base: CommitId,
    /// Each file's statements at the base; `None` for one that git does not have.
    wordings: HashMap<String, Option<HashSet<String>>>,
}

impl<'a> StatementAge<'a> {
    pub fn at(repo: &'a Repo, base: CommitId) -> Self {
        Self { repo, base, wordings: HashMap::new() }
    }

    /// A file that git has never had cannot be dated, so all of it counts as old.
    pub fn is_old(&mut self, file: &str, statement: &str) -> bool {
        let read = || {
            let git = self.repo.git().ok()?;
            let is_added = || git.text_at(git.head()?, file).map(|_| String::new());
            let text = git.text_at(self.base, file).or_else(is_added)?;
            Some(statements::wordings(&text))
        };
        let old = self.wordings.entry(file.to_owned()).or_insert_with(read);
        old.as_ref().is_none_or(|old| old.contains(&wording(statement)))
    }
}
