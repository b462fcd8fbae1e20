//! Parses a Markdown file without losing anything: every part is a byte span of the source.
//! Nothing here does I/O.

pub mod boilerplate;
pub mod claims;
mod entry;
mod fields;
pub mod frontmatter;
mod hand_kept;
pub mod imports;
mod index;
pub mod inline;
pub mod invisible;
pub mod json;
mod log;
pub mod markers;
mod outline;
mod parents;
mod passwords;
mod relations;
pub mod repeats;
pub mod secrets;
mod suppress;
pub mod trailer;
pub mod yaml;

use once_cell::sync::OnceCell;

pub use entry::{BODY_LIMIT, Entry, Reference, Teaser};
pub use fields::normalize_tag;
pub use hand_kept::{HandKeptItem, HandKeptList};
pub use log::{Log, LogPart, tags_by_use};
pub use outline::{Block, BlockKind, Fence, Heading, Link, Outline, anchor_key, link_path};
pub use suppress::Suppressions;

use crate::base::finding::Edit;
use crate::base::text::{Span, covers, span_of};

#[derive(Debug)]
pub struct Document {
    text: String,
    line_starts: Vec<usize>,
    pub outline: Outline,
    /// The number of characters before each multiple of `STRIDE` bytes.
    char_counts: OnceCell<Vec<usize>>,
    log: OnceCell<Option<Log>>,
    suppressions: OnceCell<Suppressions>,
}

/// A heading and the text up to the next one.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    pub title: &'a str,
    pub span: Span,
}

impl Document {
    pub fn parse(text: impl Into<String>) -> Self {
        let text = text.into();
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self {
            line_starts: [first].into_iter().chain(later).collect(),
            outline: Outline::read(&text, first),
            text,
            char_counts: OnceCell::new(),
            log: OnceCell::new(),
            suppressions: OnceCell::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    /// Where a slice of this document's text lies.
    pub fn span_of(&self, part: &str) -> Span {
        span_of(&self.text, part)
    }

    pub fn log(&self) -> Option<&Log> {
        self.log.get_or_init(|| Log::find(self)).as_ref()
    }

    pub fn entries(&self) -> &[Entry] {
        self.log().map_or(&[], |log| &log.entries)
    }

    pub fn suppressions(&self) -> &Suppressions {
        self.suppressions.get_or_init(|| Suppressions::read(self))
    }

    /// The line ending to write: that of the first line.
    pub fn newline(&self) -> &'static str {
        let is_crlf =
            self.line_starts.get(1).is_some_and(|&end| self.text[..end].ends_with("\r\n"));
        if is_crlf { "\r\n" } else { "\n" }
    }

    /// Size in bytes, the same on every platform's checkout.
    pub fn size(&self) -> usize {
        self.size_of(&(self.line_starts[0]..self.text.len()))
    }

    pub fn size_of(&self, span: &Span) -> usize {
        span.len() - self.slice(span).matches("\r\n").count()
    }

    pub fn line_count(&self) -> usize {
        self.text.lines().count()
    }

    /// The number, from 1, of the line that holds `offset`.
    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset).max(1)
    }

    pub fn is_in_image(&self, offset: usize) -> bool {
        let mut around = self.outline.links.iter().filter(|link| link.span.contains(&offset));
        around.any(|link| self.slice(&link.span).starts_with('!'))
    }

    /// Edits to the relative paths of the links in `span`, with offsets from the span's start.
    /// `new_path` is given a link's path and its whole target, and returns `None` to leave it.
    pub fn link_edits(
        &self,
        span: &Span,
        new_path: impl Fn(&str, &str) -> Option<String>,
    ) -> Vec<Edit> {
        let edit = |link: &Link| {
            let target = self.slice(&link.target);
            let (path, start) = (link_path(target)?, link.target.start - span.start);
            Some(Edit::replace(start..start + path.len(), new_path(path, target)?))
        };
        let links = &self.outline.links;
        let links = &links[links.partition_point(|link| link.target.start < span.start)..];
        links.iter().take_while(|link| link.target.end <= span.end).filter_map(edit).collect()
    }

    /// Each `[label]: target` line, with its `[label]` in lower case.
    pub fn link_definitions(&self) -> impl Iterator<Item = (String, &Span)> {
        self.outline.links.iter().filter_map(|link| {
            let (label, _) = self.slice(&link.span).split_once("]:")?;
            (!label.contains("](")).then(|| (format!("{label}]").to_lowercase(), &link.span))
        })
    }

    /// The line that holds `offset`, with its line ending.
    pub fn full_line(&self, offset: usize) -> Span {
        let number = self.line_number(offset);
        self.line_starts[number - 1]
            ..self.line_starts.get(number).copied().unwrap_or(self.text.len())
    }

    /// The line that holds `offset`, without its line ending.
    pub fn line(&self, offset: usize) -> &str {
        self.text[self.full_line(offset)].trim_end_matches(['\r', '\n'])
    }

    /// The part of its line that lies within `reach` bytes of a span. A line may be megabytes long.
    pub fn near(&self, span: &Span, reach: usize) -> &str {
        let line = self.span_of(self.line(span.start));
        let start = self.text.ceil_char_boundary(span.start.saturating_sub(reach)).max(line.start);
        let end = self.text.floor_char_boundary(span.end + reach).min(line.end);
        &self.text[start.min(end)..end]
    }

    /// In characters, from 1.
    pub fn column(&self, offset: usize) -> usize {
        const STRIDE: usize = 1024;
        let bytes = self.text.as_bytes();
        // Every byte but a continuation starts a character.
        let chars = |bytes: &[u8]| bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count();
        let counts = self.char_counts.get_or_init(|| {
            let mut counts = vec![0];
            for chunk in bytes.chunks(STRIDE) {
                counts.push(counts[counts.len() - 1] + chars(chunk));
            }
            counts
        });
        let before = |at: usize| counts[at / STRIDE] + chars(&bytes[at - at % STRIDE..at]);
        before(offset).saturating_sub(before(self.full_line(offset).start)) + 1
    }

    pub fn lines(&self) -> std::str::Lines<'_> {
        self.text[self.line_starts[0]..].lines()
    }

    /// Whether `offset` is in a code block or a block comment.
    pub fn is_opaque(&self, offset: usize) -> bool {
        covers(&self.outline.opaque, offset)
    }

    /// Where the heading after the `index`th starts, or else the end of the text.
    pub fn next_heading_start(&self, index: usize) -> usize {
        self.outline.headings.get(index + 1).map_or(self.text.len(), |next| next.span.start)
    }

    /// Where the section under the `index`th heading ends, subsections included.
    pub fn section_end(&self, index: usize) -> usize {
        let headings = &self.outline.headings;
        let next = headings[index + 1..].iter().find(|next| next.level <= headings[index].level);
        next.map_or(self.text.len(), |next| next.span.start)
    }

    /// The text cut at every heading of `deepest` level or above.
    pub fn sections(&self, deepest: u8) -> Vec<Section<'_>> {
        let mut sections =
            vec![Section { title: "(top)", span: self.line_starts[0]..self.text.len() }];
        for heading in self.outline.headings.iter().filter(|heading| heading.level <= deepest) {
            if let Some(open) = sections.last_mut() {
                open.span.end = heading.span.start;
            }
            sections
                .push(Section { title: &heading.title, span: heading.span.start..self.text.len() });
        }
        sections.retain(|section| !section.span.is_empty());
        sections
    }

    /// The part of `span` that the model is sent: no frontmatter, no top-level comments.
    pub fn visible(&self, span: &Span) -> String {
        let hidden = &self.outline.hidden;
        let (mut kept, mut from) = (String::new(), span.start);
        let first = hidden.partition_point(|cut| cut.end <= span.start);
        for cut in hidden[first..].iter().take_while(|cut| cut.start < span.end) {
            kept.push_str(&self.text[from..cut.start.max(from)]);
            from = cut.end.min(span.end);
        }
        kept + &self.text[from..span.end]
    }

    pub fn visible_text(&self) -> String {
        self.visible(&(self.line_starts[0]..self.text.len()))
    }

    /// The first marker of each unresolved merge conflict. Markers in code blocks are ignored.
    pub fn conflicts(&self) -> Vec<Span> {
        let is_marker = |line: &str, mark| {
            line.strip_prefix(mark)
                .is_some_and(|rest: &str| rest.is_empty() || rest.starts_with(' '))
        };
        let (mut found, mut open) = (Vec::new(), None);
        for line in self.lines() {
            let span = self.span_of(line);
            if is_marker(line, "<<<<<<<") {
                found.extend((!self.is_opaque(span.start)).then(|| span.clone()));
                open = Some(span);
            } else if is_marker(line, ">>>>>>>")
                && open.take().is_none()
                && !self.is_opaque(span.start)
            {
                found.push(span);
            }
        }
        found
    }
}
