//! The oracle for a `file:line` that is cited beside a name.

use super::locate::{Locator, check_for};
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::text::{find_word, has_word, quote};
use crate::markdown::claims::PlaceClaim;
use crate::repo::{Files, Known, Unknown, blocks_around, declares, is_source, uses};

/// A reader who opens the file this many lines off still sees the name.
const SLACK: usize = 15;

pub struct PlaceOracle<'a> {
    pub locator: Locator<'a>,
    pub place: &'a PlaceClaim,
    pub written: &'a str,
}

/// Where a name is instead.
struct Drift<'a> {
    path: String,
    name: &'a str,
    line: usize,
}

impl PlaceOracle<'_> {
    fn drift(&self, files: &dyn Files) -> Known<Option<Drift<'_>>> {
        let PlaceClaim { from, to, names, .. } = self.place;
        let missing = || Unknown::Vague("there is no such line of code to look at");
        let path = self.locator.only_file(files)?.filter(|it| is_source(it)).ok_or_else(missing)?;
        let text = files.text(&path)?.ok_or_else(missing)?;
        let starts: Vec<usize> =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let start = *starts.get(from.saturating_sub(1)).ok_or_else(missing)?;
        let line_of = |offset: usize| starts.partition_point(|start| *start <= offset);
        let near = from.saturating_sub(SLACK)..=to.saturating_add(SLACK);
        // The file's own name says nothing of a place in it.
        let names = || names.iter().filter(|name| *name != paths::stem(&path));
        let is_there = |name: &String| {
            find_word(&text, name).any(|at| near.contains(&line_of(at)))
                || blocks_around(&text, start).any(|opener| has_word(opener, name))
        };
        if names().any(is_there) {
            return Ok(None);
        }
        let all = || names().flat_map(|name| uses(&path, &text, name).map(move |at| (name, at)));
        let declared = all().find(|(_, span)| declares(&text, span));
        let found = declared.or_else(|| all().min_by_key(|(_, span)| span.start.abs_diff(start)));
        let (name, span) =
            found.ok_or(Unknown::Vague("the names beside it are not in the file"))?;
        Ok(Some(Drift { path: path.clone(), name, line: line_of(span.start) }))
    }
}

impl Oracle for PlaceOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        Ok(if self.drift(files)?.is_some() { Fit::Fails } else { Fit::Holds })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.never_held(change.now)
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let Some(Drift { path, name, line }) = self.drift(now)? else { return Ok(None) };
        let message = format!(
            "{} is cited for {}, which is at line {line}; cite the name instead",
            quote(self.written),
            quote(name)
        );
        let check = check_for(self.locator.cited.origin);
        Ok(Some(Diagnostic::new(check, message).shown_by(&path)))
    }
}
