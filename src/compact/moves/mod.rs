//! Shrinks an instruction file by moving its text, word for word, to where it loads when needed.
//!
//! `blocks` and `contents` describe a file. A plan comes from a model or a person, through `script`,
//! or from `planner`. `destination` validates it, `split` builds each file's text, and `rewrite`
//! plans the changes.

pub mod blocks;
pub mod contents;
pub mod destination;
mod imports;
mod joiner;
pub mod launch;
mod lines;
pub mod mentions;
mod pins;
mod plan;
pub mod planner;
pub mod rewrite;
mod scope;
pub mod script;
mod split;

pub use destination::TargetKind;
pub use lines::Lines;
pub use plan::{Move, MovePlan};
