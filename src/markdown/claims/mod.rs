//! What a document says about the repository, and how firmly it says it. All reading of prose
//! is here. Nothing here does I/O.

mod bases;
mod claim;
mod counts;
mod cues;
mod diagram;
mod examples;
mod extensions;
mod moods;
mod passage;
pub mod paths;
mod placeholders;
mod places;
mod reader;
mod sentence;
mod sequences;
mod settings;
pub mod shell;
mod stance;
pub mod statements;
mod symbols;
mod tokens;
mod tools;
mod values;
mod versions;

pub use claim::{
    Base, Binding, Claim, ClaimKind, CountClaim, Cue, Extension, Need, Origin, PathClaim,
    PlaceClaim, SequenceClaim, Setting, SettingClaim, Stance, SymbolClaim, TaskClaim, ToolClaim,
    Unit, ValueClaim, VersionClaim, WiringClaim,
};
pub use moods::Mood;
pub use reader::read;
pub use stance::Stances;
pub use values::leading_number;
