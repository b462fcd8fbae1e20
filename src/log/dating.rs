//! Finds in git history the date on which some words were added to an instruction file.

use std::cell::RefCell;
use std::collections::HashMap;

use jiff::civil::Date;

use crate::base::paths;
use crate::base::text::{has_word, one_line};
use crate::project::{Project, is_instruction_name};
use crate::repo::{CommitId, History, Known, VersionId};

pub(super) struct DateFinder<'a> {
    history: History<'a>,
    /// The file's own name, and those that it may have had before a rename.
    names: Vec<String>,
    /// Each version joined into one line, so that rewrapped text does not count as new.
    versions: RefCell<HashMap<VersionId, String>>,
}

impl<'a> DateFinder<'a> {
    pub fn new(project: &'a Project, name: &str) -> Self {
        let mut names = vec![name.to_owned()];
        if is_instruction_name(paths::name(name)) {
            let source = project.loader.source(&project.repo().absolute(name));
            let home = source.as_ref().map_or("", |source| source.home());
            let usual = ["CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md"];
            names
                .extend(usual.map(|it| paths::child(home, it)).into_iter().filter(|it| it != name));
        }
        Self { history: History::new(project.repo()), names, versions: RefCell::default() }
    }

    /// Today, if no commit has them.
    pub fn first_seen(&self, words: &str) -> Date {
        let (repo, words) = (self.history.repo, one_line(words));
        let committed = || {
            let trail = self.history.since(&|commit| self.has(commit, &words)).ok()??;
            repo.git().ok()?.date(self.history.oldest(&trail).ok()?)
        };
        committed().map_or(repo.env.today(), |date| date.min(repo.env.today()))
    }

    /// Why history could not be read to its start, and what to do about it.
    pub fn gap(&self) -> Option<String> {
        self.history.gap()
    }

    fn has(&self, commit: CommitId, words: &str) -> Known<bool> {
        let mut versions = self.versions.borrow_mut();
        for name in &self.names {
            if let Some((id, text)) = self.history.version(commit, name)?
                && has_word(versions.entry(id).or_insert_with(|| one_line(&text)), words)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
