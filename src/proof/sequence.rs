//! The oracle for the latest, or the next, of a numbered series of files.

use std::collections::BTreeMap;

use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::text::{has_word, quote};
use crate::markdown::claims::{Claim, SequenceClaim};
use crate::project::Source;
use crate::repo::{Files, Known, Unknown};

/// The numbered files of one directory.
type Series = BTreeMap<u64, String>;

pub struct SequenceOracle<'a> {
    pub file: &'a Source,
    pub claim: &'a Claim,
    pub sequence: &'a SequenceClaim,
}

impl SequenceOracle<'_> {
    fn number_of(&self, path: &str) -> Option<u64> {
        let SequenceClaim { prefix, digits, .. } = self.sequence;
        let rest = paths::name(paths::below(self.file.home(), path)?).strip_prefix(prefix)?;
        let own = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
        if prefix.is_empty() && own.len() != digits.len() { None } else { own.parse().ok() }
    }

    /// Numbers are compared within a directory. These are the ones that the claim may be about.
    fn series_meant(&self, files: &dyn Files, number: u64) -> Known<Vec<Series>> {
        let mut by_dir: BTreeMap<String, Series> = BTreeMap::new();
        for path in files.matching(&|path| self.number_of(path).is_some())? {
            let series = by_dir.entry(paths::parent(&path).to_owned()).or_default();
            series.extend(self.number_of(&path).map(|own| (own, path)));
        }
        let line = self.file.doc.near(&self.claim.span, 1000).to_lowercase();
        let mentions = |dir: &str| {
            let parts = dir.split('/').filter(|part| !part.is_empty());
            parts.filter(|part| has_word(&line, &part.to_lowercase())).count()
        };
        let most = by_dir.keys().map(|dir| mentions(dir)).max();
        by_dir.retain(|dir, _| Some(mentions(dir)) == most);
        if by_dir.len() > 1 || self.sequence.prefix.is_empty() {
            by_dir.retain(|_, series| {
                series.contains_key(&number)
                    || self.sequence.is_next && series.contains_key(&number.saturating_sub(1))
            });
        }
        Ok(by_dir.into_values().collect())
    }

    /// The last file of the series, if every series that may be meant has passed the number.
    fn passed_by(&self, files: &dyn Files) -> Known<Option<String>> {
        let number = self.sequence.digits.parse().map_err(|_| Unknown::Vague("it is no number"))?;
        let series = self.series_meant(files, number)?.into_iter();
        let mut lasts: Vec<(u64, String)> = series.filter_map(|mut it| it.pop_last()).collect();
        if lasts.is_empty() {
            return Err(Unknown::Vague("no files are numbered in this way"));
        }
        let has_passed = |last: u64| last > number || self.sequence.is_next && last == number;
        let is_passed = lasts.iter().all(|(last, _)| has_passed(*last));
        Ok(is_passed.then(|| lasts.swap_remove(0).1))
    }
}

impl Oracle for SequenceOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        Ok(if self.passed_by(files)?.is_some() { Fit::Fails } else { Fit::Holds })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.never_held(change.now)
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let Some(path) = self.passed_by(now)? else { return Ok(None) };
        let role = if self.sequence.is_next { "is taken" } else { "is no longer the latest" };
        let message = format!(
            "{} {role}: the series has reached {}; point to the directory instead",
            quote(self.file.doc.slice(&self.claim.span)),
            quote(&path)
        );
        Ok(Some(Diagnostic::new("stale-sequence", message).shown_by(&path)))
    }
}
