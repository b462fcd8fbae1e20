//! Whether the manifests allow a version.

use std::rc::Rc;

use super::parsed::{Parsed, PinIndex};
use crate::base::paths;
use crate::repo::ecosystems::{Pin, PinKind, key};
use crate::repo::{Files, Known, is_foreign};

#[derive(Clone, Debug, Hash)]
pub struct VersionProbe {
    pub subject: VersionSubject,
    pub parts: Vec<u64>,
    /// Any later version will do too.
    pub is_minimum: bool,
    /// The directory that the citing file gives instructions for.
    pub home: String,
    /// Today's manifests. Others are listed only if these do not name the subject.
    pub manifests: Rc<[String]>,
}

#[derive(Clone, Debug, Hash)]
pub enum VersionSubject {
    /// By `ecosystems::key`.
    Named(String),
    Project,
}

impl VersionSubject {
    /// Its pins, the shallowest first, to a file that gives instructions for `home`.
    pub fn pins_in(&self, index: &PinIndex, home: &str) -> Vec<Pin> {
        match self {
            Self::Named(name) => {
                let named = index.by_name.get(name).into_iter().flatten();
                named.filter(|pin| !is_foreign(&pin.manifest, home)).cloned().collect()
            }
            Self::Project => {
                let is_own =
                    |pin: &&Pin| pin.kind == PinKind::Own && paths::parent(&pin.manifest) == home;
                let mut own: Vec<Pin> =
                    index.by_name.values().flatten().filter(is_own).cloned().collect();
                own.sort_by(|a, b| (&a.manifest, &a.name).cmp(&(&b.manifest, &b.name)));
                own
            }
        }
    }
}

impl VersionProbe {
    pub fn holds(&self, files: &dyn Files, parsed: &Parsed) -> Known<bool> {
        let pins = self.pins(files, parsed)?;
        let answers: Vec<Known<bool>> = pins.iter().map(|pin| self.is_allowed_by(pin)).collect();
        if answers.contains(&Ok(true)) {
            return Ok(true);
        }
        if let Some(why) = answers.into_iter().find_map(Result::err) {
            return Err(why);
        }
        self.require_all_read(files, parsed)?;
        // Dropping a pin contradicts nothing: the commit to cite is the one that sets another.
        Ok(pins.is_empty())
    }

    pub fn pins(&self, files: &dyn Files, parsed: &Parsed) -> Known<Vec<Pin>> {
        let pins = self.subject.pins_in(&*parsed.pins(files, &self.manifests)?, &self.home);
        if !pins.is_empty() {
            return Ok(pins);
        }
        Ok(self.subject.pins_in(&*parsed.pins(files, &parsed.pin_files(files)?)?, &self.home))
    }

    pub fn is_allowed_by(&self, pin: &Pin) -> Known<bool> {
        let claimed = (pin.normalize)(&self.parts);
        // "16 or later" is false only where the manifest itself sets a higher minimum.
        let sets_a_minimum = pin.spec.starts_with('>')
            || pin.kind == PinKind::Toolchain && pin.spec.starts_with(['^', '~']);
        let is_met = || !sets_a_minimum || pin.floor()[..] < *claimed;
        Ok(pin.admits(claimed)? || self.is_minimum && is_met())
    }

    /// Fails if a manifest that could not be read may state the subject's version.
    fn require_all_read(&self, files: &dyn Files, parsed: &Parsed) -> Known<()> {
        for (path, why) in &parsed.pins(files, &self.manifests)?.unread {
            let may_state_it = match &self.subject {
                _ if is_foreign(path, &self.home) => false,
                _ if ["", &self.home].contains(&paths::parent(path)) => true,
                VersionSubject::Named(name) => files
                    .text(path)?
                    .is_some_and(|text| key(&format!("{path}{text}")).contains(name.as_str())),
                VersionSubject::Project => false,
            };
            if may_state_it {
                return Err(why.clone());
            }
        }
        Ok(())
    }
}
