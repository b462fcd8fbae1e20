//! What a document says about the repository, and how firmly it says it. All reading of prose
//! is here. Nothing here does I/O.

mod claim;
pub mod generated;
pub mod paths;
pub mod shell;

pub use claim::{
    Claim, ClaimKind, Cue, Origin, PathClaim, SequenceClaim, Stance, TaskClaim, VersionClaim,
};
