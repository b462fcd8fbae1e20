//! A plan of moves, which can be saved as JSON, edited and applied.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::base::store::fingerprint;
use crate::base::text::quote;
use crate::project::OpenFile;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct MovePlan {
    pub version: u32,
    pub file: String,
    /// Of the text that the line numbers refer to.
    pub checksum: String,
    pub moves: Vec<Move>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Move {
    /// From the root. Its name says whether it is a rule, a skill, a package's file or a doc.
    pub to: String,
    /// First and last, from 1. The headings over them are taken along.
    pub lines: Vec<[usize; 2]>,
    /// What it holds: its line in the index, and a skill's description.
    pub about: String,
    /// A rule's globs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    pub reason: String,
    pub tokens: usize,
}

impl MovePlan {
    pub fn new(file: &OpenFile, moves: Vec<Move>) -> Self {
        Self {
            version: VERSION,
            file: file.name.clone(),
            checksum: fingerprint(file.doc.text()),
            moves,
        }
    }

    pub fn ensure_made_for(&self, file: &OpenFile) -> Result<()> {
        ensure!(self.version == VERSION, "this plan is from another version; make a new one");
        ensure!(
            self.checksum == fingerprint(file.doc.text()),
            "{} has changed since this plan was made, so nothing was moved; make a new plan",
            quote(&file.name)
        );
        Ok(())
    }
}
