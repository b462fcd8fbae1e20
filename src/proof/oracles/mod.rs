//! One oracle for each kind of claim. An oracle keeps no state, and searches no history.

mod anchor;
mod bundled;
mod count;
mod extension;
mod foreign;
mod glob;
mod import;
mod input;
mod line;
mod manager;
mod path;
mod sequence;
mod siblings;
mod suspicion;
mod symbol;
mod task;
mod version;
mod wiring;

pub use path::is_only_a_word;
pub use task::{Recipe, recipe};
pub use wiring::check_for_need;

use super::change::Break;
use super::diagnostic::Diagnostic;
use super::locate::Locator;
use super::probe::{Parsed, Probe};
use crate::markdown::claims::{Claim, ClaimKind};
use crate::project::Source;
use crate::repo::ecosystems::MANAGERS;
use crate::repo::{Files, Known, Names, Repo};

pub trait Oracle {
    /// Finds in today's files what the words refer to.
    fn resolve(&self) -> Known<Resolution>;

    /// Says what is wrong with a claim that fails, by the change that broke it or else by today's
    /// files alone. `None` if the words may well stand all the same.
    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>>;
}

pub enum Resolution {
    /// Some reading of the words is true today.
    Holds,
    /// The probe fails today.
    Fails(Probe),
    /// The probe fails today, but a namesake is left elsewhere. The words are taken to mean that
    /// one, unless the probe held while they stood.
    Ambiguous(Probe),
}

/// A claim, with all that an oracle may look at.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub file: &'a Source,
    pub claim: &'a Claim,
    /// The file may be about other projects: it is a skill, say, or is only linked to.
    pub may_be_foreign: bool,
    pub wants_hints: bool,
    pub repo: &'a Repo,
    pub now: &'a dyn Files,
    pub parsed: &'a Parsed,
    pub names: &'a Names<'a>,
}

impl<'a> Site<'a> {
    pub fn oracle(self) -> Box<dyn Oracle + 'a> {
        let (site, locate) = (self, |path| Locator::new(self.file, path));
        match &self.claim.kind {
            ClaimKind::Path(path) => Box::new(path::PathOracle { site, locator: locate(path) }),
            ClaimKind::Glob(pattern) => Box::new(glob::GlobOracle { site, pattern }),
            ClaimKind::Line(path, line) => {
                Box::new(line::LineOracle { site, locator: locate(path), line: *line })
            }
            ClaimKind::Anchor(path, anchor) => {
                Box::new(anchor::AnchorOracle { site, locator: locate(path), anchor })
            }
            ClaimKind::Import(written) => Box::new(import::ImportOracle { site, written }),
            ClaimKind::Symbol(symbol) => Box::new(symbol::SymbolOracle { site, symbol }),
            ClaimKind::Task(task) if task.runner == MANAGERS.id => {
                Box::new(manager::ManagerOracle { site, task })
            }
            ClaimKind::Task(task) => Box::new(task::TaskOracle { site, task }),
            ClaimKind::Extension(kind, name) => {
                Box::new(extension::ExtensionOracle { site, kind: *kind, name })
            }
            ClaimKind::Version(version) => Box::new(version::VersionOracle { site, version }),
            ClaimKind::Count(count) => {
                Box::new(count::CountOracle { site, locator: locate(&count.of), count })
            }
            ClaimKind::Sequence(sequence) => Box::new(sequence::SequenceOracle { site, sequence }),
            ClaimKind::Wiring(wiring) => Box::new(wiring::WiringOracle { site, wiring }),
        }
    }

    /// The text that a finding would mark.
    fn written(&self) -> &'a str {
        self.file.doc.slice(&self.claim.span)
    }

    /// The resolution of a claim that has only one reading.
    fn test(&self, probe: Probe) -> Known<Resolution> {
        let holds = probe.holds(self.now, self.parsed)?;
        Ok(if holds { Resolution::Holds } else { Resolution::Fails(probe) })
    }
}
