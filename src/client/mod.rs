//! What Claude Code loads, and how its tools change a file.

pub mod cost;
pub mod growth;
pub mod installation;
mod lanes;
mod leftovers;
pub mod listing;
mod loader;
pub mod loads;
pub mod mcp;
pub mod patch;
pub mod plugins;
mod project;
pub mod replay;
pub mod rules;
pub mod settings;
pub mod skills;
mod source;
pub mod unloaded;
mod workflows;

pub use loader::{IMPORT_HOPS, Loaded, Loader, Reason, Scope, is_importable, is_instruction_name};
pub use project::{ARCHIVE_DIR, Project};
pub use source::Source;
