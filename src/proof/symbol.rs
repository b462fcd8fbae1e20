//! The oracle for a name in the code. A name is the project's own only if its code declared it.

use std::cell::RefCell;

use super::oracle::{Account, Break, Fit, Grounds, Oracle};
use crate::paths;
use crate::repo::{Change, Files, History, Known, Symbols, When};
use crate::text::{has_word, quote};

/// How far back to look for a name whose citation has no date.
const RECENT_COMMITS: usize = 100;

pub struct SymbolOracle<'a> {
    history: &'a History<'a>,
    symbols: &'a Symbols<'a>,
    name: &'a str,
    /// The files that are known to have declared it, in the order in which they did.
    holders: RefCell<Vec<String>>,
}

impl<'a> SymbolOracle<'a> {
    pub fn new(history: &'a History<'a>, symbols: &'a Symbols<'a>, name: &'a str) -> Self {
        Self { history, symbols, name, holders: RefCell::default() }
    }

    fn holder(&self, files: &dyn Files) -> Known<Option<String>> {
        for path in self.holders.borrow().iter().rev() {
            if files.text(path)?.is_some_and(|text| has_word(&text, self.name)) {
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

    fn went_stale(&self, change: &Break) -> Known<Option<Account>> {
        let Some(path) = self.holder(change.before)? else { return Ok(None) };
        self.symbols.witness_code();
        let is_accessor = ["get", "set", "is"].iter().any(|verb| self.name.starts_with(verb));
        let is_generated = is_accessor
            && change.now.text(&path)?.is_some_and(|text| text.contains("import lombok."));
        // Parsers compose flags, so one may work without being spelled anywhere.
        let may_work = is_generated || self.name.starts_with('-');
        let grounds = if may_work { Grounds::Suspicion } else { Grounds::Proof };
        let message = format!(
            "{} is nowhere in the code; it left {} {}",
            quote(self.name),
            quote(&path),
            change.when
        );
        Ok(Some(Account::new("missing-symbol", grounds, message).shown_by(&path)))
    }

    fn lost_earlier(&self, change: &Break) -> Known<Option<Account>> {
        self.went_stale(change)
    }

    fn never_held(&self, _now: &dyn Files) -> Known<Option<Account>> {
        Ok(None)
    }
}
