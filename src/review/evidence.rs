//! Validates the evidence that a reader gives: it must be true, and possible to check again later.

use self::Rejection::{Untrue, Unusable};
use super::quotes::{self, Placement, Tokens};
use super::record::{Citation, EVIDENCE_DIR};
use super::watch::EvidenceChecker;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::secrets;
use crate::project::Project;
use crate::project::agents::is_instruction_name;
use crate::repo::When;

const QUOTE_LIMIT: usize = 600;

pub enum Rejection {
    /// The code says otherwise, so the verdict is not to be trusted.
    Untrue(String),
    /// It may be true, but cannot be stored or watched.
    Unusable(String),
}

/// Checks a citation, and returns it in the form that is stored.
pub fn validate(
    project: &Project,
    checker: &EvidenceChecker,
    citation: &Citation,
) -> Result<Citation, Rejection> {
    let repo = project.repo();
    let real = repo.real_path(&repo.root().join(&citation.path));
    let written = paths::normalize(&repo.root().join(&citation.path));
    let path = repo.relative(&real.unwrap_or(written));
    let Some(path) = path.filter(|path| !path.split('/').any(|it| it == ".git")) else {
        return Err(Unusable(format!("{} is outside the project", quote(&citation.path))));
    };
    let has_secret = |text: &String| !secrets::with_passwords(text).is_empty();
    if citation.quote.iter().chain(&citation.word).any(has_secret) {
        let name = quote(&path);
        let why = format!("the evidence from {name} holds a credential; quote something else");
        return Err(Unusable(why));
    }
    let mut admitted = Citation { path, placement: Placement::default(), ..citation.clone() };
    match (&citation.quote, &citation.word, citation.absent) {
        (Some(text), None, false) => {
            admitted.placement = locate(project, checker, &admitted.path, text)?
        }
        (None, Some(word), true) if word.trim().len() < 3 => {
            return Err(Unusable(format!("{} is too short to search for", quote(word))));
        }
        (None, _, true) => match checker.check_absence(&admitted) {
            Ok(None) => {}
            Ok(Some(found)) => return Err(Untrue(found.message)),
            Err(why) => return Err(Unusable(why.to_string())),
        },
        _ => {
            let form =
                "evidence is a path with a quote, or a path or a word with `\"absent\": true`";
            return Err(Unusable(form.to_owned()));
        }
    }
    Ok(admitted)
}

fn locate(
    project: &Project,
    checker: &EvidenceChecker,
    path: &str,
    text: &str,
) -> Result<Placement, Rejection> {
    let (name, shown) = (quote(path), quote(text));
    let is_read = project.agent_files().iter().any(|it| !it.is_linked && it.source.name == path);
    if is_read || is_instruction_name(path) || paths::below(EVIDENCE_DIR, path).is_some() {
        let why = format!("{name} is an instruction file, and so no evidence; quote the code");
        return Err(Unusable(why));
    }
    if text.len() > QUOTE_LIMIT {
        return Err(Unusable(format!(
            "the quote from {name} is over {QUOTE_LIMIT} bytes; keep the part that decides it"
        )));
    }
    let content = checker.history.files(When::Now).text(path);
    let content = content.map_err(|why| Unusable(why.to_string()))?;
    let content = content.ok_or_else(|| Untrue(format!("there is no file {name}")))?;
    let tokens = Tokens::of(&content);
    let Some(placement) = tokens.placement(text) else {
        return Err(Untrue(format!("{shown} is not in {name}; copy it exactly")));
    };
    if !quotes::is_distinctive(text, tokens.count(text)) {
        return Err(Unusable(format!(
            "{shown} is too short to identify a place in {name}; quote more, over two lines if need be"
        )));
    }
    Ok(placement)
}
