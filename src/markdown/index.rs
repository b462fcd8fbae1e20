//! Finds the index: the list of the files that a compaction has moved text to.

use super::Document;
use super::boilerplate::INDEX_TITLE;
use crate::base::text::Span;

impl Document {
    /// A quick test that avoids parsing the text.
    pub fn may_have_index(text: &str) -> bool {
        text.contains(INDEX_TITLE)
    }

    /// The index, with its heading.
    pub fn index(&self) -> Option<Span> {
        let headings = &self.outline.headings;
        let at = headings.iter().position(|heading| heading.title.trim() == INDEX_TITLE)?;
        Some(headings[at].span.start..self.section_end(at))
    }

    /// The paths in it, as they are written: the first code span of each line.
    pub fn indexed_paths(&self) -> Vec<&str> {
        let Some(index) = self.index() else { return Vec::new() };
        let mut spans: Vec<&Span> =
            self.outline.code.iter().filter(|it| index.contains(&it.start)).collect();
        spans.dedup_by_key(|span| self.line_number(span.start));
        spans.into_iter().map(|span| self.slice(span)).collect()
    }
}
