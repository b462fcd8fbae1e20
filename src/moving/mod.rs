//! Shrinks an instruction file by moving its text, word for word, to where it loads when needed.
//!
//! `lines` and `pins` say what may move, `scope` which files a text is about, `planner` where each
//! part goes, and `rewrite` makes the files.

mod homes;
mod lines;
mod pins;
mod plan;
pub mod planner;
pub mod rewrite;
mod scope;

pub use homes::Kind;
pub use plan::{Move, Plan};
