//! One project's instruction files: which of them load, when, and at what cost.

pub mod adoption;
pub mod bill;
mod bounds;
pub mod cost;
pub mod cutoff;
pub mod fix_cost;
pub mod globs;
pub mod growth;
pub mod installation;
mod instructions;
pub mod intent;
mod lanes;
mod leftovers;
pub mod listings;
mod loader;
pub mod loads;
pub mod memory;
mod open_file;
mod owner;
mod readings;
mod role;
mod source;
pub mod stray_skills;
pub mod unloaded;
mod visibility;
pub mod wiring;
mod writer;

pub use crate::agents::is_instruction_name;
pub use instructions::{ARCHIVE_DIR, Project};
pub use loader::{IMPORT_HOPS, Loaded, Loader, Reason, Scope, is_importable};
pub use open_file::OpenFile;
pub use owner::{Owner, is_named_as_record};
pub use role::Role;
pub use source::{Reading, Source};
pub use visibility::{Visibility, VisibilityChange};
pub use writer::Writer;
