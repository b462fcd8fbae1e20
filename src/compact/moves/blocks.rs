//! Finds the blocks of a file that a move can name. Each is numbered by its first line.

use std::ops::Range;

use super::lines::Lines;
use crate::markdown::BlockKind;

pub struct NumberedBlock {
    /// From 0.
    pub lines: Range<usize>,
    /// How many blocks it is inside.
    pub depth: usize,
    /// The line at which its own text ends and its subsections start.
    pub own_end: usize,
}

pub struct Blocks {
    /// The sections, the labelled blocks and the imports, in order.
    pub listed: Vec<NumberedBlock>,
    /// Each unindented paragraph, item, table and fence, with everything indented below it.
    elements: Vec<Range<usize>>,
}

impl Blocks {
    pub fn of(lines: &Lines, has_import: impl Fn(&Range<usize>) -> bool) -> Self {
        let elements = elements(lines);
        let mut listed = Vec::new();
        for (number, section) in lines.sections.iter().enumerate() {
            let depth = lines.chain(number).count() - 1;
            if section.heading.is_some() {
                let (lines, own_end) = (section.head.start..section.end, section.body.end);
                listed.push(NumberedBlock { lines, depth: depth - 1, own_end });
            }
            let from = |line| elements.partition_point(|it: &Range<usize>| it.start < line);
            let own = &elements[from(section.body.start)..from(section.body.end)];
            let mut open: Vec<usize> = Vec::new();
            for (index, element) in own.iter().enumerate() {
                open.retain(|end| *end > element.start);
                // Text above the first heading is in no section, so each part of it is listed.
                let is_listed = has_import(element) || section.heading.is_none() && open.is_empty();
                let end = labelled_end(lines, &own[index..]).or(is_listed.then_some(element.end));
                if let Some(end) = end {
                    let depth = depth + open.len();
                    listed.push(NumberedBlock { lines: element.start..end, depth, own_end: end });
                    open.push(end);
                }
            }
        }
        Self { listed, elements }
    }

    /// The block that starts on a line. Every element counts, even one that is not listed.
    pub fn at(&self, line: usize) -> Option<Range<usize>> {
        match self.listed.binary_search_by_key(&line, |block| block.lines.start) {
            Ok(index) => Some(self.listed[index].lines.clone()),
            Err(_) => self.around(line).filter(|element| element.start == line),
        }
    }

    /// The element that contains a line.
    pub fn around(&self, line: usize) -> Option<Range<usize>> {
        let before = &self.elements[..self.elements.partition_point(|it| it.start <= line)];
        before.last().filter(|element| element.contains(&line)).cloned()
    }
}

fn elements(lines: &Lines) -> Vec<Range<usize>> {
    let (doc, outline) = (lines.doc, &lines.doc.outline);
    let is_first_row =
        |lead_in: Option<usize>| lead_in.is_none_or(|it| outline.blocks[it].kind != BlockKind::Row);
    let blocks =
        outline.blocks.iter().filter(|it| it.kind != BlockKind::Row || is_first_row(it.lead_in));
    let spans = (blocks.map(|it| &it.span))
        .chain(outline.fences.iter().map(|it| &it.span))
        .chain(&outline.html);
    let mut starts: Vec<usize> = spans.map(|span| doc.line_number(span.start) - 1).collect();
    let is_in_quote =
        |line: usize| line > 0 && [line - 1, line].iter().all(|it| lines.all[*it].starts_with('>'));
    let is_heading = |line: usize| lines.sections[lines.section_at(line)].head.contains(&line);
    starts.retain(|line| {
        !lines.all[*line].starts_with([' ', '\t']) && !is_in_quote(*line) && !is_heading(*line)
    });
    starts.sort_unstable();
    starts.dedup();
    let element = |(index, start): (usize, &usize)| {
        let end = lines.sections[lines.section_at(*start)].body.end;
        *start..starts.get(index + 1).map_or(end, |next| end.min(*next))
    };
    starts.iter().enumerate().map(element).collect()
}

/// If the first of `elements` is a label, the line at which its block ends. A bold label reaches to
/// the next bold one, as a heading would. Any other covers the elements that it introduces.
fn labelled_end(lines: &Lines, elements: &[Range<usize>]) -> Option<usize> {
    let doc = lines.doc;
    let is_bold = |element: &Range<usize>| lines.all[element.start].starts_with("**");
    let (first, rest) = elements.split_first()?;
    let block = doc.outline.block_at(lines.span(first).start)?;
    let own = if is_bold(first) {
        rest.iter().take_while(|element| !is_bold(element)).last()
    } else if doc.is_label(block) {
        let is_introduced = |element: &&Range<usize>| {
            lines
                .first_block(element)
                .is_some_and(|at| doc.parents(at).any(|it| it.span == block.span))
        };
        rest.iter().take_while(is_introduced).last()
    } else {
        return None;
    };
    Some(own.unwrap_or(first).end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::Document;

    #[test]
    fn sections_labels_and_imports_are_listed_and_any_element_can_be_named() {
        let doc = Document::parse(
            "# T\n## A\nText.\n\n**Bold:** one\n\nRun:\n- a\n  - b\n- c\n\nMore.\n\n**Next**\n\n@x.md\n### B\n| h |\n|-|\n| r |\n",
        );
        let blocks = Blocks::of(&Lines::of(&doc), |lines| lines.contains(&15));
        let listed: Vec<_> = blocks.listed.iter().map(|it| (it.lines.clone(), it.depth)).collect();
        assert_eq!(
            listed,
            [(0..20, 0), (1..20, 1), (4..13, 2), (6..11, 3), (13..16, 2), (15..16, 3), (16..20, 2)]
        );
        assert_eq!(
            [7, 8, 17, 19].map(|line| blocks.at(line)),
            [Some(7..9), None, Some(17..20), None]
        );
    }
}
