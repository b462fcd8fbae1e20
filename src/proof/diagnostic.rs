//! What an oracle says of a claim that fails.

use crate::base::finding::Edit;
use crate::markdown::claims::Binding;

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
