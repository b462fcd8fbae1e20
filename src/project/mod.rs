//! One project's instruction files: which of them load, when, and at what cost.

mod bounds;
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
mod visibility;
pub mod wiring;
mod writer;

pub use crate::agents::is_instruction_name;
pub use instructions::{ARCHIVE_DIR, Project};
pub use loader::{IMPORT_HOPS, Loaded, Loader, Reason, Scope, is_importable};
pub use open_file::OpenFile;
pub use readings::Reading;
pub use role::Role;
pub use source::Source;
pub use visibility::{Visibility, VisibilityChange};
pub use writer::Writer;
