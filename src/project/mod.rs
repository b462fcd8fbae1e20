//! One project's instruction files: which of them load, when, and at what cost.

pub mod cost;
pub mod globs;
pub mod growth;
pub mod installation;
mod instructions;
mod lanes;
mod leftovers;
mod loader;
pub mod loads;
mod open_file;
mod readings;
mod role;
mod source;
pub mod unloaded;

pub use crate::agents::is_instruction_name;
pub use instructions::{ARCHIVE_DIR, Project};
pub use loader::{IMPORT_HOPS, Loaded, Loader, Reason, Scope, is_importable};
pub use open_file::OpenFile;
pub use readings::Reading;
pub use role::Role;
pub use source::Source;
