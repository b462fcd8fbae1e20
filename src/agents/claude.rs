//! Claude Code.

pub mod listing;
pub mod mcp;
pub mod plugins;
pub mod replay;
pub mod rules;
pub mod settings;
pub mod skills;
mod workflows;
