//! Bounded reads, atomic writes, locks, and our own cache and state.

mod digest;
mod disk;
mod lock;
mod user_dir;
mod write;

pub use digest::digest;
pub use disk::{Disk, Kind, Text, Witnesses, parse_json, read_bounded, read_text_file};
pub use lock::Lock;
pub use user_dir::{Cache, State, expire_old_files};
pub use write::{Change, Changes, write_atomic};

pub const MIB: u64 = 1024 * 1024;
/// The client skips a larger instruction file.
pub const INSTRUCTION_LIMIT: u64 = 4 * MIB;
/// For a config, manifest or skill file.
pub const CONFIG_LIMIT: u64 = MIB;
/// For a hook's input, an archive, and other files that grow by themselves.
pub const PAYLOAD_LIMIT: u64 = 32 * MIB;
