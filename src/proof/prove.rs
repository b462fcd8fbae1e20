//! The one search of history: did a probe that fails hold while its words stood, and until when?

use super::probe::{Parsed, PathProbe, Probe, matches_anywhere, user_of};
use super::wording::Wordings;
use crate::base::paths;
use crate::repo::{Change, CommitId, History, Known, Names, Removal, Test, Unknown, When};

/// How often a name is followed from file to file.
const FOLLOW_LIMIT: usize = 8;
/// How far back to look for a name whose citation is not committed yet.
const RECENT_COMMITS: usize = 100;
/// Removed files that are named after a name, and are searched for it.
const NAMESAKE_LIMIT: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    Holds,
    /// It held while the file said it, until this change.
    WentStale(Change),
    /// It did not hold when it was written. This change, if any, had removed such a thing.
    NeverHeld(Option<Change>),
    Unknown(Unknown),
}

impl Proof {
    pub fn change(&self) -> Option<Change> {
        match self {
            Self::WentStale(change) | Self::NeverHeld(Some(change)) => Some(*change),
            _ => None,
        }
    }
}

/// When the file has had a claim's words.
pub struct Age<'a> {
    pub was_said: Test<'a>,
    /// Git has no record of the file, so its words are taken to be as old as the head commit.
    pub is_untracked: bool,
}

/// Treats any error but a timeout as `false`.
fn or_false(answer: Known<bool>) -> Known<bool> {
    match answer {
        Err(Unknown::OutOfTime) | Ok(_) => answer,
        Err(_) => Ok(false),
    }
}

/// Dates something that fails today. `held` tests it at a commit, and `loss` is the newest change
/// that may have ended it, if one is known.
pub fn search(history: &History, held: Test, loss: Option<Change>, age: &Age) -> Known<Proof> {
    let Some(head) = history.repo.head() else { return Ok(Proof::NeverHeld(None)) };
    let held = |commit| or_false(held(commit));
    let was_said = |commit| or_false((age.was_said)(commit));
    if age.is_untracked && held(head)? {
        return Ok(Proof::WentStale(Change { before: head, after: When::Now }));
    }
    let loss = match loss {
        Some(change) if held(change.before)? => Some(change),
        _ => None,
    };
    if let Some(change) = loss
        && was_said(change.before)?
    {
        return Ok(Proof::WentStale(history.culprit(change, &held)?));
    }
    if let Some(trail) = history.since(&was_said)?
        && (held(head)? || held(history.oldest(&trail)?)?)
    {
        return Ok(Proof::WentStale(history.end_of(&trail, &held)?));
    }
    Ok(Proof::NeverHeld(loss.map(|change| history.culprit(change, &held)).transpose()?))
}

/// The proof of one claim.
pub(super) struct Search<'a> {
    /// It goes back no further than the citing file needs.
    pub history: History<'a>,
    pub age: Age<'a>,
    pub wordings: &'a Wordings<'a>,
    pub parsed: &'a Parsed,
    pub names: &'a Names<'a>,
}

impl Search<'_> {
    /// For a name, also the file that it left.
    pub fn prove(&self, probe: &Probe) -> Known<(Proof, Option<String>)> {
        let (loss, needs_loss) = match probe {
            Probe::Name(name, _) => return self.prove_name(name),
            Probe::Path(path) => (self.last_removal(path)?, path.is_guess),
            Probe::Definition(definition) => {
                let loss = self.last_removal(&PathProbe::exactly(definition.paths.clone()))?;
                // Only a file that is still there can have lost a definition in another way.
                (loss, !definition.paths.iter().any(|path| self.history.repo.tree().has(path)))
            }
            Probe::Glob(pattern) => {
                let all =
                    self.history.removals_matching(&|path| matches_anywhere(pattern, path))?;
                let files = all.into_iter().filter(|(_, removal)| !removal.is_dir);
                (self.in_reach(files.map(|(_, removal)| removal).next())?, true)
            }
            Probe::Task(task) if task.may_be_an_executable() => {
                (self.history.last_end(&|commit| or_false(self.held(probe, commit)))?, false)
            }
            _ => (None, false),
        };
        if needs_loss && loss.is_none() {
            return Ok((Proof::NeverHeld(None), None));
        }
        Ok((search(&self.history, &|commit| self.held(probe, commit), loss, &self.age)?, None))
    }

    fn held(&self, probe: &Probe, commit: CommitId) -> Known<bool> {
        probe.holds(&*self.history.files(When::At(commit)), self.parsed)
    }

    fn in_reach(&self, removal: Option<Removal>) -> Known<Option<Change>> {
        match removal {
            Some(removal) if self.wordings.may_recall(removal.age)? => Ok(Some(removal.change)),
            _ => Ok(None),
        }
    }

    fn last_removal(&self, probe: &PathProbe) -> Known<Option<Change>> {
        let mut removals = Vec::new();
        for name in probe.names() {
            removals.extend(self.history.removals_named(&name, &|path| probe.matches(path))?);
        }
        // A name without a directory is true wherever its file is, so its last removal counts.
        let is_placed = probe.tail.as_ref().is_none_or(|tail| tail.segments.contains('/'));
        let best = removals.into_iter().min_by_key(|(path, removal)| {
            (!(is_placed && probe.is_exact(path)), !probe.is_at_home(path), removal.age)
        });
        self.in_reach(best.map(|(_, removal)| removal))
    }

    /// Finds a file that declared the name, and follows the declaration from file to file.
    fn prove_name(&self, name: &str) -> Known<(Proof, Option<String>)> {
        let (first, mut loss) = match self.name_loss(name)? {
            Some((path, change)) => (Some(path), Some(change)),
            None => (self.declarer_while_said(name)?, None),
        };
        let Some(first) = first else { return Ok((Proof::NeverHeld(None), None)) };
        let mut paths = vec![first];
        loop {
            let probe = Probe::Name(name.to_owned(), paths.clone());
            let held = |commit| self.held(&probe, commit);
            let proof = search(&self.history, &held, loss.take(), &self.age)?;
            let Some(change) = proof.change() else { return Ok((proof, None)) };
            match self.names.declared_after(change, name)? {
                Some(next) if !paths.contains(&next) && paths.len() <= FOLLOW_LIMIT => {
                    paths.push(next);
                }
                _ => {
                    let before = self.history.files(When::At(change.before));
                    return Ok((proof, user_of(&*before, name, &paths)?));
                }
            }
        }
    }

    /// A file that declared the name at the head commit, or when the words were written.
    fn declarer_while_said(&self, name: &str) -> Known<Option<String>> {
        let trail = self.history.since(&|commit| or_false((self.age.was_said)(commit)))?;
        let (Some(head), Some(trail)) = (self.history.repo.head(), trail) else { return Ok(None) };
        for commit in [head, self.history.oldest(&trail)?] {
            match self.names.declared_at(commit, name) {
                Ok(Some(path)) => return Ok(Some(path)),
                Err(Unknown::OutOfTime) => return Err(Unknown::OutOfTime),
                // `History::gap` tells of the objects that a clone lacks.
                Ok(None) | Err(_) => {}
            }
        }
        Ok(None)
    }

    /// A change that took the name's declaration out of a file, where that is quick to find.
    fn name_loss(&self, name: &str) -> Known<Option<(String, Change)>> {
        let namesakes = self.history.removals_matching(&|path| paths::stem(path) == name)?;
        for (path, removal) in namesakes.into_iter().take(NAMESAKE_LIMIT) {
            if self.names.is_declared_in(removal.change.before, &path, name)? {
                return Ok(self.in_reach(Some(removal))?.map(|change| (path, change)));
            }
        }
        let Some(head) = self.history.repo.head() else { return Ok(None) };
        if or_false((self.age.was_said)(head))? {
            return Ok(None);
        }
        let mut after = When::Now;
        for before in self.history.within(RECENT_COMMITS).main_line()? {
            let change = Change { before, after };
            if let Some(path) = self.names.declared_before(change, name)? {
                return Ok(Some((path, change)));
            }
            after = When::At(before);
        }
        Ok(None)
    }
}
