//! Splits a document into the units of text that a compaction must not lose.

use std::collections::HashMap;
use std::rc::Rc;

use crate::base::text::{Span, covers, one_line};
use crate::markdown::claims::{Mood, Stances};
use crate::markdown::{BlockKind, Document, Heading, imports};

/// An entry, a paragraph, an item, a row, a code block, or a heading with nothing below it.
#[derive(Default)]
pub struct TextUnit {
    pub text: String,
    pub is_entry: bool,
    pub is_struck: bool,
    /// Its title, if it is a heading.
    pub title: Option<String>,
    /// Its parents and then its headings, innermost first. An entry has none.
    pub context: Vec<Rc<Ancestor>>,
    /// Its text without wrapping, strikes and link targets.
    pub key: String,
    /// The path, if it is an import and nothing else.
    pub import: Option<String>,
    pub forbids: bool,
}

/// A heading, a label, a parent item or a table's head.
pub struct Ancestor {
    pub key: String,
    pub is_heading: bool,
    /// It is the document's title, which says nothing about its parts.
    pub is_title: bool,
    forbids: bool,
}

impl TextUnit {
    /// Whether it means the same under `ancestors`: they include its own, in order, and add no prohibition.
    pub fn fits_under(&self, ancestors: &[Rc<Ancestor>]) -> bool {
        let mut wanted = self.context.iter().filter(|ancestor| !ancestor.is_title).peekable();
        for ancestor in ancestors {
            let is_old = wanted.next_if(|own| own.key == ancestor.key).is_some()
                || self.context.iter().any(|own| own.key == ancestor.key);
            if !is_old && ancestor.forbids {
                return false;
            }
        }
        wanted.next().is_none()
    }
}

pub fn of(doc: &Document) -> Vec<TextUnit> {
    let (outline, stances) = (&doc.outline, Stances::new(doc));
    let imports: HashMap<usize, String> =
        imports::find(doc).into_iter().map(|it| (it.span.start - 1, it.path)).collect();
    let mut ancestors: HashMap<usize, Rc<Ancestor>> = HashMap::new();
    let mut context = |offset: usize| -> Vec<Rc<Ancestor>> {
        if doc.log().is_some_and(|log| log.parts.iter().any(|part| part.body.contains(&offset))) {
            return Vec::new();
        }
        let parents = doc.parents(offset).map(|block| (&block.span, None));
        let headings = outline.headings_over(offset).filter(|it| it.span.start < offset);
        let ancestor = |(span, heading): (&Span, Option<&Heading>)| {
            let new = || Ancestor {
                key: ancestor_key(heading.map_or(doc.slice(span), |it| &it.title)),
                is_heading: heading.is_some(),
                is_title: doc.title().is_some_and(|title| title.span == *span),
                forbids: stances.mood(span) == Mood::Prohibition,
            };
            Rc::clone(ancestors.entry(span.start).or_insert_with(|| new().into()))
        };
        parents.chain(headings.map(|it| (&it.span, Some(it)))).map(ancestor).collect()
    };

    let mut units = Vec::new();
    for entry in doc.entries() {
        units.push(TextUnit {
            text: doc.slice(&entry.span).trim_end().to_owned(),
            is_entry: true,
            is_struck: entry.is_struck,
            key: normalize(&entry.key()),
            ..TextUnit::default()
        });
    }
    for span in unit_spans(doc, &stances) {
        let text = doc.slice(&span).trim_end();
        let heading = outline.headings_over(span.start).next().filter(|it| it.span == span);
        let import = imports.get(&span.start).filter(|_| !text.contains(char::is_whitespace));
        units.push(TextUnit {
            text: text.to_owned(),
            is_entry: false,
            is_struck: covers(&outline.struck, span.start),
            title: heading.map(|it| ancestor_key(&it.title)),
            context: context(span.start),
            key: normalize(text.trim_start_matches('#')),
            import: import.cloned(),
            forbids: stances.mood(&span) == Mood::Prohibition,
        });
    }
    units
}

/// The spans of the units outside the log, in order.
fn unit_spans(doc: &Document, stances: &Stances) -> Vec<Span> {
    let outline = &doc.outline;
    let teasers = doc.log().into_iter().flat_map(|log| &log.teasers).map(|it| it.span.clone());
    let mut in_log: Vec<Span> =
        doc.entries().iter().map(|it| it.span.clone()).chain(teasers).collect();
    in_log.sort_by_key(|span| span.start);

    let mut spans = Vec::new();
    for block in outline.blocks.iter().filter(|block| block.kind != BlockKind::Heading) {
        // Consecutive import lines parse as one paragraph, but each can move separately.
        let lines = doc.slice(&block.span).lines().map(str::trim);
        if lines.clone().all(|line| line.starts_with('@') && !line.contains(' ')) {
            spans.extend(lines.map(|line| doc.span_of(line)));
        } else {
            spans.push(block.span.clone());
        }
    }
    spans.extend(outline.fences.iter().map(|fence| fence.body.clone()));
    let below_tags = outline.html.iter().flat_map(|block| doc.slice(block).lines()).map(str::trim);
    let texts = below_tags.filter(|line| !line.starts_with('<')).map(|line| doc.span_of(line));
    spans.extend(texts.filter(|span| !doc.is_opaque(span.start)));
    spans.retain(|span| !span.is_empty() && !covers(&in_log, span.start));
    spans.sort_by_key(|span| span.start);

    // A heading with text below it is checked as that text's context instead.
    let is_unit = |(index, heading): &(usize, &Heading)| {
        let (next, end) = (outline.headings.get(index + 1), doc.next_heading_start(*index));
        let first = spans.get(spans.partition_point(|span| span.start < heading.span.start));
        let is_empty = first.is_none_or(|it| it.start >= end)
            && next.is_none_or(|it| it.level <= heading.level);
        if doc.title().is_some_and(|title| title.span == heading.span) {
            stances.mood(&heading.span) != Mood::Description
        } else {
            is_empty && !doc.log().is_some_and(|log| log.contains(heading.span.start))
        }
    };
    let headings = outline.headings.iter().enumerate().filter(is_unit);
    let headings: Vec<Span> = headings.map(|(_, heading)| heading.span.clone()).collect();
    spans.extend(headings);
    spans.sort_by_key(|span| span.start);
    spans
}

/// Ignores bold marks, a final colon and case, so that a label may become a heading.
pub(super) fn ancestor_key(text: &str) -> String {
    normalize(&text.replace('*', "")).trim_end_matches([':', '：']).to_lowercase()
}

/// The text without its wrapping, strikes and link targets. An import is the same as its path.
pub(super) fn normalize(text: &str) -> String {
    let text = text.replace("~~", "").replace("\n>", "\n").replace(['@', '`'], "");
    let mut pieces = text.split("](");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, after)| after));
    one_line(&[first].into_iter().chain(rest).collect::<Vec<_>>().join("]"))
}
