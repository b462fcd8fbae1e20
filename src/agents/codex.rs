//! Codex.

pub mod patch;
