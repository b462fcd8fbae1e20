//! Divides a document into lines and nested sections. Lines are counted from 0 here.

use std::ops::Range;

use crate::base::text::Span;
use crate::markdown::Document;

/// A heading with its own text and its subsections. The text above the first heading is section 0.
#[derive(Default)]
pub struct LineSection {
    /// Its index in the outline.
    pub heading: Option<usize>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub head: Range<usize>,
    pub body: Range<usize>,
    /// The line after its last subsection.
    pub end: usize,
}

pub struct Lines<'a> {
    pub doc: &'a Document,
    /// With their line endings.
    pub all: Vec<&'a str>,
    pub sections: Vec<LineSection>,
}

impl<'a> Lines<'a> {
    pub fn of(doc: &'a Document) -> Self {
        let all: Vec<&str> =
            doc.text().trim_start_matches('\u{feff}').split_inclusive('\n').collect();
        let count = all.len();
        let top = LineSection { body: 0..count, end: count, ..LineSection::default() };
        let mut lines = Self { doc, all, sections: vec![top] };
        let mut open = vec![(0, 0)];
        for (index, heading) in doc.outline.headings.iter().enumerate() {
            // A heading that does not start its line is inside a list or a quotation.
            if doc.full_line(heading.span.start).start != heading.span.start {
                continue;
            }
            let (head, number) = (lines.covering(&heading.span), lines.sections.len());
            lines.sections[number - 1].body.end = head.start;
            while let Some((closed, _)) = open.pop_if(|(_, level)| *level >= heading.level) {
                lines.sections[closed].end = head.start;
            }
            let parent = open.last().map_or(0, |(section, _)| *section);
            lines.sections[parent].children.push(number);
            lines.sections.push(LineSection {
                heading: Some(index),
                parent: Some(parent),
                children: Vec::new(),
                body: head.end..count,
                head,
                end: count,
            });
            open.push((number, heading.level));
        }
        lines
    }

    pub fn covering(&self, span: &Span) -> Range<usize> {
        let last = span.end.saturating_sub(1).max(span.start);
        self.doc.line_number(span.start) - 1..self.doc.line_number(last).min(self.all.len())
    }

    pub fn span(&self, lines: &Range<usize>) -> Span {
        let start = |line: usize| {
            self.all.get(line).map_or(self.doc.text().len(), |it| self.doc.span_of(it).start)
        };
        start(lines.start)..start(lines.end)
    }

    pub fn size(&self, lines: &Range<usize>) -> usize {
        self.span(lines).len()
    }

    pub fn is_blank(&self, line: usize) -> bool {
        self.all[line].trim().is_empty()
    }

    /// The section whose heading or own text contains the line.
    pub fn section_at(&self, line: usize) -> usize {
        self.sections.partition_point(|section| section.head.start <= line) - 1
    }

    /// A section and its ancestors, innermost first.
    pub fn chain(&self, section: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(section), |at| self.sections[*at].parent)
    }

    /// The section above this one, unless that is the whole document.
    pub fn named_parent(&self, section: usize) -> Option<usize> {
        self.sections[section].parent.filter(|it| !self.is_title(*it))
    }

    pub fn title(&self, section: usize) -> &'a str {
        self.sections[section].heading.map_or("", |index| &self.doc.outline.headings[index].title)
    }

    /// Its title without a leading number or emoji, and without a remark in brackets.
    pub fn subject(&self, section: usize) -> &'a str {
        let title = self.title(section);
        let bare = title.trim_start_matches(|c: char| !c.is_alphabetic());
        let first = bare.split(['(', '（']).next().unwrap_or(bare).trim();
        if first.is_empty() { title } else { first }
    }

    /// Whether the section is the whole document, whose title says nothing about its parts.
    pub fn is_title(&self, section: usize) -> bool {
        self.sections[section].heading.is_none_or(|index| index == 0 && self.doc.title().is_some())
    }

    /// Whether a line is neither blank nor a heading.
    pub fn is_text(&self, line: usize) -> bool {
        !self.is_blank(line) && !self.sections[self.section_at(line)].head.contains(&line)
    }

    /// Where each block and fence starts.
    pub fn block_starts(&self) -> impl Iterator<Item = usize> {
        let outline = &self.doc.outline;
        let blocks = outline.blocks.iter().map(|block| block.span.start);
        blocks.chain(outline.fences.iter().map(|fence| fence.span.start))
    }

    /// Where the first block or fence in some lines starts.
    pub fn first_block(&self, lines: &Range<usize>) -> Option<usize> {
        let (outline, span) = (&self.doc.outline, self.span(lines));
        let block =
            outline.blocks.get(outline.blocks.partition_point(|it| it.span.start < span.start));
        let fence =
            outline.fences.get(outline.fences.partition_point(|it| it.span.start < span.start));
        let starts = [block.map(|it| it.span.start), fence.map(|it| it.span.start)];
        starts.into_iter().flatten().min().filter(|start| *start < span.end)
    }

    /// The lines of the block that contains `line`, or else that line alone.
    pub fn block_around(&self, line: usize) -> Range<usize> {
        let start = self.doc.span_of(self.all[line]).start;
        self.doc.outline.block_at(start).map_or(line..line + 1, |block| self.covering(&block.span))
    }
}
