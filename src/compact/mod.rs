//! Shrinking an instruction file: moving its text, verifying that none was lost, undoing that, and
//! comparing two revisions.

pub mod compaction;
pub mod moves;
pub mod revision;
pub mod trace;
pub mod units;
pub mod verify;
