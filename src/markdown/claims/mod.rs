//! What a document says about the repository, and how firmly it says it. All reading of prose
//! is here. Nothing here does I/O.

mod bases;
mod claim;
mod counts;
mod cues;
mod diagram;
mod extensions;
mod moods;
mod passage;
pub mod paths;
mod placeholders;
mod reader;
mod sentence;
mod sequences;
pub mod shell;
mod stance;
pub mod statements;
mod symbols;
mod tokens;
mod versions;

pub use claim::{
    Base, Binding, Claim, ClaimKind, CountClaim, Cue, Extension, Need, Origin, PathClaim,
    SequenceClaim, Stance, SymbolClaim, TaskClaim, Unit, VersionClaim, WiringClaim,
};
pub use moods::Mood;
pub use reader::read;
pub use stance::Stances;
