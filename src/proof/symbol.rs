//! The oracle for a name in the code. A name is the project's own only if its code declared it.

use std::cell::RefCell;

use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::SymbolClaim;
use crate::repo::{Change, Files, History, Known, Symbols, When, reads_setting, uses};

/// How far back to look for a name whose citation has no date.
const RECENT_COMMITS: usize = 100;

/// The first words of variables that tools and libraries read for themselves.
const FOREIGN_PREFIXES: &[&str] = &[
    "ANTHROPIC",
    "AWS",
    "AZURE",
    "CARGO",
    "CLAUDE",
    "DJANGO",
    "DOCKER",
    "GEMINI",
    "GH",
    "GIT",
    "GITHUB",
    "GOOGLE",
    "HF",
    "HTTP",
    "HTTPS",
    "JAVA",
    "NO",
    "NODE",
    "NPM",
    "OPENAI",
    "OTEL",
    "RAILS",
    "RUST",
    "SENTRY",
    "XDG",
];

/// One search of the code for all that the claims need to know.
pub fn search_for<'a>(history: &'a History<'a>, claims: &[&SymbolClaim]) -> Symbols<'a> {
    Symbols::new(history, claims.iter().map(|claim| claim.name.clone()).collect())
}

pub struct SymbolOracle<'a> {
    history: &'a History<'a>,
    symbols: &'a Symbols<'a>,
    claim: &'a SymbolClaim,
    name: &'a str,
    wants_hints: bool,
    /// The files that are known to have declared it, in the order in which they did.
    holders: RefCell<Vec<String>>,
}

impl<'a> SymbolOracle<'a> {
    pub fn new(
        history: &'a History<'a>,
        symbols: &'a Symbols<'a>,
        claim: &'a SymbolClaim,
        wants_hints: bool,
    ) -> Self {
        let holders = RefCell::default();
        Self { history, symbols, claim, name: &claim.name, wants_hints, holders }
    }

    /// Whether a setting may be read without being spelled: by a library, or through a field.
    fn may_be_read(&self) -> Known<bool> {
        let Some((first, rest)) = self.name.split_once('_') else { return Ok(false) };
        if FOREIGN_PREFIXES.contains(&first) {
            return Ok(true);
        }
        let mut spellings = vec![self.name.to_lowercase(), format!("{first}_")];
        if rest.contains('_') {
            spellings.extend([rest.to_owned(), rest.to_lowercase()]);
        }
        self.symbols.holds_any(&spellings)
    }

    /// Whether the project has left a file's language, and its comments still cite the original.
    fn is_of_an_original(&self, now: &dyn Files, path: &str) -> Known<bool> {
        let kin = now.matching(&|other| paths::extension(other) == paths::extension(path))?;
        Ok(kin.is_empty() && self.symbols.holds_any(&[self.name.to_owned()])?)
    }

    fn holder(&self, files: &dyn Files) -> Known<Option<String>> {
        for path in self.holders.borrow().iter().rev() {
            if files.text(path)?.is_some_and(|text| uses(path, &text, self.name).next().is_some()) {
                return Ok(Some(path.clone()));
            }
        }
        Ok(None)
    }

    fn watch(&self, path: Option<String>) -> bool {
        let mut holders = self.holders.borrow_mut();
        let new = path.filter(|path| !holders.contains(path));
        let is_new = new.is_some();
        holders.extend(new);
        is_new
    }
}

impl Oracle for SymbolOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let is_held = match files.when() {
            When::Now => self.symbols.is_held(self.name)?,
            When::At(commit) if self.holders.borrow().is_empty() => {
                self.watch(self.symbols.declared_at(commit, self.name)?)
            }
            When::At(_) => self.holder(files)?.is_some(),
        };
        Ok(if is_held { Fit::Holds } else { Fit::Fails })
    }

    fn last_loss(&self, is_dated: bool) -> Known<Option<Change>> {
        let removals = self.history.removals()?.items().iter();
        for (path, removal) in removals.filter(|(path, _)| paths::stem(path) == self.name).take(4) {
            if self.symbols.is_declared_in(removal.change.before, path, self.name)? {
                self.watch(Some(path.clone()));
                return Ok(Some(removal.change));
            }
        }
        let (false, Some(head)) = (is_dated, self.history.repo.head()) else { return Ok(None) };
        let mut after = When::Now;
        for distance in 0..=RECENT_COMMITS {
            let Some(before) = self.history.ancestor(head, distance)? else { break };
            let change = Change { before, after };
            if self.watch(self.symbols.declared_before(change, self.name)?) {
                return Ok(Some(change));
            }
            after = When::At(before);
        }
        Ok(None)
    }

    fn follows(&self, change: Change) -> Known<bool> {
        Ok(self.watch(self.symbols.declared_after(change, self.name)?))
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let Some(path) = self.holder(change.before)? else { return Ok(None) };
        self.symbols.witness_code();
        let old = change.before.text(&path)?.unwrap_or_default();
        let is_setting = uses(&path, &old, self.name).any(|span| reads_setting(&old, &span));
        let is_accessor = ["get", "set", "is"].iter().any(|verb| self.name.starts_with(verb));
        let is_generated = is_accessor
            && change.now.text(&path)?.is_some_and(|text| text.contains("import lombok."));
        // Parsers compose flags, so one may work without being spelled anywhere.
        let may_work = is_generated
            || self.name.starts_with('-')
            || is_setting && self.may_be_read()?
            || self.is_of_an_original(change.now, &path)?;
        let message = format!(
            "{} is nowhere in the code; it left {} {}; name its successor, or remove this",
            quote(self.name),
            quote(&path),
            change.when
        );
        let diagnostic = Diagnostic::new("missing-symbol", message).shown_by(&path);
        Ok(Some(diagnostic.doubted_if(may_work, "it may work without being spelled in the code")))
    }

    fn lost_earlier(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.went_stale(change)
    }

    fn never_held(&self, _now: &dyn Files) -> Known<Option<Diagnostic>> {
        if !self.wants_hints || !self.claim.is_bare_call {
            return Ok(None);
        }
        let message =
            format!("{} is nowhere in the code; correct or remove this", quote(self.name));
        self.symbols.witness_code();
        Ok(Some(Diagnostic::new("missing-symbol", message)))
    }
}
