//! A number beside a name: "`MAX_RETRIES` (3)", "`TIMEOUT_MS = 500`", `| survival | 0.25 |`.

use super::claim::{Claim, ClaimKind, ValueClaim};
use crate::base::text::is_word_char;
use crate::markdown::{BlockKind, Document};

pub(super) fn find(doc: &Document) -> Vec<Claim> {
    let mut claims = Vec::new();
    for span in &doc.outline.code {
        let rest = &doc.text()[span.start..doc.full_line(span.start).end];
        let (name, rest) = rest.split_at(rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()));
        let joint = rest.trim_start_matches(['`', '*', ' ']);
        let is_constant = name.contains('_') && !name.contains(char::is_lowercase);
        // `DEBUG_MODE=1` tells the reader what to set, and says nothing of the code.
        if is_constant && joint.starts_with(['=', ':', '(']) && !rest.starts_with(['=', '(']) {
            claims.extend(claim(doc, name, joint[1..].trim_start_matches(['`', '*', ' '])));
        }
    }
    for row in doc.outline.blocks.iter().filter(|block| block.kind == BlockKind::Row) {
        let cells = doc.slice(&row.span).trim_start_matches('|').split('|');
        let mut cells = cells.map(|cell| cell.trim_matches(['`', '*', ' ']));
        if let (Some(name), Some(value)) = (cells.next(), cells.next())
            && name.len() > 3
            && name.chars().all(is_word_char)
            && (name.contains('_') || name.starts_with(char::is_lowercase))
            && leading_number(value).is_some_and(|(written, _)| written == value)
        {
            claims.extend(claim(doc, name, value));
        }
    }
    claims
}

fn claim(doc: &Document, name: &str, text: &str) -> Option<Claim> {
    let (written, number) = leading_number(text)?;
    let value = ValueClaim { name: name.to_owned(), number };
    let mut claim = Claim::new(doc.span_of(written), ClaimKind::Value(value));
    claim.words.start = doc.span_of(name).start;
    Some(claim)
}

/// The number that a text opens with, unless that is part of a word, a sum or a longer number.
pub fn leading_number(text: &str) -> Option<(&str, f64)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !"._".contains(c)).unwrap_or(text.len());
    let (written, rest) = (text[..end].trim_end_matches('.'), &text[end..]);
    let is_digit = |c: char| c.is_ascii_digit();
    let is_part = rest.starts_with(|c: char| c.is_alphanumeric() || "*/+-%".contains(c))
        || [" *", " /", " +", " <<"]
            .iter()
            .any(|sign| rest.strip_prefix(sign).is_some_and(|operand| !operand.starts_with('/')))
        || rest.strip_prefix(',').is_some_and(|more| more.starts_with(is_digit));
    if is_part || !written.starts_with(is_digit) {
        return None;
    }
    Some((written, written.replace('_', "").parse().ok()?))
}
