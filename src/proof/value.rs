//! Whether the code still gives a name the number that the text has beside it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::manifests::is_foreign;
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::text::{find_word, has_word, quote};
use crate::markdown::claims::{ValueClaim, leading_number};
use crate::repo::{Files, Known, Unknown, When};

const EXTENSIONS: &str = "py js mjs ts tsx rs go rb php java kt swift cs c h cpp ex exs dart toml";
/// In a project with more files than this, only those with a name from `HOMES` are read.
const FILE_LIMIT: usize = 400;
const HOMES: [&str; 5] = ["const", "config", "setting", "default", "limit"];
/// A name with a number in more files than this is a field, and no constant.
const PLACE_LIMIT: usize = 3;

/// The files that may give names their numbers, each with its text, read once for all claims.
#[derive(Default)]
pub struct Sources(OnceCell<Known<Vec<NamedText>>>);

type NamedText = (String, Rc<str>);

impl Sources {
    fn of(&self, now: &dyn Files) -> Known<&[NamedText]> {
        let read = || {
            let mut paths = now.matching(&is_source)?;
            if paths.len() > FILE_LIMIT {
                paths.retain(|path| HOMES.iter().any(|home| path.to_lowercase().contains(home)));
                paths.truncate(FILE_LIMIT);
            }
            let mut texts = Vec::new();
            for path in paths {
                match now.text(&path) {
                    Ok(text) => texts.extend(text.map(|text| (path, text))),
                    // The proof is in the file that changed, whatever this one holds.
                    Err(Unknown::Unreadable(..) | Unknown::Unseen(_)) => {}
                    Err(why) => return Err(why),
                }
            }
            Ok(texts)
        };
        self.0.get_or_init(read).as_deref().map_err(Unknown::clone)
    }
}

fn is_source(path: &str) -> bool {
    let extension = paths::extension(path);
    let is_a_test =
        || path.split(['/', '.', '_', '-']).any(|part| matches!(part, "test" | "tests" | "spec"));
    !extension.is_empty()
        && has_word(EXTENSIONS, extension)
        && !is_a_test()
        && !is_foreign(path, "")
}

pub struct ValueOracle<'a> {
    value: &'a ValueClaim,
    sources: &'a Sources,
    /// The files that give the name a number now.
    places: OnceCell<Vec<String>>,
}

impl<'a> ValueOracle<'a> {
    pub fn new(value: &'a ValueClaim, sources: &'a Sources) -> Self {
        Self { value, sources, places: OnceCell::new() }
    }

    /// The numbers in `NAME = 3`, `"name": 3` and `NAME: u32 = 3`.
    fn numbers<'t>(&self, text: &'t str) -> Vec<(&'t str, f64)> {
        let name = &self.value.name;
        let given = |at: usize| {
            let rest = text[at + name.len()..].lines().next()?.trim_start_matches(['"', '\'', ' ']);
            let rest = rest.strip_prefix([':', '='])?.trim_start_matches(['>', ' ']);
            leading_number(rest).or_else(|| {
                let (kind, value) = rest.split_once(" = ")?;
                leading_number(value).filter(|_| !kind.contains([' ', ',']))
            })
        };
        find_word(text, name).filter_map(given).collect()
    }

    /// The first of the places that gives the name the stated number.
    fn agreeing(&self, files: &dyn Files) -> Known<Option<&str>> {
        for path in self.places.get().into_iter().flatten() {
            let Some(text) = files.text(path)? else { continue };
            if self.numbers(&text).iter().any(|(_, number)| *number == self.value.number) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }
}

impl Oracle for ValueOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        if files.when() == When::Now {
            let sources = self.sources.of(files)?.iter();
            let giving = sources.filter(|(_, text)| !self.numbers(text).is_empty());
            let places = self.places.get_or_init(|| giving.map(|(path, _)| path.clone()).collect());
            if places.is_empty() || places.len() > PLACE_LIMIT {
                return Err(Unknown::Vague("no one place gives that name a number"));
            }
        }
        Ok(if self.agreeing(files)?.is_some() { Fit::Holds } else { Fit::Fails })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let Some(path) = self.agreeing(change.before)? else { return Ok(None) };
        let Some(text) = change.now.text(path)? else { return Ok(None) };
        let [(written, _)] = self.numbers(&text)[..] else { return Ok(None) };
        let message = format!(
            "{} is {written} in {}, changed {}; drop the number, which will rot again",
            quote(&self.value.name),
            quote(path),
            change.when
        );
        Ok(Some(Diagnostic::new("stale-number", message).shown_by(path)))
    }

    /// A number that never matched may be in another unit, or for another use.
    fn never_held(&self, _now: &dyn Files) -> Known<Option<Diagnostic>> {
        Ok(None)
    }
}
