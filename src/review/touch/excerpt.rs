//! Picks the changed lines to show with a touched statement.

use std::collections::HashSet;

use serde::Serialize;

use super::change::{CodeLine, changed_lines, subject};
use super::profile::Profile;
use super::score::Signal;
use super::terms::{self, Term};
use crate::base::text::clip;
use crate::markdown::secrets;
use crate::repo::{FileDiff, is_generated};

/// How many lines are picked. Each may bring its counterpart from the other side of the diff.
const CHOSEN: usize = 2;
const WIDTH: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    /// It opens the block that the others are in.
    Context,
    Removed,
    Added,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct DiffLine {
    pub kind: LineKind,
    /// In the old file for a removed line, and in the new one for an added line.
    pub number: usize,
    pub text: String,
}

pub fn excerpt(statement: &Profile, signal: &Signal, diff: &FileDiff) -> Vec<DiffLine> {
    if is_generated(&diff.path) {
        return Vec::new();
    }
    let [removed, added] = changed_lines(diff);
    let shows_signal = |line: &CodeLine, own: &HashSet<Term>| match signal {
        Signal::Deleted(_) => false,
        Signal::Lost(used) | Signal::Gained(used) => own.contains(&statement.terms[*used].term),
        Signal::Redefined(name) => {
            let opener = line.parent.map(|(_, text)| text);
            [Some(line.text), opener].into_iter().flatten().any(|it| subject(it) == Some(name))
        }
    };
    let sides = [(LineKind::Removed, &removed), (LineKind::Added, &added)];
    let mut ranked = Vec::new();
    for (kind, lines) in sides {
        if kind == LineKind::Added && matches!(signal, Signal::Lost(_)) {
            continue;
        }
        for line in lines {
            let own = term_set(line);
            if shows_signal(line, &own) {
                let shared = statement.terms.iter().filter(|it| own.contains(&it.term));
                ranked.push((shared.map(|it| it.rarity).sum::<f32>(), kind, line));
            }
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(CHOSEN);

    let mut shown: Vec<(LineKind, usize, &str)> = Vec::new();
    for (_, kind, line) in &ranked {
        shown.push((*kind, line.number, line.text));
        let (other_kind, others) = sides[usize::from(*kind == LineKind::Removed)];
        shown.extend(counterpart(line, others).map(|it| (other_kind, it.number, it.text)));
    }
    if let Some((number, text)) = ranked.first().and_then(|(_, _, line)| line.parent)
        && shown.iter().all(|(_, _, other)| *other != text)
    {
        shown.push((LineKind::Context, number, text));
    }
    shown.sort_unstable();
    shown.dedup();
    let safe =
        |(kind, number, text)| DiffLine { kind, number, text: clip(&secrets::masked(text), WIDTH) };
    shown.into_iter().map(safe).collect()
}

fn term_set(line: &CodeLine) -> HashSet<Term> {
    terms::of(line.text).into_iter().collect()
}

/// The line on the other side that is most like this one, or else the one that took its place.
fn counterpart<'a, 'b>(line: &CodeLine, others: &'a [CodeLine<'b>]) -> Option<&'a CodeLine<'b>> {
    const LEAST_SHARE: f32 = 0.25;
    let own = term_set(line);
    let likeness = |other: &CodeLine| {
        let theirs = term_set(other);
        own.intersection(&theirs).count() as f32 / own.union(&theirs).count().max(1) as f32
    };
    let best = others.iter().map(|it| (likeness(it), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    if best.0 >= LEAST_SHARE {
        return Some(best.1);
    }
    others.iter().find(|other| other.number == line.number)
}
