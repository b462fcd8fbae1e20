//! A missing path that history never had, judged by its place in the text and in the tree.

use super::Diagnostic;
use super::siblings;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::{Claim, Origin, Stance};
use crate::proof::locate::Locator;
use crate::repo::{DirKind, Files, Known};

/// A project has these, or does not speak of them as being there.
const WELL_KNOWN: &[&str] = &[
    ".env.example",
    ".env.sample",
    ".env.template",
    ".env.dist",
    "CONTRIBUTING.md",
    "ARCHITECTURE.md",
    "SECURITY.md",
    "CODE_OF_CONDUCT.md",
];

pub fn of_path(
    claim: &Claim,
    locator: &Locator,
    now: &dyn Files,
    wants_hints: bool,
) -> Known<Option<Diagnostic>> {
    let cited = locator.cited;
    let extension = paths::extension(&cited.path);
    let is_well_known = WELL_KNOWN.contains(&locator.tail.as_str());
    let is_file =
        (1..=6).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase());
    let is_path = cited.is_dir
        || is_well_known
        || is_file && (cited.is_nested() || cited.origin != Origin::Prose);
    let is_build_output = locator.tail.split('/').any(|dir| DirKind::of(dir).is_generated());
    if claim.stance != Stance::Asserted || !is_path || is_build_output {
        return Ok(None);
    }
    let has_home =
        || Ok(cited.is_nested() && locator.home_dir(now)?.is_some_and(|dir| !dir.is_empty()));
    let is_an_entry = siblings::exist(claim, locator, now)?;
    if !is_an_entry && cited.path.starts_with('/') {
        return Ok(None);
    }
    let is_expected = is_an_entry || is_well_known || cited.is_pointed_at && has_home()?;
    let why = if is_an_entry {
        ", unlike the entries beside it"
    } else if is_expected {
        ""
    } else if !wants_hints {
        return Ok(None);
    } else if has_home()? {
        ", though its directory does"
    } else if is_file && cited.is_nested() && cited.origin == Origin::Code
        || locator.near_twin(now)?.is_some()
    {
        ""
    } else {
        return Ok(None);
    };
    let advice = match locator.near_twin(now)? {
        Some(twin) => format!("did you mean {}?", quote(&twin)),
        None => "correct or remove this".to_owned(),
    };
    let message =
        format!("{} does not exist{why}; {advice}", quote(locator.file.doc.slice(&claim.span)));
    let diagnostic = Diagnostic::new("missing-path", message)
        .inferred_if(locator.home_dir(now)?.is_none(), "a path whose directory is not there either")
        .doubted_if(!is_expected, "nothing shows that it is meant to be in this project");
    Ok(Some(diagnostic))
}
