//! The one search of history: did a claim that fails hold when it was written, and until when?

use super::oracle::{Fit, Oracle};
use crate::repo::{Change, CommitId, History, Known, Unknown, When};

/// How often a thing is followed from file to file.
const FOLLOW_LIMIT: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    Holds,
    /// It held while the file said it, until this change.
    WentStale(Change),
    /// It did not hold when it was written. This change, if any, had removed such a thing.
    NeverHeld(Option<Change>),
    Unknown(Unknown),
}

/// When the file has had a claim's words.
pub struct Age<'a> {
    pub was_said: &'a dyn Fn(CommitId) -> Known<bool>,
    /// Git has no record of the file, so its words are taken to be as old as the head commit.
    pub is_untracked: bool,
}

/// `fit` is the oracle's answer for the present.
pub fn prove(history: &History, oracle: &dyn Oracle, fit: Fit, age: &Age) -> Proof {
    search(history, oracle, fit, age).unwrap_or_else(Proof::Unknown)
}

/// Time aside, what cannot be known about the past is no proof that something was so.
fn surely(answer: Known<bool>) -> Known<bool> {
    match answer {
        Err(Unknown::OutOfTime) => answer,
        Err(_) => Ok(false),
        Ok(_) => answer,
    }
}

fn search(history: &History, oracle: &dyn Oracle, fit: Fit, age: &Age) -> Known<Proof> {
    // Words that fit something loosely, and never fitted better, mean that something.
    let unchanged = if fit == Fit::Fails { Proof::NeverHeld(None) } else { Proof::Holds };
    let Some(head) = history.repo.head() else { return Ok(unchanged) };
    if fit == Fit::Holds || !oracle.may_have_held(fit)? {
        return Ok(unchanged);
    }
    let held =
        |commit| surely(oracle.ask(&*history.files(When::At(commit))).map(|then| then > fit));
    let was_said = |commit| surely((age.was_said)(commit));

    if age.is_untracked && held(head)? {
        return Ok(Proof::WentStale(Change { before: head, after: When::Now }));
    }
    let loss = match oracle.last_loss(was_said(head)?)? {
        Some(change) if held(change.before)? && !oracle.follows(change)? => Some(change),
        _ => None,
    };
    if let Some(change) = loss
        && was_said(change.before)?
    {
        return Ok(Proof::WentStale(history.culprit(change, &held)?));
    }
    if let Some(trail) = history.since(&was_said)?
        && (held(head)? || held(history.oldest(&trail)?)?)
    {
        let mut change = history.end_of(&trail, &held)?;
        for _ in 0..FOLLOW_LIMIT {
            if !oracle.follows(change)? {
                break;
            }
            change = history.end_of(&trail, &held)?;
        }
        return Ok(Proof::WentStale(change));
    }
    match loss {
        Some(change) if fit == Fit::Fails => {
            Ok(Proof::NeverHeld(Some(history.culprit(change, &held)?)))
        }
        _ => Ok(unchanged),
    }
}
