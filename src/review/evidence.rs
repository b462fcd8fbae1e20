//! Whether the evidence that a reader gives is what it says, and can be watched.

use super::quotes::{self, Placement, Tokens};
use super::record::{EVIDENCE_DIR, Exhibit};
use super::watch::Watch;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::secrets;
use crate::project::Project;
use crate::project::agents::is_instruction_name;
use crate::repo::When;

const QUOTE_LIMIT: usize = 600;

pub enum Fault {
    /// The code says otherwise, so the verdict is not to be trusted.
    Untrue(String),
    /// It may be true, but cannot be stored or watched.
    Unusable(String),
}

/// The exhibit as it is stored.
pub fn admit(project: &Project, watch: &Watch, exhibit: &Exhibit) -> Result<Exhibit, Fault> {
    let repo = project.repo();
    let real = repo.real_path(&repo.root().join(&exhibit.path));
    let written = paths::normalize(&repo.root().join(&exhibit.path));
    let path = repo.relative(&real.unwrap_or(written));
    let Some(path) = path.filter(|path| !path.split('/').any(|it| it == ".git")) else {
        return Err(Fault::Unusable(format!("{} is outside the project", quote(&exhibit.path))));
    };
    let has_secret = |text: &String| !secrets::with_passwords(text).is_empty();
    if exhibit.quote.iter().chain(&exhibit.word).any(has_secret) {
        let name = quote(&path);
        let why = format!("the evidence from {name} holds a credential; quote something else");
        return Err(Fault::Unusable(why));
    }
    let mut admitted = Exhibit { path, placement: Placement::default(), ..exhibit.clone() };
    match (&exhibit.quote, &exhibit.word, exhibit.absent) {
        (Some(text), None, false) => {
            admitted.placement = locate(project, watch, &admitted.path, text)?
        }
        (None, Some(word), true) if word.trim().len() < 3 => {
            return Err(Fault::Unusable(format!("{} is too short to search for", quote(word))));
        }
        (None, _, true) => match watch.presence(&admitted) {
            Ok(None) => {}
            Ok(Some(found)) => return Err(Fault::Untrue(found.message)),
            Err(why) => return Err(Fault::Unusable(why.to_string())),
        },
        _ => {
            let form =
                "evidence is a path with a quote, or a path or a word with `\"absent\": true`";
            return Err(Fault::Unusable(form.to_owned()));
        }
    }
    Ok(admitted)
}

fn locate(project: &Project, watch: &Watch, path: &str, text: &str) -> Result<Placement, Fault> {
    let (name, shown) = (quote(path), quote(text));
    let is_read = project.agent_files().iter().any(|it| !it.is_linked && it.source.name == path);
    if is_read || is_instruction_name(path) || paths::below(EVIDENCE_DIR, path).is_some() {
        let why = format!("{name} is an instruction file, and so no evidence; quote the code");
        return Err(Fault::Unusable(why));
    }
    if text.len() > QUOTE_LIMIT {
        return Err(Fault::Unusable(format!(
            "the quote from {name} is over {QUOTE_LIMIT} bytes; keep the part that decides it"
        )));
    }
    let content = watch.history.files(When::Now).text(path);
    let content = content.map_err(|why| Fault::Unusable(why.to_string()))?;
    let content = content.ok_or_else(|| Fault::Untrue(format!("there is no file {name}")))?;
    let tokens = Tokens::of(&content);
    let Some(placement) = tokens.placement(text) else {
        return Err(Fault::Untrue(format!("{shown} is not in {name}; copy it exactly")));
    };
    if !quotes::is_distinctive(text, tokens.count(text)) {
        return Err(Fault::Unusable(format!(
            "{shown} is too short to identify a place in {name}; quote more, over two lines if need be"
        )));
    }
    Ok(placement)
}
