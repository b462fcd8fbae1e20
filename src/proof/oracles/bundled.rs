//! The files that a skill or a plugin says it ships.

use super::Diagnostic;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::{Base, Claim, Origin};
use crate::proof::locate::{Locator, check_for};
use crate::repo::{Files, Known};

/// The folder in which skills keep their documents by convention.
const REFERENCES: &str = "references";

/// A diagnostic for a missing path that can only be one of the skill's or the plugin's own.
pub fn missing(claim: &Claim, locator: &Locator, now: &dyn Files) -> Known<Option<Diagnostic>> {
    let (cited, role) = (locator.cited, &locator.file.role);
    let folder = locator.tail.split_once('/').map(|(folder, _)| folder);
    let owner = match (cited.base, &role.skill, folder) {
        _ if paths::extension(&cited.path).is_empty() => return Ok(None),
        (Some(Base::Plugin), ..) => "plugin",
        (Some(Base::Skill), ..) => "skill",
        (None, Some(skill), Some(folder))
            if (cited.is_used || matches!(cited.origin, Origin::Link | Origin::Script)) =>
        {
            // Projects have `scripts` and `assets` too, so only a skill with such a folder can mean its own.
            let is_own = folder == REFERENCES || now.has(&paths::child(skill, folder))?;
            let is_homes = role.home != *skill && now.has(&paths::child(&role.home, folder))?;
            if !is_own || !cited.within.is_empty() || is_homes {
                return Ok(None);
            }
            "skill"
        }
        (None, Some(_), None)
            if cited.origin == Origin::Link && paths::is_markdown(&cited.path) =>
        {
            "skill"
        }
        _ => return Ok(None),
    };
    let advice = match locator.near_twin(now)? {
        Some(twin) => format!("did you mean {}?", quote(&twin)),
        None => "add it, or remove this".to_owned(),
    };
    let written = quote(locator.file.doc.slice(&claim.span));
    let message = format!("this {owner} has no {written}; {advice}");
    let diagnostic = Diagnostic::new(check_for(cited.origin), message);
    Ok(Some(Diagnostic { is_intrinsic: true, is_closed_set: locator.must_exist(), ..diagnostic }))
}
