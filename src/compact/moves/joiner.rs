//! Joins some of a document's lines, so that blocks which were apart do not merge.

use super::lines::Lines;
use crate::base::finding::{Edit, apply_edits};
use crate::markdown::Document;

pub struct LineJoiner<'a> {
    lines: &'a Lines<'a>,
    text: String,
    /// The line after the last that was added.
    next: usize,
    /// Lines have been left out since the last one with text.
    has_skipped: bool,
    /// The first line after each omission, with its offset in `text`.
    seams: Vec<(usize, usize)>,
}

impl<'a> LineJoiner<'a> {
    pub fn of(lines: &'a Lines<'a>) -> Self {
        Self { lines, text: String::new(), next: 0, has_skipped: false, seams: Vec::new() }
    }

    /// Appends `written`, which is the text of `line` after any rewriting.
    pub fn push(&mut self, line: usize, written: &str) {
        let (is_apart, is_blank) = (line != self.next, self.lines.is_blank(line));
        let last = self.text.lines().next_back().unwrap_or("");
        let ends_in_gap = last.is_empty();
        self.has_skipped |= is_apart;
        if is_apart && is_blank && ends_in_gap {
            return;
        }
        if is_apart && !is_blank && !ends_in_gap && !self.continues(last, line) {
            self.text += self.lines.doc.newline();
        }
        if self.has_skipped && !is_blank {
            self.seams.push((line, self.text.len()));
            self.has_skipped = false;
        }
        self.text += written;
        self.next = line + 1;
    }

    /// Whether a line is one more item or row after `last`.
    fn continues(&self, last: &str, line: usize) -> bool {
        let (doc, own) = (self.lines.doc, self.lines.all[line]);
        let both_start = |marks: &[&str]| {
            [last, own].iter().all(|it| marks.iter().any(|mark| it.trim_start().starts_with(mark)))
        };
        let has_head =
            doc.outline.block_at(doc.span_of(own).start).is_some_and(|it| it.lead_in.is_some());
        let is_numbered = |line: &&str| {
            let (number, _) = line.trim_start().split_once(". ").unwrap_or_default();
            number.parse::<u32>().is_ok()
        };
        both_start(&["- ", "* "])
            || [last, own].iter().all(is_numbered)
            || has_head && both_start(&["|"])
    }

    /// The text. A block that would come under another's label or item gets a `---` above it.
    pub fn finish(self) -> String {
        let joined = Document::parse(self.text.as_str());
        let after = Lines::of(&joined);
        let depth = |lines: &Lines, line: usize| {
            lines.first_block(&(line..line + 1)).map_or(0, |at| lines.doc.parents(at).count())
        };
        let rule = "\n---\n\n".replace('\n', self.lines.doc.newline());
        let mut edits = Vec::new();
        for (line, offset) in self.seams {
            if depth(&after, joined.line_number(offset) - 1) > depth(self.lines, line) {
                let has_gap = self.text[..offset].lines().next_back().is_some_and(str::is_empty);
                let rule = if has_gap { rule.trim_start() } else { &rule };
                edits.push(Edit::insert(offset, rule));
            }
        }
        apply_edits(&self.text, edits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without(text: &str, omitted: &[usize]) -> String {
        let doc = Document::parse(text);
        let lines = Lines::of(&doc);
        let mut joiner = LineJoiner::of(&lines);
        for line in (0..lines.all.len()).filter(|line| !omitted.contains(line)) {
            joiner.push(line, lines.all[line]);
        }
        joiner.finish()
    }

    #[test]
    fn what_is_left_out_does_not_join_its_neighbours() {
        assert_eq!(without("A\n\nB\n\nC\n", &[1, 2, 3]), "A\n\nC\n");
        assert_eq!(without("Never:\n- a\n- b\n- c\n", &[2]), "Never:\n- a\n- c\n");
        assert_eq!(without("1. a\n2. b\n3. c\n", &[1]), "1. a\n3. c\n");
        assert_eq!(
            without("Never:\n- a\n\nThese are fine.\n\n- b\n", &[3, 4]),
            "Never:\n- a\n\n---\n\n- b\n"
        );
    }
}
