//! The coding agents: what each reads, and how its tools edit a file.

pub mod claude;
pub mod codex;
