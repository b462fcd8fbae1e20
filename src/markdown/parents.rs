//! Finds the blocks that a block depends on for its meaning: a label, a parent item, a table's head.

use super::{Block, BlockKind, Document, Heading};

/// Only this many of the innermost parents are returned.
const DEPTH_LIMIT: usize = 16;

impl Document {
    /// The first heading, if it is of the top level and the next is not.
    pub fn title(&self) -> Option<&Heading> {
        let (first, rest) = self.outline.headings.split_first()?;
        (first.level == 1 && rest.first().is_none_or(|second| second.level > 1)).then_some(first)
    }

    /// Whether a block only introduces what follows it, as "Never:" and "**Allowed**" do.
    pub fn is_label(&self, block: &Block) -> bool {
        let text = self.slice(&block.span).trim_end();
        let inner = text.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
        let is_bold = inner.is_some_and(|it| !it.contains("**") && !it.ends_with(['.', '!']));
        block.kind == BlockKind::Paragraph
            && (is_bold || text.trim_end_matches(['*', '_']).ends_with([':', '：']))
    }

    /// The parents of the block or fence at `offset`, innermost first.
    pub fn parents(&self, offset: usize) -> impl Iterator<Item = &Block> {
        let first = self.parent(offset);
        std::iter::successors(first, |block| self.parent(block.span.start)).take(DEPTH_LIMIT)
    }

    fn parent(&self, offset: usize) -> Option<&Block> {
        let outline = &self.outline;
        if let Some(lead_in) = outline.lead_in_at(offset) {
            let governs = match lead_in.kind {
                // People often leave out the indent below an item.
                BlockKind::Item => true,
                BlockKind::Row => {
                    outline.block_at(offset).is_some_and(|it| it.kind == BlockKind::Row)
                }
                _ => self.is_label(lead_in),
            };
            return governs.then_some(lead_in);
        }
        let index = outline.block_index_at(offset)?;
        let (own, above) = (&outline.blocks[index], &outline.blocks[index.checked_sub(1)?]);
        let is_next = self.text()[above.span.end..own.span.start].trim().is_empty();
        (own.kind == BlockKind::Paragraph && is_next && self.is_label(above) && !self.is_label(own))
            .then_some(above)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_an_item_and_a_head_are_parents_and_plain_text_is_not() {
        let parents = |text: &str| -> Vec<String> {
            let doc = Document::parse(text);
            doc.parents(text.find('X').unwrap())
                .map(|it| doc.slice(&it.span).trim().to_owned())
                .collect()
        };
        assert_eq!(parents("Never:\n\n- a\n  - X\n"), ["a", "Never:"]);
        assert_eq!(parents("**Allowed**\n\nX\n"), ["**Allowed**"]);
        assert_eq!(parents("Run:\n\n```\nX\n```\n"), ["Run:"]);
        assert_eq!(parents("| A |\n|-|\n| X |\n"), ["| A |"]);
        assert_eq!(parents("| A |\n|-|\n| b |\n\n- X\n"), [""; 0]);
        assert_eq!(parents("It is so.\n\n- X\n"), [""; 0]);
    }
}
