//! Checks whether the evidence for a verdict is still in the code.

use serde::{Deserialize, Serialize};

use super::leads;
use super::quotes::{self, Placement, Tokens};
use super::record::{self, Citation, Header, StoredVerdict};
use crate::base::finding::Evidence;
use crate::base::text::quote;
use crate::markdown::secrets;
use crate::proof::{Age, Proof, search};
use crate::repo::{Change, CommitId, Fate, FileDiff, Files, History, Known, Moves, Repo, When};

/// Evidence that the code no longer supports.
#[derive(Clone)]
pub struct StaleEvidence {
    /// What has changed, for the reader.
    pub message: String,
    pub evidence: Evidence,
}

impl StaleEvidence {
    /// Why its statement is listed again.
    pub fn why(&self) -> String {
        format!("its evidence has changed: {}", self.message)
    }
}

/// The path and text of every verdict's quotes, for hooks to check against a change.
#[derive(Default, Serialize, Deserialize)]
pub struct Quotes(Vec<(String, String)>);

impl Quotes {
    pub fn of(repo: &Repo) -> Self {
        let groups = record::read_all(repo).0;
        let evidence = groups.iter().flat_map(|it| &it.entries).flat_map(|it| &it.evidence);
        Self(evidence.filter_map(|it| Some((it.path.clone(), it.quote.clone()?))).collect())
    }

    pub fn any_removed_by(&self, diff: &FileDiff) -> bool {
        let own: Vec<_> = self.0.iter().filter(|(path, _)| *path == diff.path).collect();
        if own.is_empty() {
            return false;
        }
        let [old, new] =
            [&diff.old, &diff.new].map(|text| Tokens::of(text.as_deref().unwrap_or("")));
        own.iter().any(|(_, quote)| old.placement(quote).is_some_and(|was| !new.has(quote, was)))
    }
}

pub struct EvidenceChecker<'a> {
    pub history: &'a History<'a>,
    moves: Moves,
}

impl<'a> EvidenceChecker<'a> {
    pub fn new(history: &'a History<'a>) -> Self {
        Self { history, moves: Moves::default() }
    }
}

/// Whether a quote is in a file, under any name that the file has had.
struct QuoteProbe<'a> {
    names: &'a [&'a str],
    quote: &'a str,
    placement: Placement,
}

impl QuoteProbe<'_> {
    fn holds(&self, files: &dyn Files) -> Known<bool> {
        for name in self.names {
            if files
                .text(name)?
                .is_some_and(|text| Tokens::of(&text).has(self.quote, self.placement))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl EvidenceChecker<'_> {
    /// The first piece of a verdict's evidence that has gone stale.
    pub fn find_stale(&self, record: &StoredVerdict) -> Known<Option<StaleEvidence>> {
        for citation in record.evidence() {
            let stale = match &citation.quote {
                Some(text) => self.lost_quote(&record.header, citation, text)?,
                None => self.check_absence(citation)?,
            };
            if stale.is_some() {
                return Ok(stale);
            }
        }
        Ok(None)
    }

    /// Checks evidence that a path or a word is absent, and returns what contradicts it.
    pub fn check_absence(&self, citation: &Citation) -> Known<Option<StaleEvidence>> {
        let path = citation.path.as_str();
        let exists = self.history.files(When::Now).has(path)?;
        let found = |message, path| StaleEvidence { message, evidence: Evidence::in_file(path) };
        let Some(word) = &citation.word else {
            return Ok(exists.then(|| found(format!("{} exists", quote(path)), path)));
        };
        if !exists {
            return Ok(Some(found(format!("{} does not exist", quote(path)), path)));
        }
        let file = leads::holders(self.history, &[word], path)?.get(word).map(|it| it.paths[0]);
        Ok(file.map(|file| found(format!("{} is in {}", quote(word), quote(file)), file)))
    }

    /// The commit that the verdicts were given on, or the nearest to it that git still has.
    pub fn baseline(&self, header: &Header) -> Known<Option<CommitId>> {
        let Ok(git) = self.history.repo.git() else { return Ok(None) };
        if let Some(head) = header.head.as_ref().and_then(|head| git.resolve(head).ok()) {
            return Ok(Some(head));
        }
        let trail = match self.history.since(&|commit| self.has_record(header, commit))? {
            None => self.history.since(&|commit| Ok(self.is_as_late(header, commit)))?,
            found => found,
        };
        trail.map(|trail| self.history.oldest(&trail)).transpose()
    }

    fn has_record(&self, header: &Header, commit: CommitId) -> Known<bool> {
        Ok(self.history.content_id(commit, &header.path)?.is_some())
    }

    fn is_as_late(&self, header: &Header, commit: CommitId) -> bool {
        let time = self.history.repo.git().ok().and_then(|git| git.time(commit));
        header.head_time.is_some() && time >= header.head_time
    }

    /// A quote's placement when it was recorded. Version 1 does not store it, so it is read from
    /// history.
    pub fn placement(&self, header: &Header, citation: &Citation) -> Known<Placement> {
        let Some(text) = citation.quote.as_ref().filter(|_| header.version == 1) else {
            return Ok(citation.placement);
        };
        let Some(commit) = self.baseline(header)? else { return Ok(Placement::ANY) };
        let was = self.history.version(commit, &citation.path)?;
        let placement = was.and_then(|(_, content)| Tokens::of(&content).placement(text));
        Ok(placement.unwrap_or(Placement::ANY))
    }

    fn lost_quote(
        &self,
        header: &Header,
        citation: &Citation,
        text: &str,
    ) -> Known<Option<StaleEvidence>> {
        let (now, path) = (self.history.files(When::Now), citation.path.as_str());
        let current = self.current_name(path, &*now)?;
        let names: Vec<&str> = current.as_deref().into_iter().chain([path]).collect();
        let mut probe = QuoteProbe { names: &names, quote: text, placement: citation.placement };
        if probe.holds(&*now)? {
            return Ok(None);
        }
        probe.placement = self.placement(header, citation)?;
        if probe.holds(&*now)? {
            return Ok(None);
        }
        let change = self.change(header, &probe)?;
        let evidence = change.map(|change| self.history.evidence(change));
        let when =
            evidence.as_ref().map_or(String::new(), |evidence| format!(" {}", evidence.when()));
        let content = current.as_deref().map(|name| now.text(name)).transpose()?.flatten();
        let message = match content.as_deref().map(|content| quotes::nearest_line(content, text)) {
            None => format!("{} was deleted{when}", quote(path)),
            Some(None) => format!("{} left {}{when}", quote(text), quote(names[0])),
            Some(Some((number, line))) => format!(
                "{} left {}{when}, where line {number} is now {}",
                quote(text),
                quote(names[0]),
                quote(&secrets::masked(line))
            ),
        };
        Ok(Some(StaleEvidence {
            message,
            evidence: Evidence { path: Some(names[0].to_owned()), ..evidence.unwrap_or_default() },
        }))
    }

    fn current_name(&self, path: &str, now: &dyn Files) -> Known<Option<String>> {
        if now.has(path)? {
            return Ok(Some(path.to_owned()));
        }
        let Some(removal) = self.history.removals_of(path)?.first().copied() else {
            return Ok(None);
        };
        Ok(match self.moves.fate(self.history, path, false, removal.change)? {
            Fate::Moved(new) | Fate::PartlyMoved(new) => Some(new),
            Fate::Deleted | Fate::DeletedLater(_) => None,
        })
    }

    /// A record is dated by the commit that added it or, where git does not have it, by its time.
    fn change(&self, header: &Header, probe: &QuoteProbe) -> Known<Option<Change>> {
        let history = self.history;
        let was_committed = |commit| self.has_record(header, commit);
        let is_as_late = |commit| Ok(self.is_as_late(header, commit));
        let held = |commit| probe.holds(&*history.files(When::At(commit)));
        let is_untracked = !history.repo.is_committed(&header.path);
        for age in [
            Age { was_said: &was_committed, is_untracked },
            Age { was_said: &is_as_late, is_untracked },
        ] {
            if let Proof::WentStale(change) = search(history, &held, None, &age)? {
                return Ok(Some(change));
            }
        }
        Ok(None)
    }
}
