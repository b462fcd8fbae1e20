//! The newest or the next of a numbered series: "the latest migration is `V27`".

use super::claim::{Claim, ClaimKind, SequenceClaim};
use super::cues::Role;
use super::stance::Stances;
use super::tokens::Piece;
use crate::base::paths;
use crate::base::text::Span;

/// `span` is the content of a code span.
pub(super) fn read(prose: &Stances, span: &Span) -> Option<Claim> {
    let is_digit = |c: char| c.is_ascii_digit();
    let name = paths::name(prose.doc.slice(span));
    let (prefix, rest) = name.split_at(name.find(is_digit)?);
    let (digits, tail) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
    let is_version = tail.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_digit));
    let is_short = prefix.is_empty() && digits.len() <= 2;
    if prefix.contains(' ') || is_version || is_short || digits.len() > 18 {
        return None;
    }

    let passage = prose.passage_at(span.start)?;
    let (sentence, _) = passage.around(span);
    // A cue belongs to the first name that follows it.
    let clause = passage.after_last(sentence.clone(), &Piece::ClauseEnd);
    let clause = passage.after_last(clause, &Piece::Comma);
    let is_series = passage.has(&sentence, Role::Series);
    let is_next = passage.has(&clause, Role::Next) && (is_series || !prefix.is_empty());
    if !is_next {
        let current = if is_series { passage.last(clause.clone(), Role::Current) } else { None };
        let cue = passage.last(clause.clone(), Role::Latest).max(current)?;
        if passage.has(&(cue..clause.end), Role::Narrowing) {
            return None;
        }
    }
    let sequence = SequenceClaim { prefix: prefix.to_owned(), digits: digits.to_owned(), is_next };
    Some(Claim::new(span.clone(), ClaimKind::Sequence(sequence)))
}
