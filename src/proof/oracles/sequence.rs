//! The oracle for the latest, or the next, of a numbered series of files.

use std::collections::{BTreeMap, BTreeSet};

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::paths;
use crate::base::text::{has_word, quote};
use crate::markdown::claims::SequenceClaim;
use crate::proof::probe::SequenceProbe;
use crate::repo::{Known, Unknown};

pub struct SequenceOracle<'a> {
    pub site: Site<'a>,
    pub sequence: &'a SequenceClaim,
}

impl SequenceOracle<'_> {
    /// With the directories whose series the line may be about.
    fn probe(&self) -> Known<SequenceProbe> {
        let (Site { file, claim, now, .. }, sequence) = (self.site, self.sequence);
        let number = sequence.digits.parse().map_err(|_| Unknown::Vague("it is no number"))?;
        let probe = SequenceProbe { sequence: sequence.clone(), number, dirs: Vec::new() };
        let is_numbered = |path: &str| {
            paths::below(file.home(), path).is_some() && probe.number_of(path).is_some()
        };
        let mut by_dir: BTreeMap<String, BTreeSet<u64>> = BTreeMap::new();
        for path in now.matching(&is_numbered)? {
            let numbers = by_dir.entry(paths::parent(&path).to_owned()).or_default();
            numbers.extend(probe.number_of(&path));
        }
        let line = file.doc.near(&claim.span, 1000).to_lowercase();
        let mentions = |dir: &str| {
            let parts = dir.split('/').filter(|part| !part.is_empty());
            parts.filter(|part| has_word(&line, &part.to_lowercase())).count()
        };
        let most = by_dir.keys().map(|dir| mentions(dir)).max();
        by_dir.retain(|dir, _| Some(mentions(dir)) == most);
        if by_dir.len() > 1 || sequence.prefix.is_empty() {
            by_dir.retain(|_, numbers| {
                numbers.contains(&number)
                    || sequence.is_next && numbers.contains(&number.saturating_sub(1))
            });
        }
        Ok(SequenceProbe { dirs: by_dir.into_keys().collect(), ..probe })
    }
}

impl Oracle for SequenceOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        self.site.test(Probe::Sequence(self.probe()?))
    }

    fn diagnose(&self, _change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let Some(path) = self.probe()?.passed_by(self.site.now)? else { return Ok(None) };
        let role = if self.sequence.is_next { "is taken" } else { "is no longer the latest" };
        let message = format!(
            "{} {role}: the series has reached {}; point to the directory instead",
            quote(self.site.written()),
            quote(&path)
        );
        Ok(Some(Diagnostic::new("stale-sequence", message).shown_by(&path)))
    }
}
