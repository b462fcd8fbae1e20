//! Finds unindented text directly below an entry.
//!
//! Markdown joins it to the entry. But it is often a rule that someone appended to the file, and
//! that must not be struck or archived with the entry.

use super::Document;
use crate::base::finding::{Edit, apply_edits};
use crate::base::text::Span;

pub enum Trailer {
    /// The entry has ended, and a separate rule starts with the line at this offset.
    Rule(usize),
    /// The line at this offset may be a rule, or the rest of the entry.
    Unclear(usize),
}

/// The first line of a list item that may not belong to it.
pub fn find(doc: &Document, item: &Span) -> Option<Trailer> {
    let text = doc.slice(item);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let reason = text.find("Why:").map(|at| item.start + at);
    for (above, line) in text.lines().zip(text.lines().skip(1)) {
        let (at, words) = (doc.span_of(line).start, line.trim_start());
        let is_indented = line.starts_with('\t') || indent(line) >= indent(text) + 2;
        let is_field = words.starts_with("Why:") || words.starts_with("Supersedes:");
        if words.is_empty() || is_indented || is_field || doc.is_opaque(at) {
            continue;
        }
        let is_reason_below = reason.is_some_and(|reason| reason > at);
        if ends_sentence(above) {
            return Some(if is_reason_below { Trailer::Unclear(at) } else { Trailer::Rule(at) });
        }
        if !is_reason_below && !words.starts_with(char::is_lowercase) {
            return Some(Trailer::Unclear(at));
        }
    }
    None
}

/// A list item's span without a rule that follows it.
pub fn without_rule(doc: &Document, item: Span) -> Span {
    match find(doc, &item) {
        Some(Trailer::Rule(at)) => item.start..at,
        _ => item,
    }
}

fn ends_sentence(line: &str) -> bool {
    let line = line.trim_end().trim_end_matches(['~', '*', '_', ')', '"', '”']);
    line.ends_with(['.', '!', '?', '。', '！', '？'])
        && !line.ends_with("e.g.")
        && !line.ends_with("i.e.")
}

/// The document with a blank line between each entry and the rule below it.
pub fn separate_rules(doc: &Document) -> Document {
    let mut edits = Vec::new();
    for entry in doc.entries() {
        if let Some(Trailer::Rule(at)) = find(doc, &entry.span) {
            edits.push(Edit::insert(at, doc.newline()));
        }
    }
    Document::parse(apply_edits(doc.text(), edits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_told_from_a_wrapped_line() {
        for (text, expected) in [
            ("- Use a. Why: b.\nNEVER c.", "rule"),
            ("- Use a.\nnever c.", "rule"),
            ("- ~~Use a.~~\n**Never** c.", "rule"),
            ("- 用甲。\n不要乙。", "rule"),
            ("- Use a. Why: b\nNEVER c.", "unclear"),
            ("- Use a.\nNever c. Why: d.", "unclear"),
            ("- Use a. Why: b.\n  NEVER c.", "none"),
            ("- Use\nSQLite. Why: b.", "none"),
            ("- Use a. Why: it\nbroke.", "none"),
            ("- Use a.\nWhy: b.\nSupersedes: 2026-01-05 db", "none"),
        ] {
            let found = match find(&Document::parse(text), &(0..text.len())) {
                Some(Trailer::Rule(_)) => "rule",
                Some(Trailer::Unclear(_)) => "unclear",
                None => "none",
            };
            assert_eq!(found, expected, "{text}");
        }
    }
}
