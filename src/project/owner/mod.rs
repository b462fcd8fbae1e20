//! Whose text it is, which decides whether it is checked and whether it may be edited.

mod blocks;
mod generated;
mod installed;
mod records;

pub use blocks::find as marked_blocks;
pub(super) use installed::{BrokenLockfile, Installs};
pub use records::is_named_as_record;

use super::Role;
use crate::base::text::{Span, covers};
use crate::markdown::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Maintainer,
    /// A program writes the whole file.
    Generator,
    /// A program writes the text between two markers.
    MarkedBlock,
    /// A skill, a command or a subagent that was installed from another repository.
    Upstream,
    /// A dated report or plan, which nobody keeps up to date.
    Record,
}

impl Owner {
    /// Whether the text is meant to be true of this project today.
    pub fn describes_the_project(self) -> bool {
        !matches!(self, Self::Upstream | Self::Record)
    }

    /// How to change the text, where an edit to it would be overwritten.
    pub fn remedy(self) -> Option<&'static str> {
        match self {
            Self::Generator => {
                Some("this file is generated, so change its source and regenerate it")
            }
            Self::MarkedBlock => Some("a tool writes this block, so regenerate it with that tool"),
            Self::Upstream => Some("this was installed from elsewhere, so update or remove it"),
            Self::Maintainer | Self::Record => None,
        }
    }
}

/// The owners of one file's text.
#[derive(Debug)]
pub(super) struct Owners {
    file: Owner,
    /// In order, and without overlaps.
    blocks: Vec<Span>,
}

impl Owners {
    pub fn of(name: &str, role: &Role, doc: &Document) -> Self {
        let file = if role.is_installed {
            Owner::Upstream
        } else if records::is_dated(name, role, doc) {
            Owner::Record
        } else if generated::is_generated(doc) {
            Owner::Generator
        } else {
            Owner::Maintainer
        };
        let blocks = if file.describes_the_project() { blocks::find(doc) } else { Vec::new() };
        Self { file, blocks }
    }

    pub fn at(&self, offset: usize) -> Owner {
        if covers(&self.blocks, offset) { Owner::MarkedBlock } else { self.file }
    }
}
