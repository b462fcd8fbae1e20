//! What a section is for, as far as its title and its first words tell.

use super::cues::Role;
use super::stance::Stances;
use super::tokens::Piece;
use crate::document::Block;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Prohibitions,
    /// How to build and test.
    Commands,
    /// The steps of an occasional task.
    Procedure,
    /// What holds everywhere, such as principles.
    General,
    Other,
}

impl Stances<'_> {
    /// Of the section under the `index`th heading, by that heading alone.
    pub fn purpose(&self, index: usize) -> Purpose {
        let title = self.read(&self.doc.outline.headings[index].span);
        let has = |role| title.has(&title.all(), role);
        if has(Role::NegativeHeading) || has(Role::RulesHeading) {
            Purpose::Prohibitions
        } else if has(Role::ProcedureHeading) {
            Purpose::Procedure
        } else if has(Role::CommandsHeading) {
            Purpose::Commands
        } else if has(Role::GeneralHeading) {
            Purpose::General
        } else {
            Purpose::Other
        }
    }

    /// Whether it opens with "Never" or "Do not", perhaps after a label.
    pub fn forbids(&self, block: &Block) -> bool {
        const LABEL_TOKENS: usize = 3;
        let Some(passage) = self.passage_at(block.span.start) else { return false };
        let colon = (0..LABEL_TOKENS).find(|at| passage.is(*at, &Piece::Colon));
        let starts = [Some(0), colon.map(|at| at + 1)].into_iter().flatten();
        let mut firsts = starts.filter_map(|from| passage.first_word(from..passage.tokens.len()));
        firsts.any(|at| passage.starts(at, Role::Prohibition))
    }
}
