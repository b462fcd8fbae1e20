//! What manifests define: runnable tasks and pinned versions. Parsed, never executed.

mod just;
mod make;
mod pins;
mod tasks;

pub use pins::{Pin, PinKind, is_manifest, pins};
pub use tasks::{Tasks, cargo_alias, manifest_names, tasks};
