//! When an instruction file said something. What was true when written and is false now
//! has gone stale, whatever the words around it mean.

use crate::paths;
use crate::project::{Source, is_instruction_name};
use crate::repo::{Moment, Repo};
use crate::text::{Span, has_word};

/// Whether the file had these words at a moment, under its own name or its sibling's.
pub fn said_at(repo: &Repo, file: &Source, words: &str, moment: Moment) -> bool {
    let has_them = |path: &str| repo.text_at(moment, path).map(|text| has_word(&text, words));
    let siblings =
        ["CLAUDE.md", "AGENTS.md"].iter().filter(|_| is_instruction_name(paths::name(&file.name)));
    has_them(&file.name) == Some(true)
        || siblings.into_iter().any(|name| has_them(&paths::child(file.home(), name)) == Some(true))
}

/// Whether the words were there before the change that led to `moment`. Where that change is
/// not committed yet, what the file says now counts.
pub fn said_before(repo: &Repo, file: &Source, words: &str, moment: Moment) -> bool {
    moment == 0 || said_at(repo, file, words, moment + 1)
}

/// The moment since which the file has had the text of a span; 0 if that is not committed.
pub fn said_since(repo: &Repo, file: &Source, span: &Span) -> Moment {
    repo.start_of(|moment| said_at(repo, file, file.doc.slice(span), moment))
}
