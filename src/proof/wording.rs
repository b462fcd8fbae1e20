//! Which commits had a claim's words. Each version of the file is searched once, for all of them.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use once_cell::unsync::OnceCell;

use super::oracle::Fit;
use crate::base::paths;
use crate::base::text::Span;
use crate::markdown::claims::{Claim, Cue, Stance};
use crate::project::Source;
use crate::project::agents::is_instruction_name;
use crate::repo::{CommitId, History, Known, VersionId, words};

/// Bytes of a long line that stand for it, on each side of a claim.
const LINE_REACH: usize = 200;
const FORMER_NAMES: usize = 3;

/// The text that has to be unchanged for the author to have meant then what is said now.
pub fn of<'a>(file: &'a Source, claim: &Claim, fit: Fit) -> &'a str {
    let (doc, words) = (&file.doc, &claim.words);
    let line = doc.span_of(doc.line(words.start));
    // A line that was reworded since may mean a namesake, or may tell of the very change.
    if fit != Fit::Fails || claim.stance < Stance::Hedged || claim.cue == Some(Cue::UnreadLanguage)
    {
        let is_part = crate::base::text::is_word_char;
        let mut window = doc.near(words, LINE_REACH);
        let Span { start, end } = doc.span_of(window);
        if start > line.start {
            window = window.trim_start_matches(is_part);
        }
        if end < line.end {
            window = window.trim_end_matches(is_part);
        }
        return window.trim();
    }
    match &claim.cue {
        Some(Cue::Words(cue)) if line.start <= cue.start && cue.end <= line.end => {
            doc.slice(&(cue.start.min(words.start)..cue.end.max(words.end)))
        }
        _ => doc.slice(words),
    }
}

/// The removed files that a skill, a command or a rule may have been, before its folder moved.
fn former_names(history: &History, file: &Source) -> Vec<String> {
    let name = paths::name(&file.name);
    if is_instruction_name(name) {
        return Vec::new();
    }
    // Without them a line is taken to be younger than it is, which never makes an error.
    let Ok(removals) = history.removals() else { return Vec::new() };
    let tail = paths::child(paths::name(file.dir()), name);
    let removed = removals.ending_with(&tail).map(|(path, _)| path);
    removed.filter(|path| **path != file.name).take(FORMER_NAMES).cloned().collect()
}

pub struct Wordings<'a> {
    history: &'a History<'a>,
    /// The file's own name, and those that it may have had.
    names: Vec<String>,
    /// In order.
    texts: Vec<&'a str>,
    finder: OnceCell<words::Finder>,
    versions: RefCell<HashMap<(CommitId, usize), Option<VersionId>>>,
    found: RefCell<HashMap<VersionId, HashSet<usize>>>,
}

impl<'a> Wordings<'a> {
    pub fn new(history: &'a History<'a>, file: &Source, mut texts: Vec<&'a str>) -> Self {
        texts.sort_unstable();
        texts.dedup();
        let mut names = vec![file.name.clone()];
        if is_instruction_name(paths::name(&file.name)) {
            let siblings = ["CLAUDE.md", "AGENTS.md"].map(|name| paths::child(file.home(), name));
            names.extend(siblings.into_iter().filter(|name| *name != file.name));
        }
        names.extend(file.role.moved_from.clone());
        if !texts.is_empty() {
            names.extend(former_names(history, file));
        }
        let (versions, found) = (RefCell::default(), RefCell::default());
        Self { history, names, texts, finder: OnceCell::new(), versions, found }
    }

    pub fn was_said(&self, text: &str, commit: CommitId) -> Known<bool> {
        let Ok(index) = self.texts.binary_search(&text) else { return Ok(false) };
        for name in 0..self.names.len() {
            if let Some(version) = self.version(commit, name)?
                && self.found.borrow()[&version].contains(&index)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn version(&self, commit: CommitId, name: usize) -> Known<Option<VersionId>> {
        if let Some(known) = self.versions.borrow().get(&(commit, name)) {
            return Ok(*known);
        }
        let version = self.history.version(commit, &self.names[name])?;
        if let Some((id, text)) = &version
            && !self.found.borrow().contains_key(id)
        {
            let finder = self.finder.get_or_init(|| words::Finder::new(&self.texts));
            let found = finder.find(text.as_bytes()).into_iter().map(|(index, _)| index);
            self.found.borrow_mut().insert(*id, found.collect());
        }
        let id = version.map(|(id, _)| id);
        self.versions.borrow_mut().insert((commit, name), id);
        Ok(id)
    }
}
