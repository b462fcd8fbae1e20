//! A file that a command must read, and that history never had.

use super::Diagnostic;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::shell::inputs;
use crate::proof::locate::Locator;
use crate::repo::{Files, Known};

pub fn missing(locator: &Locator, now: &dyn Files) -> Known<Option<Diagnostic>> {
    let (cited, doc) = (locator.cited, &locator.file.doc);
    // The command may run in a project that the reader has just made or cloned.
    let mut is_here = false;
    for base in [locator.file.home(), ""] {
        let path = paths::join(base, &paths::child(&cited.within, &cited.path));
        is_here |= path.map_or(Ok(false), |path| now.has(paths::parent(&path)))?;
    }
    if !is_here || inputs::is_made(doc.text(), &cited.path) {
        return Ok(None);
    }
    let twin = locator.near_twin(now)?;
    // The reader is to make it from its template.
    if !inputs::is_template(&cited.path) && twin.as_deref().is_some_and(inputs::is_template) {
        return Ok(None);
    }
    let mut message = format!("the command reads {}, which does not exist", quote(&cited.path));
    match twin {
        Some(twin) => message += &format!("; did you mean {}?", quote(&twin)),
        None => message += "; add it, or correct the command",
    }
    Ok(Some(Diagnostic::new("dead-command", message).in_closed_set()))
}
