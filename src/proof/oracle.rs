//! What each kind of claim supplies. An oracle sees files; only `prove` searches history.

use crate::base::finding::Edit;
use crate::markdown::claims::Binding;
use crate::repo::{Change, Files, Known, When};

/// How well the files bear a claim out. A claim has gone stale when its fit has dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Fails,
    /// Something of that name is in a part of the project that the file does not govern.
    Afar,
    /// Something of that name is elsewhere, and the words may mean it.
    Nearby,
    Holds,
}

/// The one change after which a claim no longer fitted.
pub struct Break<'a> {
    pub before: &'a dyn Files,
    pub after: &'a dyn Files,
    pub now: &'a dyn Files,
    /// `in 1a2b3c4 (2026-06-23)`, to follow a verb.
    pub when: &'a str,
}

impl Break<'_> {
    pub fn change(&self) -> Option<Change> {
        match self.before.when() {
            When::At(before) => Some(Change { before, after: self.after.when() }),
            When::Now => None,
        }
    }
}

/// What is wrong with a claim. It holds facts only: `decide` makes a severity of them.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The id of the check that reports it.
    pub check: &'static str,
    pub message: String,
    /// Whether finding the thing took a guess, beyond any in reading the claim.
    pub binding: Binding,
    /// Every name that would work is known, as for a link, a task or a file that must be read.
    pub is_closed_set: bool,
    /// Why the claim may hold all the same.
    pub doubt: Option<&'static str>,
    /// The file that shows it.
    pub path: Option<String>,
    /// The thing still exists, in another place or under another name.
    pub has_moved: bool,
    /// What would make the claim true. `decide` says whether it is safe.
    pub edit: Option<Edit>,
    /// The edit leaves the meaning alone and only fixes the way it is written.
    pub fixes_syntax: bool,
    /// It is a fault in whatever project the file stands, as a skill's missing script is.
    pub is_intrinsic: bool,
}

impl Diagnostic {
    pub fn new(check: &'static str, message: String) -> Self {
        Self {
            check,
            message,
            binding: Binding::Exact,
            is_closed_set: false,
            doubt: None,
            path: None,
            has_moved: false,
            edit: None,
            fixes_syntax: false,
            is_intrinsic: false,
        }
    }

    pub fn shown_by(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub fn in_closed_set(self) -> Self {
        Self { is_closed_set: true, ..self }
    }

    pub fn inferred_if(self, is_guess: bool, guess: &'static str) -> Self {
        let binding = if is_guess { Binding::Inferred(guess) } else { Binding::Exact };
        Self { binding: self.binding.and(binding), ..self }
    }

    pub fn doubted_if(self, is_doubtful: bool, why: &'static str) -> Self {
        Self { doubt: self.doubt.or(is_doubtful.then_some(why)), ..self }
    }
}

/// The judge of one claim.
pub trait Oracle {
    /// It is asked about the present first, and about the past only if the claim does not hold.
    fn ask(&self, files: &dyn Files) -> Known<Fit>;

    /// What a change did to the claim; `None` if the words may well stand all the same.
    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>>;

    /// What the present alone shows against a claim that fails; `None` if that is nothing.
    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>>;

    /// False spares the search, for a claim that cannot have fitted better than it does now.
    fn may_have_held(&self, _now: Fit) -> Known<bool> {
        Ok(true)
    }

    /// The newest change that took such a thing away, where that is quick to find. `is_dated` says
    /// whether a commit has the claim's words.
    fn last_loss(&self, _is_dated: bool) -> Known<Option<Change>> {
        Ok(None)
    }

    /// What that loss shows against a claim that was written after it.
    fn lost_earlier(&self, _change: &Break) -> Known<Option<Diagnostic>> {
        Ok(None)
    }

    /// Whether a change only took the thing somewhere else, where `ask` will look from now on.
    fn follows(&self, _change: Change) -> Known<bool> {
        Ok(false)
    }
}
