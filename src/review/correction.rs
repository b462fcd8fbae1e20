//! The edits that `false` verdicts ask for.

use anyhow::{Result, ensure};

use super::ledger::Reviewed;
use super::rewording;
use crate::base::finding::{Edit, apply_edits};
use crate::base::paths;
use crate::base::store::{Changes, FileChange};
use crate::base::text::{Span, is_hidden};
use crate::markdown::frontmatter::Frontmatter;
use crate::markdown::secrets;
use crate::project::agents::is_instruction_name;

/// Bytes of a statement or of its replacement. Comparing their words takes quadratic time.
const LIMIT: usize = 16 * 1024;

/// Why a text cannot replace a statement.
pub(super) fn fault(one: &Reviewed, replacement: &str) -> Option<&'static str> {
    let (file, span) = (one.file(), &one.statement.span);
    if replacement.len().max(span.len()) > LIMIT {
        Some("the statement or its replacement is over 16 KiB")
    } else if replacement.contains(|c| is_hidden(c) && !matches!(c, '\n' | '\t')) {
        Some("the replacement has a control or an invisible character")
    } else if !secrets::with_passwords(replacement).is_empty() {
        Some("the replacement holds a credential")
    } else if !replacement.is_empty() && file.secrets.iter().any(|it| span.contains(&it.span.start))
    {
        // The reader saw it masked, and the replacement would have the mask.
        Some("the statement holds a credential")
    } else {
        rewording::syntax_fault(&file.doc, span, replacement)
    }
}

/// A false statement's replacement, or why none can be written.
pub fn replacement(one: &Reviewed) -> Result<&str, &'static str> {
    let given = one.refutation().and_then(|(_, replacement)| replacement);
    let replacement = given.ok_or("it has no usable replacement")?;
    if !one.is_named && !means_what_was_judged(one) {
        return Err("it was judged in another file; name this one to correct it too");
    }
    let remedy = one.file().owner_at(one.statement.span.start).remedy();
    // A committed verdict may have been written by hand.
    match remedy.or(fault(one, replacement)) {
        Some(obstacle) => Err(obstacle),
        None if !one.file().is_utf8 => Err("the file is not UTF-8"),
        None => Ok(replacement),
    }
}

/// In a skill or a scoped rule, the same words may be about something else.
fn means_what_was_judged(one: &Reviewed) -> bool {
    let (file, judged_in) = (one.file(), one.record.as_ref().map_or("", |it| &it.header.file));
    let is_scoped = || Frontmatter::read(file.doc.text()).is_ok_and(|it| it.has("paths"));
    judged_in == file.name
        || is_instruction_name(paths::name(judged_in)) && !file.role.is_portable && !is_scoped()
}

/// The one edit that corrects a statement.
pub fn edit(one: &Reviewed) -> Option<Edit> {
    let replacements = [(one.statement.span.clone(), replacement(one).ok()?)];
    rewording::edits(&one.file().doc, &replacements).pop()
}

/// One step for each file. `statements` are in the order of their files.
pub fn plan(statements: &[Reviewed]) -> Result<Vec<Changes>> {
    let mut steps = Vec::new();
    for own in statements.chunk_by(Reviewed::shares_file_with) {
        let corrected = |one| Some((Reviewed::span(one), replacement(one).ok()?));
        let replacements: Vec<(Span, &str)> = own.iter().filter_map(corrected).collect();
        if replacements.is_empty() {
            continue;
        }
        let source = own[0].file();
        let file = FileChange::open(&source.path)?;
        ensure!(
            source.was_read_from(file.text()),
            "{} changed while it was being read; run the command again",
            source.name
        );
        let text = apply_edits(file.text(), rewording::edits(&source.doc, &replacements));
        steps.push(file.to(text).into());
    }
    Ok(steps)
}
