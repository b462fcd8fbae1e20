//! The edits that `false` verdicts ask for.

use std::rc::Rc;

use anyhow::{Result, ensure};

use super::ledger::Reviewed;
use super::record::fingerprint;
use super::rewording;
use crate::claims::statements::{self, wording};
use crate::document::{Document, secrets};
use crate::finding::{Edit, apply_edits};
use crate::project::Source;
use crate::store::{Change, Changes};
use crate::text::{Span, is_hidden};

/// Bytes of a statement or of its replacement. Comparing their words takes quadratic time.
const LIMIT: usize = 16 * 1024;

/// Why a text cannot stand in a statement's place.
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
        // The reader saw it crossed out, and would write it so.
        Some("the statement holds a credential")
    } else {
        None
    }
}

/// A false statement's replacement, or why none can be written.
pub fn replacement(one: &Reviewed) -> Result<&str, &'static str> {
    let given = one.refutation().and_then(|(_, replacement)| replacement);
    let replacement = given.ok_or("it has no usable replacement")?;
    let remedy = one.file().owner_at(one.statement.span.start).remedy();
    // A committed verdict may have been written by hand.
    match remedy.or(fault(one, replacement)) {
        Some(obstacle) => Err(obstacle),
        None if !one.file().is_utf8 => Err("the file is not UTF-8"),
        None => Ok(replacement),
    }
}

/// The one edit that corrects a statement.
pub fn edit(one: &Reviewed) -> Option<Edit> {
    let replacements = [(one.statement.span.clone(), replacement(one).ok()?)];
    rewording::edits(&one.file().doc, &replacements).pop()
}

/// One step for each file. `statements` are in the order of their files.
pub fn plan(statements: &[Reviewed]) -> Result<Vec<Changes>> {
    let mut steps = Vec::new();
    for own in statements.chunk_by(|a, b| Rc::ptr_eq(&a.reading.source, &b.reading.source)) {
        let corrected = |one| Some((Reviewed::span(one), replacement(one).ok()?));
        let replacements: Vec<(Span, &str)> = own.iter().filter_map(corrected).collect();
        if replacements.is_empty() {
            continue;
        }
        let source = own[0].file();
        let file = Change::open(&source.path)?;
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

/// For each replacement, the fingerprints of the statements that it would make. They depend on the
/// text around it. `replacements` are in the order of the text.
pub(super) fn results(file: &Source, replacements: &[(Span, &str)]) -> Vec<Vec<String>> {
    let edits = rewording::edits(&file.doc, replacements);
    let doc = Document::parse(apply_edits(file.doc.text(), edits.clone()));
    let found = statements::find(&doc);
    let (mut results, mut added, mut removed) = (vec![Vec::new(); replacements.len()], 0, 0);
    for edit in &edits {
        let start = edit.span.start + added - removed;
        (added, removed) = (added + edit.text.len(), removed + edit.span.len());
        if edit.text.is_empty() {
            continue;
        }
        let from = found.partition_point(|it| it.span.end <= start);
        let own = found[from..].iter().take_while(|it| it.span.start < start + edit.text.len());
        let index = replacements.partition_point(|(span, _)| span.start < edit.span.start);
        results[index] = own.map(|it| fingerprint(&wording(doc.slice(&it.span)))).collect();
    }
    results
}
