//! An entry of a tree, a table or a list, judged by the entries beside it.
//!
//! Where the others exist, the whole describes this project, and the missing one is no example.

use crate::base::paths;
use crate::markdown::claims::{Claim, Origin, PathClaim};
use crate::markdown::{BlockKind, Document};
use crate::proof::locate::Locator;
use crate::repo::{Files, Known, Unknown};

/// Claims on each side of an entry that may be its siblings.
const REACH: usize = 24;
const LEAST_PRESENT: usize = 2;

/// What siblings have in common.
#[derive(PartialEq)]
enum EntryGroup<'a> {
    /// A diagram, and the directory drawn above.
    Drawn(usize, &'a str),
    /// A table's head, and a column.
    Cell(Option<usize>, usize),
    /// The start of an item: what introduces the list, and the section.
    Item(Option<usize>, Option<usize>),
}

fn group<'a>(doc: &Document, claim: &'a Claim) -> Option<EntryGroup<'a>> {
    let (cited, at) = (claim.path()?, claim.span.start);
    if cited.is_bare_word()
        || claim.span != claim.words
        || matches!(cited.origin, Origin::Argument | Origin::Script)
    {
        return None;
    }
    if cited.origin == Origin::Diagram {
        return Some(EntryGroup::Drawn(
            doc.outline.fence_at(at)?.span.start,
            paths::parent(&cited.path),
        ));
    }
    let block = doc.outline.block_at(at).filter(|block| at - block.span.start < 400)?;
    let before = &doc.text()[block.span.start..at];
    let opens = |text: &str| !text.contains(char::is_alphanumeric);
    match block.kind {
        BlockKind::Row if opens(before.rsplit('|').next()?) => {
            Some(EntryGroup::Cell(block.lead_in, before.matches('|').count()))
        }
        BlockKind::Item if opens(before) => {
            let section = doc.outline.headings_over(at).next().map(|heading| heading.span.start);
            Some(EntryGroup::Item(block.lead_in, section))
        }
        _ => None,
    }
}

fn is_file_or_dir(cited: &PathClaim) -> bool {
    let extension = paths::extension(&cited.path);
    cited.is_dir
        || (1..=6).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase())
}

/// Whether a missing path is an entry, and at least two in three of its siblings exist.
pub fn exist(claim: &Claim, locator: &Locator, now: &dyn Files) -> Known<bool> {
    let (file, all) = (locator.file, locator.file.claims());
    let Some(own) = group(&file.doc, claim).filter(|_| is_file_or_dir(locator.cited)) else {
        return Ok(false);
    };
    let index = all.partition_point(|other| other.span.start < claim.span.start);
    let near = &all[index.saturating_sub(REACH)..all.len().min(index + REACH)];
    let is_sibling =
        |other: &&Claim| other.span != claim.span && group(&file.doc, other).as_ref() == Some(&own);
    let (mut present, mut missing) = (0, 1);
    for sibling in
        near.iter().filter(is_sibling).filter_map(Claim::path).filter(|it| is_file_or_dir(it))
    {
        let other = Locator::new(file, sibling);
        let found = match other.in_place(now) {
            Ok(Some(found)) => vec![found],
            Ok(None) => other.elsewhere(now)?,
            Err(Unknown::Unseen(_)) => continue,
            Err(unknown) => return Err(unknown),
        };
        match found.first() {
            // The missing one would be beside it, where git may ignore it.
            Some((path, _)) => {
                let base = path.strip_suffix(&other.tail).unwrap_or("");
                now.kind(&format!("{base}{}", locator.tail))?;
                present += 1;
            }
            None => missing += 1,
        }
    }
    Ok(present >= LEAST_PRESENT && present >= 2 * missing)
}
