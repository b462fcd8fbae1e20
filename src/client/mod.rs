//! What Claude Code loads, and how its tools change a file.

mod lanes;
mod leftovers;
mod loader;
mod project;
pub mod replay;
pub mod rules;
pub mod settings;
mod source;

pub use loader::{IMPORT_HOPS, Loaded, Loader, Reason, Scope, is_importable, is_instruction_name};
pub use project::{ARCHIVE_DIR, Project};
pub use source::Source;
