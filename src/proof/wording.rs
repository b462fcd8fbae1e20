//! Which commits had a claim's words. Each version of the file is searched once, for all of them.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use once_cell::unsync::OnceCell;

use super::oracles::Resolution;
use crate::base::paths;
use crate::base::text::Span;
use crate::markdown::claims::{Claim, Cue, Stance};
use crate::project::Source;
use crate::project::agents::is_instruction_name;
use crate::repo::{CommitId, History, Known, Unknown, VersionId, words};

/// Bytes of a long line that stand for it, on each side of a claim.
const LINE_REACH: usize = 200;
const FORMER_NAMES: usize = 3;
/// A file may cite a path that was removed up to this many commits before the file appeared.
const MARGIN: usize = 1000;
/// A file's first commit is sought among every so many commits, whose trees all files share.
const STRIDE: usize = 128;

/// The text that has to be unchanged for the author to have meant then what is said now.
/// `None` for a claim that holds, and so needs no date.
pub fn of<'a>(file: &'a Source, claim: &Claim, resolution: &Resolution) -> Option<&'a str> {
    let is_ambiguous = match resolution {
        Resolution::Holds => return None,
        Resolution::Fails(_) => false,
        Resolution::Ambiguous(_) => true,
    };
    let (doc, words) = (&file.doc, &claim.words);
    let line = doc.span_of(doc.line(words.start));
    // A line that was reworded since may mean a namesake, or may tell of the very change.
    if is_ambiguous || claim.stance < Stance::Hedged || claim.cue == Some(Cue::UnreadLanguage) {
        let is_part = crate::base::text::is_word_char;
        let mut window = doc.near(words, LINE_REACH);
        let Span { start, end } = doc.span_of(window);
        if start > line.start {
            window = window.trim_start_matches(is_part);
        }
        if end < line.end {
            window = window.trim_end_matches(is_part);
        }
        return Some(window.trim());
    }
    Some(match &claim.cue {
        Some(Cue::Words(cue)) if line.start <= cue.start && cue.end <= line.end => {
            doc.slice(&(cue.start.min(words.start)..cue.end.max(words.end)))
        }
        _ => doc.slice(words),
    })
}

pub struct Wordings<'a> {
    history: History<'a>,
    file: &'a Source,
    /// In order.
    texts: Vec<&'a str>,
    past: OnceCell<FilePast>,
    finder: OnceCell<words::Finder>,
    versions: RefCell<HashMap<(CommitId, usize), Option<VersionId>>>,
    found: RefCell<HashMap<VersionId, HashSet<usize>>>,
}

struct FilePast {
    /// The file's own name, and those that it may have had.
    names: Vec<String>,
    /// How many commits back a removed path may concern the file. `None` for all of them.
    depth: Option<usize>,
}

impl<'a> Wordings<'a> {
    pub fn new(history: &History<'a>, file: &'a Source, mut texts: Vec<&'a str>) -> Self {
        texts.sort_unstable();
        texts.dedup();
        let (past, finder) = (OnceCell::new(), OnceCell::new());
        let (versions, found) = (RefCell::default(), RefCell::default());
        Self { history: *history, file, texts, past, finder, versions, found }
    }

    /// The history that can concern the file.
    pub(super) fn history(&self) -> Known<History<'a>> {
        Ok(self.within(self.past()?.depth))
    }

    fn within(&self, depth: Option<usize>) -> History<'a> {
        depth.map_or(self.history, |depth| self.history.within(depth))
    }

    /// Whether a path that was removed so many commits ago is within the margin. `history` goes
    /// back up to a stride further, by an amount that changes with every commit.
    pub(super) fn may_recall(&self, age: usize) -> Known<bool> {
        let FilePast { names, depth } = self.past()?;
        let is_safely_inside = depth.is_none_or(|depth| age + STRIDE <= depth);
        Ok(is_safely_inside || self.existed(names, age.saturating_sub(MARGIN))?)
    }

    fn past(&self) -> Known<&FilePast> {
        self.past.get_or_try_init(|| {
            let file = self.file;
            let mut names = vec![file.name.clone()];
            names.extend(file.role.moved_from.clone());
            if is_instruction_name(paths::name(&file.name)) {
                let siblings = ["CLAUDE.md", "AGENTS.md"].map(|it| paths::child(file.home(), it));
                names.extend(siblings.into_iter().filter(|name| *name != file.name));
            } else {
                names.extend(self.former_names(self.depth(&names)?)?);
            }
            Ok(FilePast { depth: self.depth(&names)?, names })
        })
    }

    /// The removed files that a skill, a command or a rule may have been, before its folder moved.
    fn former_names(&self, depth: Option<usize>) -> Known<Vec<String>> {
        let own = &self.file.name;
        let tail = paths::child(paths::name(self.file.dir()), paths::name(own));
        let is_former = |path: &str| paths::ends_with(path, &tail) && path != own;
        let removed = self.within(depth).removals_named(own, &is_former)?;
        Ok(removed.into_iter().map(|(path, _)| path).take(FORMER_NAMES).collect())
    }

    /// `None` where all of history is within the margin, and for a file that git does not have,
    /// which may be of any age.
    fn depth(&self, names: &[String]) -> Known<Option<usize>> {
        let Some(head) = self.history.repo.head() else { return Ok(None) };
        if !self.history.repo.is_committed(&self.file.name)
            || self.history.ancestor(head, MARGIN + STRIDE)?.is_none()
        {
            return Ok(None);
        }
        let mut distance = STRIDE;
        while self.existed(names, distance)? {
            distance += STRIDE;
        }
        Ok(Some(distance + MARGIN))
    }

    /// Whether one of the files was there so many commits ago.
    fn existed(&self, names: &[String], distance: usize) -> Known<bool> {
        let Some(head) = self.history.repo.head() else { return Ok(false) };
        let Some(commit) = self.history.ancestor(head, distance)? else { return Ok(false) };
        for name in names {
            match self.history.content_id(commit, name) {
                Ok(None) => {}
                Err(Unknown::OutOfTime) => return Err(Unknown::OutOfTime),
                // A tree that the clone lacks may have it.
                Ok(Some(_)) | Err(_) => return Ok(true),
            }
        }
        Ok(false)
    }

    pub fn was_said(&self, text: &str, commit: CommitId) -> Known<bool> {
        let Ok(index) = self.texts.binary_search(&text) else { return Ok(false) };
        for name in 0..self.past()?.names.len() {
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
        let version = self.history.version(commit, &self.past()?.names[name])?;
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
