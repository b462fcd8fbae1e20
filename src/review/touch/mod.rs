//! Finds the statements that a change may have made false. They are never reported as findings.

mod age;
mod change;
mod excerpt;
mod profile;
mod rarity;
mod renames;
mod score;
mod terms;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::base::paths;
use crate::base::text::{clip, quote};
use crate::markdown::claims::statements::{Statement, wording};
use crate::project::Source;
use crate::repo::{FileDiff, Repo};
pub use age::StatementAge;
use change::WordDiff;
pub use change::definition;
pub use excerpt::{DiffLine, LineKind};
use profile::Profile;
use rarity::Rarity;
pub use renames::follow_renames;
use score::{ChangeTotals, Signal};
use terms::Term;

/// An index of statements to match against changes. The large parts stay encoded, so that a hook
/// uses them straight from its cache: decoding them would take half of its time.
#[derive(Default, Serialize, Deserialize)]
pub struct Watchlist<'a> {
    #[serde(borrow)]
    profiles: Cow<'a, [u8]>,
    /// Where each statement's profile starts, and whether it is negated.
    statements: Vec<(usize, bool)>,
    /// Sorted pairs of a term or a name and a statement's index, as two big-endian `u32`s.
    #[serde(borrow)]
    postings: Cow<'a, [u8]>,
    /// Those terms and the terms of the statements' contexts, sorted.
    vocabulary: Vec<Term>,
}

pub struct Touch<'a> {
    /// The statement's position among those that the watchlist was made of.
    pub index: usize,
    pub statement: Profile,
    pub score: f32,
    /// The changed file with the highest score.
    pub diff: &'a FileDiff,
    signal: Signal,
}

impl Touch<'_> {
    pub fn excerpt(&self) -> Vec<DiffLine> {
        excerpt::excerpt(&self.statement, &self.signal, self.diff)
    }

    /// At most `limit` characters of the statement that show what is touched, and their line.
    pub fn passage(&self, limit: usize) -> (usize, String) {
        let (statement, text) = (&self.statement, self.statement.text());
        let at = match &self.signal {
            Signal::Lost(term) | Signal::Gained(term) => Some(statement.terms[*term].span.start),
            Signal::Deleted(name) | Signal::Redefined(name) => text.find(paths::name(name)),
        };
        let is_hidden =
            |at: &usize| *at < text.len() && wording(&text[..*at]).len() > limit * 2 / 3;
        let Some(at) = at.filter(|_| wording(text).chars().count() > limit).filter(is_hidden)
        else {
            return (statement.line, clip(&wording(text), limit));
        };
        let from = text.floor_char_boundary(at.saturating_sub(limit / 3));
        let line = statement.line + text[..at].matches('\n').count();
        (line, clip(&format!("…{}", wording(&text[from..])), limit))
    }

    /// What the change did, in words.
    pub fn describe(&self) -> String {
        let words = |term| quote(&clip(&self.statement.written(term).replace(['`', '*'], ""), 50));
        let path = quote(&self.diff.path);
        match &self.signal {
            Signal::Deleted(gone) => match self.diff.moved_to.as_ref() {
                Some(new) => format!("{path} was moved to {}", quote(new)),
                None => format!("{} was deleted", quote(gone)),
            },
            Signal::Lost(term) => format!("{} was taken out of {path}", words(*term)),
            Signal::Gained(term) => format!("{} was added to {path}", words(*term)),
            Signal::Redefined(name) => format!("{} has changed in {path}", quote(name)),
        }
    }
}

/// Whether a statement says something of the project as it is today, and is not switched off.
pub fn is_watched(file: &Source, statement: &Statement) -> bool {
    let start = statement.span.start;
    statement.is_factual
        && file.owner_at(start).describes_the_project()
        && !file.doc.suppressions().covers("all", file.doc.line_number(start))
}

/// The key of a name in the postings. All globs share one, which every deletion looks up.
fn name_key(name: &str) -> Term {
    terms::of_word(if name.contains('*') { "*" } else { paths::name(name) })
}

impl Watchlist<'_> {
    pub fn of<'a>(
        repo: &Repo,
        statements: impl Iterator<Item = (&'a Source, &'a Statement)>,
    ) -> Self {
        let mut last_starts = HashMap::new();
        let profile = |(file, statement): (&'a Source, &Statement)| {
            let previous = last_starts.insert(&file.name, statement.span.start).unwrap_or(0);
            Profile::of(file, statement, previous, repo.tree())
        };
        let mut statements: Vec<Profile> = statements.map(profile).collect();
        if statements.is_empty() {
            return Self::default();
        }
        let vocabulary: BTreeSet<Term> = statements.iter().flat_map(Profile::all_terms).collect();
        let rarity = Rarity::measure(repo, vocabulary.iter().copied());
        let (mut postings, mut profiles, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        for (statement, index) in statements.iter_mut().zip(0_u32..) {
            statement.set_rarities(&rarity);
            postings.extend(statement.terms.iter().map(|it| [it.term, index]));
            postings.extend(statement.names.iter().map(|it| [name_key(&it.text), index]));
            starts.push((profiles.len(), statement.is_negated));
            profiles.extend(postcard::to_stdvec(statement).expect("a profile is plain data"));
        }
        postings.sort_unstable();
        Self {
            profiles: profiles.into(),
            statements: starts,
            postings: postings.into_iter().flatten().flat_map(u32::to_be_bytes).collect(),
            vocabulary: vocabulary.into_iter().collect(),
        }
    }

    /// The touched statements, highest score first.
    pub fn touched<'d>(&self, diffs: &'d [FileDiff]) -> Vec<Touch<'d>> {
        let is_wanted = |term| self.vocabulary.binary_search(&term).is_ok();
        let mut changes = Vec::new();
        // For each statement, the changes that may touch it.
        let mut candidates: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for diff in diffs {
            let Some(mut change) = WordDiff::of(diff, is_wanted) else { continue };
            let own = self.candidates(&change);
            if !own.is_empty() {
                change.read_whole(is_wanted);
            }
            own.into_iter().for_each(|it| candidates.entry(it).or_default().push(changes.len()));
            changes.push(change);
        }
        let totals = ChangeTotals::of(&changes);
        let mut touches = Vec::new();
        for (index, own) in candidates {
            let statement: Profile =
                postcard::from_bytes(&self.profiles[self.statements[index].0..])
                    .expect("this build encoded it");
            let mut best: Option<(f32, Signal, &FileDiff)> = None;
            for change in own.into_iter().map(|at| &changes[at]) {
                if change.diff.path != statement.file
                    && let Some((score, signal)) = score::score(&statement, change, &totals)
                    && score >= score::THRESHOLD
                    && best.as_ref().is_none_or(|(other, ..)| *other < score)
                {
                    best = Some((score, signal, change.diff));
                }
            }
            if let Some((score, signal, diff)) = best {
                touches.push(Touch { index, statement, score, diff, signal });
            }
        }
        touches.sort_by(|a, b| b.score.total_cmp(&a.score));
        touches
    }

    /// The statements that have a term or a name which the change alters.
    fn candidates(&self, change: &WordDiff) -> Vec<usize> {
        let mut found = Vec::new();
        for (term, own) in change.terms.iter().filter(|(_, own)| own.lost != 0) {
            let may_be_touched = |index: &usize| own.lost > 0 || self.statements[*index].1;
            found.extend(self.holders(*term).filter(may_be_touched));
        }
        let mut names: Vec<&str> = change.redefined.iter().copied().collect();
        if change.is_deleted {
            names.extend([change.diff.path.as_str(), "*"]);
            names.extend(change.diff.deleted_dirs.iter().map(String::as_str));
        }
        found.extend(names.into_iter().flat_map(|name| self.holders(name_key(name))));
        found.sort_unstable();
        found.dedup();
        found
    }

    fn holders(&self, term: Term) -> impl Iterator<Item = usize> {
        let (postings, term) =
            (self.postings.as_chunks::<4>().0.as_chunks::<2>().0, term.to_be_bytes());
        let from = postings.partition_point(|[other, _]| *other < term);
        let own = postings[from..].iter().take_while(move |[other, _]| *other == term);
        own.map(|[_, index]| u32::from_be_bytes(*index) as usize)
    }
}
