//! The oracle for a count or a size that once matched its path.

use super::{Break, Diagnostic, Locator, Oracle, Probe, Resolution, Site};
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::{CountClaim, Unit};
use crate::proof::probe::CountProbe;
use crate::repo::{Known, Unknown};

pub struct CountOracle<'a> {
    pub site: Site<'a>,
    pub locator: Locator<'a>,
    pub count: &'a CountClaim,
}

impl CountOracle<'_> {
    fn probe(&self) -> Known<CountProbe> {
        let missing = Unknown::Vague("there is no one such path to measure");
        let path = self.locator.only_file(self.site.now)?.ok_or(missing)?;
        let CountClaim { pattern, number, unit, is_rough, .. } = self.count.clone();
        Ok(CountProbe { path, pattern, number, unit, is_rough })
    }
}

impl Oracle for CountOracle<'_> {
    /// A number is wrong only if it is well off today, but must have matched closely before.
    fn resolve(&self) -> Known<Resolution> {
        let probe = self.probe()?;
        if probe.measure(self.site.now)?.into_iter().any(|measure| probe.is_near(measure)) {
            return Ok(Resolution::Holds);
        }
        Ok(Resolution::Fails(Probe::Count(probe)))
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        // A number that never matched counts something else.
        let Some(change) = change else { return Ok(None) };
        let probe = self.probe()?;
        let mut pairs =
            probe.measure(change.before)?.into_iter().zip(probe.measure(self.site.now)?);
        let Some((_, measure)) = pairs.find(|(then, _)| probe.matches(*then)) else {
            return Ok(None);
        };
        let path = probe.path;
        let unit = match self.count.unit {
            Unit::Files => " files",
            Unit::Directories => " directories",
            Unit::Tests => " tests",
            Unit::Lines => " lines",
            Unit::Kilobytes => " KB",
            Unit::Things => "",
        };
        let shown = self.count.pattern.as_ref().map_or(path.clone(), |it| paths::child(&path, it));
        let message = format!(
            "{} has {measure}{unit} now, and this says {}; drop the number, which will rot again",
            quote(&shown),
            self.count.number
        );
        Ok(Some(Diagnostic::new("stale-number", message).shown_by(&path)))
    }
}
