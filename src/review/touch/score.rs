//! How likely one file's change is to have made one statement false. Nothing here does I/O.
//!
//! The score is a product of two factors. The first is the strongest signal that something in the
//! statement has changed. The second is how closely the rest of the statement is linked to that
//! file, which filters out words that the file has by chance.

use std::collections::{HashMap, HashSet};

use super::change::{TermChange, WordDiff};
use super::profile::{Name, Profile, TermUse};
use super::terms::Term;
use crate::base::paths;
use crate::repo::is_sample;

/// A statement is touched from this score up. docs/figures.md has what that catches and costs.
pub const THRESHOLD: f32 = 0.15;
/// For a statement whose file or directory is gone.
const CERTAIN: f32 = 10.0;

// The factors that weaken a signal.
const PLAIN_PROSE: f32 = 0.6;
const STILL_IN_THE_FILE: f32 = 0.6;
const MOVED_TO_ANOTHER_FILE: f32 = 0.5;
const IN_A_COMMENT: f32 = 0.5;
const ADDED: f32 = 0.6;
const REDEFINED: f32 = 0.3;
const IN_A_TEST: f32 = 0.5;

// The weight of each link between the statement and the file.
const NAMES_THE_FILE: f32 = 0.7;
const NAMES_THE_DEFINITION: f32 = 0.5;
const NEAR_THE_CHANGE: f32 = 0.7;
const IN_THE_CONTEXT: f32 = 0.3;
/// Each further term near the change counts for this much of the one before.
const DECAY: f32 = 0.6;

/// Why a statement is touched.
pub enum Signal {
    /// It names this file or directory, which is gone.
    Deleted(String),
    /// The file has one of its terms less often. This is that term's index in the statement.
    Lost(usize),
    /// The statement denies something, and the file has gained one of its terms.
    Gained(usize),
    /// It names this definition, which has other words now.
    Redefined(String),
}

/// What is known of a change as a whole.
#[derive(Default)]
pub struct ChangeTotals<'a> {
    /// How many more times the code had each term before.
    lost: HashMap<Term, i32>,
    deleted: HashSet<&'a str>,
}

impl<'a> ChangeTotals<'a> {
    pub fn of(changes: &'a [WordDiff]) -> Self {
        let mut totals = Self::default();
        for change in changes {
            if change.is_deleted {
                totals.deleted.insert(&change.diff.path);
                totals.deleted.extend(change.diff.deleted_dirs.iter().map(String::as_str));
            }
            if !change.is_prose && !is_sample(&change.diff.path) {
                for (term, own) in &change.terms {
                    *totals.lost.entry(*term).or_default() += own.lost;
                }
            }
        }
        totals
    }
}

pub fn score(
    statement: &Profile,
    change: &WordDiff,
    totals: &ChangeTotals,
) -> Option<(f32, Signal)> {
    if let Some(path) = deleted_path(statement, change, totals) {
        return Some((CERTAIN, Signal::Deleted(path.to_owned())));
    }
    let naming = naming(statement, change);
    // A change to prose counts only if the statement names that file.
    if change.is_prose && naming == 0.0 {
        return None;
    }
    let is_test = is_sample(&change.diff.path);
    let shared: Vec<(&TermUse, TermChange)> =
        statement.terms.iter().filter_map(|it| Some((it, *change.terms.get(&it.term)?))).collect();

    let mut signals: Vec<(f32, Signal)> = Vec::new();
    for (index, used) in statement.terms.iter().enumerate().filter(|(_, it)| !it.is_fragment) {
        let Some(term) = change.terms.get(&used.term) else { continue };
        if term.lost > 0 {
            let has_moved = totals.lost.get(&used.term).is_some_and(|lost| *lost <= 0);
            let strength = weight(used)
                * factor(term.is_there, STILL_IN_THE_FILE)
                * factor(has_moved && !change.is_prose && !is_test, MOVED_TO_ANOTHER_FILE)
                * factor(!term.is_in_code, IN_A_COMMENT);
            signals.push((strength, Signal::Lost(index)));
        } else if statement.is_negated && term.lost < 0 && !term.was_there && !change.is_added {
            signals.push((weight(used) * ADDED, Signal::Gained(index)));
        }
    }
    let mut definition = 0.0_f32;
    for name in
        statement.names.iter().filter(|it| it.is_code && change.redefined.contains(&*it.text))
    {
        let is_task = name.manifests.iter().any(|it| it == paths::name(&change.diff.path));
        let rarity = if is_task { 1.0 } else { name.rarity };
        definition = definition.max(rarity);
        signals.push((rarity * factor(!is_task, REDEFINED), Signal::Redefined(name.text.clone())));
    }
    let (strength, signal) = signals.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let used = match signal {
        Signal::Lost(index) | Signal::Gained(index) => Some(&statement.terms[index]),
        Signal::Deleted(_) | Signal::Redefined(_) => None,
    };

    let in_context = |(term, rarity): &(Term, f32)| {
        change.terms.get(term).filter(|it| it.is_near).map(|_| *rarity)
    };
    let context = statement.context.iter().filter_map(in_context).fold(0.0, f32::max);
    let links = NAMES_THE_FILE * naming
        + NEAR_THE_CHANGE * nearness(&shared, used)
        + IN_THE_CONTEXT * context
        + NAMES_THE_DEFINITION * definition
        + coverage(statement, &shared);
    // A long statement and a large change have more words in common by chance.
    let chance = (1.0 + 0.3 * (statement.words.max(1) as f32).ln())
        * (1.0 + 0.05 * (change.changed_lines as f32).ln_1p());
    Some((strength * links * factor(is_test && naming == 0.0, IN_A_TEST) / chance, signal))
}

fn factor(applies: bool, factor: f32) -> f32 {
    if applies { factor } else { 1.0 }
}

fn weight(used: &TermUse) -> f32 {
    used.rarity * factor(!used.is_code, PLAIN_PROSE)
}

/// The deleted file or directory that the statement names, if nothing of that name is left.
fn deleted_path<'a>(
    statement: &Profile,
    change: &'a WordDiff,
    totals: &ChangeTotals,
) -> Option<&'a str> {
    let is_gone = |name: &&Name| name.paths.iter().all(|it| totals.deleted.contains(it.as_str()));
    let is_named =
        |path: &&String| statement.names.iter().filter(is_gone).any(|it| it.matches(path));
    let deleted = [&change.diff.path].into_iter().chain(&change.diff.deleted_dirs);
    deleted.filter(|_| change.is_deleted).find(is_named).map(String::as_str)
}

/// 1 if the statement names this very file, and half of that if the name fits others too.
fn naming(statement: &Profile, change: &WordDiff) -> f32 {
    let names = statement.names.iter().filter(|name| name.matches(&change.diff.path));
    let certainty = |name: &Name| factor(name.paths.iter().any(|it| *it != change.diff.path), 0.5);
    names.map(certainty).fold(0.0, f32::max)
}

/// The weight of the statement's other terms that are near the change. Each word counts once.
fn nearness(shared: &[(&TermUse, TermChange)], signal: Option<&TermUse>) -> f32 {
    let positions = |used: &TermUse| used.position..=used.position + usize::from(used.is_pair);
    let mut near: Vec<&TermUse> = shared.iter().filter(|it| it.1.is_near).map(|it| it.0).collect();
    near.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut taken: HashSet<usize> = signal.into_iter().flat_map(positions).collect();
    let (mut sum, mut share) = (0.0, 1.0);
    for used in near {
        if !positions(used).any(|position| taken.contains(&position)) {
            taken.extend(positions(used));
            sum += share * weight(used);
            share *= DECAY;
        }
    }
    sum
}

/// Of the statement's words that are anywhere in the code, the share that this file has, by rarity.
fn coverage(statement: &Profile, shared: &[(&TermUse, TermChange)]) -> f32 {
    /// Keeps one common word from making a full share.
    const DAMPING: f32 = 0.3;
    let words = statement.terms.iter().filter(|it| !it.is_pair && it.rarity < 1.0);
    let anywhere: f32 = words.map(|it| it.rarity).sum();
    let here: f32 = shared.iter().filter(|it| !it.0.is_pair).map(|it| it.0.rarity).sum();
    (here / (anywhere + DAMPING)).min(1.0)
}
