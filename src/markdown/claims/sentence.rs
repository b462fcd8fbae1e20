//! Judges a citation's stance from the words of its sentence.

use super::claim::{Cue, Stance};
use super::cues::Role;
use super::passage::{Passage, Run};
use super::tokens::Piece;

/// A stance below asserted, and its cause.
pub type Lowering = (Stance, Cue);

/// What is cited, which decides the cues that bear on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CitationKind {
    /// A file or a name, which the reader may be told to make.
    Thing,
    /// A command or a link, which has to work whatever it is for.
    Action,
}

pub fn judge(passage: &Passage, before: Run, after: Run, cited: CitationKind) -> Option<Lowering> {
    let before = without_closed_condition(passage, before);
    let after = passage.until(after, &Piece::ClauseEnd);
    let governing = governing(passage, &before);
    let lowering = from_before(passage, &governing, &before)
        .into_iter()
        .chain(from_after(passage, &after))
        .min_by_key(|(stance, _)| *stance)
        .or_else(|| hedge(passage, &before, &after, cited));
    match lowering {
        Some((stance, at)) => Some((stance, passage.cue(at))),
        None => passage.is_unread.then_some((Stance::Hedged, Cue::UnreadLanguage)),
    }
}

/// In "If the tests do not pass, check X", nothing before the comma is about X.
fn without_closed_condition(passage: &Passage, before: Run) -> Run {
    let opener = passage.first_word(before.clone());
    if !opener.is_some_and(|at| passage.starts(at, Role::Condition)) {
        return before;
    }
    closing_comma(passage, &before).map_or(before.start, |comma| comma + 1)..before.end
}

/// The first comma that ends a phrase. One between two citations only makes a list of them.
fn closing_comma(passage: &Passage, run: &Run) -> Option<usize> {
    run.clone().find(|at| {
        passage.is(*at, &Piece::Comma)
            && at + 1 < run.end
            && passage.tokens[at + 1].word().is_some()
            && !passage.starts(at + 1, Role::Conjunction)
    })
}

/// The tokens that apply to the citation: its own clause, without any aside in brackets.
fn governing(passage: &Passage, before: &Run) -> Vec<usize> {
    let (mut tokens, mut depth) = (Vec::new(), 0);
    // In "skip these unless asked: X", the list belongs to the main clause.
    let mut is_listed = false;
    for at in before.clone().rev() {
        match passage.tokens[at].piece {
            Piece::Close => depth += 1,
            Piece::Open if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            Piece::ClauseEnd => break,
            Piece::Colon => is_listed = true,
            _ if is_listed && passage.starts(at, Role::Condition) => tokens.clear(),
            _ if is_turn(passage, at) => break,
            _ => tokens.push(at),
        }
    }
    tokens.reverse();
    tokens
}

fn is_turn(passage: &Passage, at: usize) -> bool {
    let follows_a_comma = at > 0 && passage.is(at - 1, &Piece::Comma);
    let is_instead = passage.is(at + 1, &Piece::Comma) && passage.starts(at, Role::Contrast);
    passage.starts(at, Role::Turn)
        || is_instead
        || follows_a_comma
            && passage.starts(at, Role::TurnAfterComma)
            && !passage.starts(at, Role::Negation)
}

fn from_before(passage: &Passage, governing: &[usize], before: &Run) -> Option<(Stance, usize)> {
    let last = |role| passage.last(governing.iter().copied(), role);
    if let Some(at) = last(Role::Past)
        && !passage.ends_in(before, Role::Destination)
    {
        return Some((Stance::Past, at));
    }
    if let Some(at) = last(Role::Negation) {
        let presupposes = last(Role::Presupposing).is_some_and(|verb| verb >= at);
        return Some((if presupposes { Stance::Hedged } else { Stance::Negated }, at));
    }
    // "Ignore rules are in X" tells of a place.
    if let Some(at) = last(Role::Dismissal) {
        let object = governing.iter().copied().filter(|other| *other > at);
        let tells = [Role::Auxiliary, Role::Place, Role::Destination, Role::Containing];
        if tells.iter().all(|role| passage.last(object.clone(), *role).is_none()) {
            return Some((Stance::Negated, at));
        }
    }
    let is_labelled_example = |at: &usize| {
        let is_label = passage.is(at + 1, &Piece::Colon) || passage.is(at + 2, &Piece::Colon);
        is_label && passage.starts(*at, Role::ExampleLabel)
    };
    if let Some(at) =
        last(Role::Example).or_else(|| governing.iter().copied().find(is_labelled_example))
    {
        return Some((Stance::Example, at));
    }
    if let Some(at) = last(Role::Writing)
        && passage.ends_in(before, Role::Into)
    {
        return Some((Stance::Output, at));
    }
    if last(Role::Placing).is_some() && passage.ends_in(before, Role::Place) {
        return last(Role::Scratch).map(|at| (Stance::Output, at));
    }
    None
}

fn from_after(passage: &Passage, after: &Run) -> Option<(Stance, usize)> {
    // The words since the citation, but for those that join it to others in a list.
    let mut words: Vec<usize> = Vec::new();
    for at in after.clone() {
        let is_predicate = words.is_empty()
            || words.iter().rev().take(2).any(|word| passage.starts(*word, Role::Auxiliary));
        if passage.starts(at, Role::PastAfter) || is_predicate && passage.starts(at, Role::Past) {
            return Some((Stance::Past, at));
        }
        if passage.starts(at, Role::Denial) {
            return Some((Stance::Negated, at));
        }
        if passage.is(at, &Piece::Open) {
            words.clear();
        } else if passage.tokens[at].word().is_some() && !passage.starts(at, Role::Conjunction) {
            words.push(at);
        }
    }
    None
}

/// A cue elsewhere in the sentence leaves a doubt.
fn hedge(
    passage: &Passage,
    before: &Run,
    after: &Run,
    cited: CitationKind,
) -> Option<(Stance, usize)> {
    let start = passage.last(before.clone(), Role::Pointer).unwrap_or(before.start);
    let before = start..before.end;
    let after = after.start..closing_comma(passage, after).unwrap_or(after.end);
    // In "copy X and add your key", the second order is not about X.
    let starts_anew =
        |at: &usize| passage.starts(*at, Role::Conjunction) && passage.starts(at + 1, Role::Making);
    let after = after.start..after.clone().find(starts_anew).unwrap_or(after.end);
    let (earlier, later): (&[Role], &[Role]) = match cited {
        CitationKind::Thing => (
            &[Role::Doubt, Role::Making, Role::Negation, Role::Example, Role::Past],
            &[Role::Doubt, Role::Making, Role::Negation, Role::Example, Role::Past],
        ),
        CitationKind::Action => {
            (&[Role::Doubt, Role::Elsewhere, Role::Past], &[Role::Doubt, Role::Past])
        }
    };
    let found = earlier.iter().find_map(|role| passage.last(before.clone(), *role));
    let found = found.or_else(|| later.iter().find_map(|role| passage.last(after.clone(), *role)));
    found.map(|at| (Stance::Hedged, at))
}
