//! Which statements a change touches. A touched statement is a question, never a finding.

mod age;
mod change;
mod excerpt;
mod profile;
mod rarity;
mod score;
mod terms;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::claims::statements::Statement;
use crate::paths;
use crate::project::Source;
use crate::repo::{FileDiff, Repo};
use crate::text::{clip, quote};
pub use age::Age;
use change::FileChange;
pub use change::definition;
pub use excerpt::{DiffLine, LineKind, excerpt};
pub use profile::Profile;
use rarity::Rarity;
pub use score::Sign;
use score::Totals;
use terms::Term;

/// Statements, ready to be held against any change.
#[derive(Default, Serialize, Deserialize)]
pub struct Watchlist {
    pub statements: Vec<Profile>,
    /// In order: the terms and names of each statement, with its index.
    postings: Vec<(Term, u32)>,
    /// In order: those terms, and the terms of the statements' contexts.
    vocabulary: Vec<Term>,
}

pub struct Touch {
    /// Its index in the watchlist.
    pub statement: usize,
    pub score: f32,
    /// The changed file that bears most on it.
    pub path: String,
    pub sign: Sign,
}

impl Touch {
    /// What the change did, in words that call the changed file `name`.
    pub fn describe(&self, statement: &Profile, name: &str) -> String {
        let words = |term| quote(&clip(&statement.written(term).replace(['`', '*'], ""), 50));
        let path = quote(name);
        match &self.sign {
            Sign::Deleted(path) => format!("{} was deleted", quote(path)),
            Sign::Lost(term) => format!("{} was taken out of {path}", words(*term)),
            Sign::Gained(term) => format!("{} was added to {path}", words(*term)),
            Sign::Redefined(name) => format!("{} has changed in {path}", quote(name)),
        }
    }
}

/// Whether a statement says something of the project as it is today.
pub fn is_watched(file: &Source, statement: &Statement) -> bool {
    statement.is_factual && file.owner_at(statement.span.start).describes_the_project()
}

/// The key of a name in the postings. Any deleted file may be a glob's last.
fn name_key(name: &str) -> Term {
    terms::of_word(if name.contains('*') { "*" } else { paths::name(name) })
}

impl Watchlist {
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
        let mut postings = Vec::new();
        for (statement, index) in statements.iter_mut().zip(0..) {
            statement.weigh(&rarity);
            postings.extend(statement.terms.iter().map(|it| (it.term, index)));
            postings.extend(statement.names.iter().map(|it| (name_key(&it.text), index)));
        }
        postings.sort_unstable();
        Self { statements, postings, vocabulary: vocabulary.into_iter().collect() }
    }

    /// Likeliest first.
    pub fn touched(&self, diffs: impl Iterator<Item = FileDiff>) -> Vec<Touch> {
        let is_wanted = |term| self.vocabulary.binary_search(&term).is_ok();
        let (mut changes, mut candidates) = (Vec::new(), Vec::new());
        for diff in diffs {
            let Some(mut change) = FileChange::of(&diff, is_wanted) else { continue };
            let own = self.candidates(&change);
            if !own.is_empty() {
                change.read_whole(&diff, is_wanted);
            }
            changes.push(change);
            candidates.push(own);
        }
        let totals = Totals::of(&changes);
        let mut best: BTreeMap<usize, Touch> = BTreeMap::new();
        for (change, candidates) in changes.iter().zip(candidates) {
            for statement in candidates {
                if let Some((score, sign)) =
                    score::score(&self.statements[statement], change, &totals)
                    && score >= score::THRESHOLD
                    && best.get(&statement).is_none_or(|other| other.score < score)
                {
                    let path = change.path.clone();
                    best.insert(statement, Touch { statement, score, path, sign });
                }
            }
        }
        let mut touches: Vec<Touch> = best.into_values().collect();
        touches.sort_by(|a, b| b.score.total_cmp(&a.score));
        touches
    }

    /// The statements that have a term or a name which the change alters.
    fn candidates(&self, change: &FileChange) -> Vec<usize> {
        let mut found = Vec::new();
        for (term, own) in change.terms.iter().filter(|(_, own)| own.lost != 0) {
            let may_be_touched = |index: &usize| own.lost > 0 || self.statements[*index].is_negated;
            found.extend(self.holders(*term).filter(may_be_touched));
        }
        let mut names: Vec<&str> = change.redefined.iter().map(String::as_str).collect();
        if change.is_deleted {
            names
                .extend(change.deleted_dirs.iter().map(String::as_str).chain([&*change.path, "*"]));
        }
        found.extend(names.into_iter().flat_map(|name| self.holders(name_key(name))));
        found.sort_unstable();
        found.dedup();
        found.retain(|index| self.statements[*index].file != change.path);
        found
    }

    fn holders(&self, term: Term) -> impl Iterator<Item = usize> {
        let from = self.postings.partition_point(|(other, _)| *other < term);
        let own = self.postings[from..].iter().take_while(move |(other, _)| *other == term);
        own.map(|(_, index)| *index as usize)
    }
}
