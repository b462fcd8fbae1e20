//! When a path that history knows nothing of is odd enough to mention.

use super::locate::Locator;
use super::oracle::{Account, Grounds};
use crate::claims::{Claim, Origin, Stance};
use crate::paths;
use crate::repo::{Files, Known};
use crate::text::quote;

/// Claims, and lines, on each side of a path that are its company.
const REACH: usize = 3;

/// It is suspicious beside a near twin, in a directory of the project, or among paths that exist.
pub fn of_path(claim: &Claim, locator: &Locator, now: &dyn Files) -> Known<Option<Account>> {
    let cited = locator.cited;
    let extension = paths::extension(&cited.path);
    let is_file =
        (1..=5).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase());
    let is_path = cited.is_dir || is_file && (cited.is_nested() || cited.origin != Origin::Prose);
    if claim.stance != Stance::Asserted || !is_path {
        return Ok(None);
    }
    let why = if let Some(twin) = locator.near_twin(now)? {
        format!("; did you mean {}?", quote(&twin))
    } else if cited.is_nested() && locator.home_dir(now)?.is_some_and(|dir| !dir.is_empty()) {
        ", though its directory does".to_owned()
    } else if is_odd_one_out(claim, locator, now) {
        ", unlike the paths around it".to_owned()
    } else {
        return Ok(None);
    };
    let message = format!("{} does not exist{why}", quote(locator.file.doc.slice(&claim.span)));
    Ok(Some(Account::new("missing-path", Grounds::Suspicion, message)))
}

fn is_odd_one_out(claim: &Claim, locator: &Locator, now: &dyn Files) -> bool {
    let (file, all) = (locator.file, locator.file.claims());
    let index = all.partition_point(|other| other.span.start < claim.span.start);
    let line = |claim: &Claim| file.doc.line_number(claim.span.start);
    let near = &all[index.saturating_sub(REACH)..all.len().min(index + REACH + 1)];
    let others =
        near.iter().filter(|it| it.span != claim.span && line(it).abs_diff(line(claim)) <= REACH);
    let peers: Vec<_> =
        others.filter_map(Claim::path).filter(|it| it.origin == locator.cited.origin).collect();
    let exists = |peer| matches!(Locator::new(file, peer).only_file(now), Ok(Some(_)));
    peers.len() >= 2 && peers.into_iter().all(exists)
}
