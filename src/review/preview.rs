//! Previews a file with some replacements made. Nothing here does I/O.

use super::rewording::{self, TREE_LINES};
use crate::base::finding::{Edit, apply_edits};
use crate::base::store::fingerprint;
use crate::base::text::Span;
use crate::markdown::claims::statements::{self, wording};
use crate::markdown::{BlockKind, Document};

/// Lines of a fence that are searched for the one that a line is indented under.
const TREE_LIMIT: usize = 500;

pub struct EditedDocument<'a> {
    old: &'a Document,
    new: Document,
    /// In the order of the text.
    replacements: &'a [(Span, &'a str)],
    /// Each with where it starts in the new text.
    edits: Vec<(Edit, usize)>,
}

/// The structure around a statement, which is part of its meaning.
#[derive(PartialEq)]
struct Nesting {
    block: Option<BlockKind>,
    is_fenced: bool,
    /// The starts of its heading, and of the item or the tree's line that it is under.
    above: [Option<usize>; 2],
}

impl<'a> EditedDocument<'a> {
    pub fn of(old: &'a Document, replacements: &'a [(Span, &'a str)]) -> Self {
        let edits = rewording::edits(old, replacements);
        let new = Document::parse(apply_edits(old.text(), edits.clone()));
        let (mut added, mut removed) = (0, 0);
        let placed = |edit: Edit| {
            let start = edit.span.start + added - removed;
            (added, removed) = (added + edit.text.len(), removed + edit.span.len());
            (edit, start)
        };
        Self { old, new, replacements, edits: edits.into_iter().map(placed).collect() }
    }

    /// For each replacement, the fingerprints of the statements that it makes.
    pub fn results(&self) -> Vec<Vec<String>> {
        let found = statements::find(&self.new);
        let result = |(span, replacement): &(Span, &str)| {
            let (start, end) = (self.moved(span.start), self.moved(span.end));
            let from = found.partition_point(|it| it.span.end <= start);
            let own = found[from..]
                .iter()
                .take_while(|it| it.span.start < end && !replacement.is_empty());
            own.map(|it| fingerprint(&wording(self.new.slice(&it.span)))).collect()
        };
        self.replacements.iter().map(result).collect()
    }

    /// The index of the first replacement that would put some statement under another heading or
    /// item, or into another kind of block.
    pub fn first_structure_change(&self) -> Option<usize> {
        let starts = statements::find(self.old).into_iter().map(|it| it.span.start);
        for start in starts.filter(|start| !self.is_removed(*start)) {
            let was = nesting(self.old, start);
            let expected =
                Nesting { above: was.above.map(|it| it.map(|at| self.moved(at))), ..was };
            if nesting(&self.new, self.moved(start)) == expected {
                continue;
            }
            let before =
                |offset| self.replacements.partition_point(|(span, _)| span.start < offset);
            return Some(match was.above.into_iter().flatten().rfind(|at| self.is_removed(*at)) {
                Some(parent) => before(parent),
                None => before(start + 1).saturating_sub(1),
            });
        }
        None
    }

    fn last_edit(&self, offset: usize) -> Option<&(Edit, usize)> {
        self.edits[..self.edits.partition_point(|(edit, _)| edit.span.start <= offset)].last()
    }

    fn is_removed(&self, offset: usize) -> bool {
        self.last_edit(offset)
            .is_some_and(|(edit, _)| edit.text.is_empty() && offset < edit.span.end)
    }

    /// An offset within an edit goes to that edit's start.
    fn moved(&self, offset: usize) -> usize {
        match self.last_edit(offset) {
            None => offset,
            Some((edit, start)) if offset < edit.span.end => *start,
            Some((edit, start)) => start + edit.text.len() + offset - edit.span.end,
        }
    }
}

fn nesting(doc: &Document, offset: usize) -> Nesting {
    let outline = &doc.outline;
    let fence = outline.fence_at(offset);
    let parent = match fence {
        Some(fence) => indented_under(doc, fence.body.start, offset),
        None => outline
            .lead_in_at(offset)
            .filter(|it| it.kind == BlockKind::Item)
            .map(|it| it.span.start),
    };
    Nesting {
        block: outline.block_at(offset).map(|block| block.kind),
        is_fenced: fence.is_some(),
        above: [outline.headings_over(offset).next().map(|it| it.span.start), parent],
    }
}

/// The start of the nearest earlier line, from `first` on, that is indented less.
fn indented_under(doc: &Document, first: usize, offset: usize) -> Option<usize> {
    let indent = |line: &str| line.chars().take_while(|c| TREE_LINES.contains(c)).count();
    let own = doc.full_line(offset);
    let depth = Some(indent(doc.slice(&own))).filter(|depth| *depth > 0)?;
    let mut earlier = doc.text().get(first..own.start)?.lines().rev().take(TREE_LIMIT);
    let parent =
        earlier.find(|line| indent(line) < depth && line.contains(char::is_alphanumeric))?;
    Some(doc.span_of(parent).start)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it disturbs anything to replace each statement that has `false` in it.
    fn disturbs(text: &str, replacement: &str) -> bool {
        let doc = Document::parse(text);
        let spans = statements::find(&doc).into_iter().map(|it| it.span);
        let own = spans.filter(|span| doc.slice(span).contains("false"));
        let replacements: Vec<(Span, &str)> = own.map(|span| (span, replacement)).collect();
        EditedDocument::of(&doc, &replacements).first_structure_change().is_some()
    }

    #[test]
    fn a_removal_may_not_leave_lines_under_something_else() {
        for text in [
            "- One is true.\n- Two is false.\n  - So is this.\n",
            "## A\n\nDo it.\n\n## false\n\nNever edit this.\n",
            "```\n├── a.ts\n├── false/\n│   └── b.ts\n```\n",
        ] {
            assert!(disturbs(text, "") && !disturbs(text, "It is true."), "{text}");
        }
        for text in [
            "- One is true.\n- Two is false.\n  - So is false.\n- Three.\n",
            "- One is false. Two is true.\n  - So is this.\n",
            "It is false.\n\n- One\n- Two\n",
            "```\nsrc/\n├── false/\n│   └── false.ts\n└── b.ts\n```\n",
        ] {
            assert!(!disturbs(text, ""), "{text}");
        }
    }

    #[test]
    fn a_replacement_may_not_swallow_what_follows() {
        for replacement in ["True.\n```", "True.\n<!--", "True.\n# Title"] {
            assert!(disturbs("It is false.\n\nThis stays so.\n", replacement), "{replacement}");
        }
    }
}
