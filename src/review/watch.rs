//! Whether the evidence for a verdict still stands.

use serde::{Deserialize, Serialize};

use super::leads;
use super::quotes::{self, Tokens};
use super::record::{self, Exhibit, Record};
use crate::document::secrets;
use crate::finding::Evidence;
use crate::proof::{Account, Age, Break, Fit, Oracle, Proof, prove};
use crate::repo::{Change, Fate, FileDiff, Files, History, Known, Moves, Repo, When};
use crate::text::quote;

/// Evidence that no longer stands.
pub struct Lapse {
    /// What has changed, for the reader.
    pub account: String,
    pub evidence: Evidence,
}

/// Every verdict's quotes, each after its file, to hold against one change.
#[derive(Default, Serialize, Deserialize)]
pub struct Quotes(Vec<(String, String)>);

impl Quotes {
    pub fn of(repo: &Repo) -> Self {
        let evidence = record::read_all(repo).0.into_iter().flat_map(|record| record.evidence);
        Self(evidence.filter_map(|exhibit| Some((exhibit.path, exhibit.quote?))).collect())
    }

    pub fn lose_one(&self, diff: &FileDiff) -> bool {
        let own: Vec<_> = self.0.iter().filter(|(path, _)| *path == diff.path).collect();
        if own.is_empty() {
            return false;
        }
        let [old, new] =
            [&diff.old, &diff.new].map(|text| Tokens::of(text.as_deref().unwrap_or("")));
        own.iter().any(|(_, quote)| new.count(quote) == 0 && old.count(quote) > 0)
    }
}

pub struct Watch<'a> {
    pub history: &'a History<'a>,
    pub moves: Moves,
}

/// Whether a quote is in a file, under any name that the file has had.
struct QuoteOracle<'a> {
    names: &'a [&'a str],
    quote: &'a str,
}

impl Oracle for QuoteOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        for name in self.names {
            if files.text(name)?.is_some_and(|text| Tokens::of(&text).count(self.quote) > 0) {
                return Ok(Fit::Holds);
            }
        }
        Ok(Fit::Fails)
    }

    fn went_stale(&self, _change: &Break) -> Known<Option<Account>> {
        Ok(None)
    }

    fn never_held(&self, _now: &dyn Files) -> Known<Option<Account>> {
        Ok(None)
    }
}

impl Watch<'_> {
    /// The first piece of a record's evidence that no longer stands.
    pub fn lapse(&self, record: &Record) -> Known<Option<Lapse>> {
        for exhibit in &record.evidence {
            let lapse = match &exhibit.quote {
                Some(text) => self.lost_quote(record, &exhibit.path, text)?,
                None => self
                    .presence(exhibit)?
                    .map(|(account, path)| Lapse { account, evidence: Evidence::in_file(&path) }),
            };
            if lapse.is_some() {
                return Ok(lapse);
            }
        }
        Ok(None)
    }

    /// What contradicts the absence of a path or a word, and where it is.
    pub fn presence(&self, exhibit: &Exhibit) -> Known<Option<(String, String)>> {
        let exists = self.history.files(When::Now).has(&exhibit.path)?;
        let Some(word) = &exhibit.word else {
            return Ok(
                exists.then(|| (format!("{} exists", quote(&exhibit.path)), exhibit.path.clone()))
            );
        };
        if !exists {
            return Ok(Some((
                format!("{} does not exist", quote(&exhibit.path)),
                exhibit.path.clone(),
            )));
        }
        let found = leads::holders(self.history, &[word], &exhibit.path)?;
        let path = found.get(word).map(|holders| holders.paths[0]);
        Ok(path.map(|path| (format!("{} is in {}", quote(word), quote(path)), path.to_owned())))
    }

    fn lost_quote(&self, record: &Record, path: &str, text: &str) -> Known<Option<Lapse>> {
        let now = self.history.files(When::Now);
        let current = self.current_name(path, &*now)?;
        let names: Vec<&str> = current.as_deref().into_iter().chain([path]).collect();
        let oracle = QuoteOracle { names: &names, quote: text };
        if oracle.ask(&*now)? == Fit::Holds {
            return Ok(None);
        }
        let change = self.change(record, &oracle)?;
        let evidence = change.map(|change| self.history.evidence(change));
        let when =
            evidence.as_ref().map_or(String::new(), |evidence| format!(" {}", evidence.when()));
        let content = current.as_deref().map(|name| now.text(name)).transpose()?.flatten();
        let account = match content.as_deref().map(|content| quotes::nearest_line(content, text)) {
            None => format!("{} was deleted{when}", quote(path)),
            Some(None) => format!("{} left {}{when}", quote(text), quote(names[0])),
            Some(Some((number, line))) => format!(
                "{} left {}{when}, where line {number} is now {}",
                quote(text),
                quote(names[0]),
                quote(&secrets::masked(line))
            ),
        };
        Ok(Some(Lapse {
            account,
            evidence: Evidence { path: Some(names[0].to_owned()), ..evidence.unwrap_or_default() },
        }))
    }

    fn current_name(&self, path: &str, now: &dyn Files) -> Known<Option<String>> {
        if now.has(path)? {
            return Ok(Some(path.to_owned()));
        }
        let Some(removal) = self.history.removals()?.of(path).next() else { return Ok(None) };
        Ok(match self.moves.fate(self.history, path, false, removal.change)? {
            Fate::Moved(new) | Fate::PartlyMoved(new) => Some(new),
            Fate::Deleted | Fate::DeletedLater(_) => None,
        })
    }

    /// A record is dated by the commit that added it or, where git does not have it, by its time.
    fn change(&self, record: &Record, oracle: &QuoteOracle) -> Known<Option<Change>> {
        let (history, repo) = (self.history, self.history.repo);
        let was_committed = |commit| history.files(When::At(commit)).has(&record.path);
        let is_as_late = |commit| {
            Ok(record.head_time.is_some()
                && repo.git().ok().and_then(|git| git.time(commit)) >= record.head_time)
        };
        let is_untracked = !repo.is_committed(&record.path);
        for age in [
            Age { was_said: &was_committed, is_untracked },
            Age { was_said: &is_as_late, is_untracked },
        ] {
            match prove(history, oracle, Fit::Fails, &age) {
                Proof::WentStale(change) => return Ok(Some(change)),
                Proof::Unknown(unknown) => return Err(unknown),
                Proof::Holds | Proof::NeverHeld(_) => {}
            }
        }
        Ok(None)
    }
}
