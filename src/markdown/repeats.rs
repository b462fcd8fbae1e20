//! Finds text that occurs more than once in a file.

use std::collections::HashMap;

use super::{BlockKind, Document};
use crate::base::text::{Span, covers, one_line};

#[derive(Debug)]
pub struct Repeat {
    pub first: Span,
    /// Whole lines.
    pub copies: Vec<Span>,
    /// The copies have the same context as the first, so they add nothing.
    pub is_redundant: bool,
}

/// In bytes. Shorter text can repeat by chance.
const MIN_ITEM: usize = 12;
const MIN_STATEMENT: usize = 30;

pub fn within(doc: &Document) -> Vec<Repeat> {
    let headings = &doc.outline.headings;
    let sections = headings.iter().enumerate().filter_map(|(index, heading)| {
        let span = doc.full_line(heading.span.start).start..doc.section_end(index);
        let has_body = !doc.text()[heading.span.end.min(span.end)..span.end].trim().is_empty();
        has_body.then(|| ((heading.parent, one_line(doc.slice(&span))), span))
    });
    let mut repeats = group(sections, &[], true);
    let taken = |repeats: &[Repeat]| {
        let mut spans: Vec<Span> =
            repeats.iter().flat_map(|repeat| repeat.copies.clone()).collect();
        spans.sort_by_key(|span| span.start);
        spans
    };
    let in_context = statements(doc)
        .filter(|(index, text, _)| {
            text.len() >= MIN_ITEM && doc.outline.blocks[*index].kind == BlockKind::Item
        })
        .map(|(index, text, span)| {
            let section = headings.partition_point(|heading| heading.span.start < span.start);
            ((section, doc.outline.blocks[index].lead_in, text), span)
        });
    repeats.extend(group(in_context, &taken(&repeats), true));
    repeats.extend(group(distinctive(doc), &taken(&repeats), false));
    repeats
}

/// The paragraphs and bullets that could be removed as whole lines without changing the rest:
/// each one's index, plain text and lines.
fn statements(doc: &Document) -> impl Iterator<Item = (usize, String, Span)> {
    doc.outline.blocks.iter().enumerate().filter_map(|(index, block)| {
        let lines = doc.full_line(block.span.start).start
            ..doc.full_line(block.span.end.saturating_sub(1)).end;
        let prefix = &doc.text()[lines.start..block.span.start];
        let indent = |line: &str| line.len() - line.trim_start().len();
        let next = doc.text()[lines.end..]
            .lines()
            .find(|line| !line.trim().is_empty())
            .unwrap_or_default();
        let is_whole = match block.kind {
            // In a numbered list, a repeated step is a second step.
            BlockKind::Item => {
                // `Tool: name` is a field, which every record of a list may repeat.
                let words: Vec<&str> = doc.slice(&block.span).split_whitespace().take(4).collect();
                let is_field = matches!(words[..], [label, _] | [_, label, _] if label.trim_end_matches('*').ends_with(':'));
                ["-", "*", "+"].contains(&prefix.trim()) && indent(next) <= indent(prefix) && !is_field
            }
            BlockKind::Paragraph => {
                prefix.is_empty()
                    && !doc.slice(&block.span).trim_end_matches(['*', ' ']).ends_with([':', '：'])
            }
            BlockKind::Heading | BlockKind::Row => false,
        };
        is_whole.then(|| (index, one_line(doc.slice(&block.span)), lines))
    })
}

/// Groups spans, given in reading order, by key. Skips spans inside `taken` or inside an earlier copy.
fn group<K: Eq + std::hash::Hash>(
    items: impl Iterator<Item = (K, Span)>,
    taken: &[Span],
    is_redundant: bool,
) -> Vec<Repeat> {
    let (mut repeats, mut by_key, mut copied_to) = (Vec::<Repeat>::new(), HashMap::new(), 0);
    for (key, span) in items.filter(|(_, span)| !covers(taken, span.start)) {
        if span.start < copied_to {
            continue;
        }
        let index = *by_key.entry(key).or_insert(repeats.len());
        match repeats.get_mut(index) {
            Some(repeat) => {
                copied_to = span.end;
                repeat.copies.push(span);
            }
            None => repeats.push(Repeat { first: span, copies: Vec::new(), is_redundant }),
        }
    }
    repeats.retain(|repeat| !repeat.copies.is_empty());
    repeats
}

/// The statements that are long enough to be recognised in another file.
pub fn distinctive(doc: &Document) -> impl Iterator<Item = (String, Span)> {
    statements(doc)
        .filter(|(_, text, _)| text.len() >= MIN_STATEMENT)
        .map(|(_, text, span)| (text, span))
}
