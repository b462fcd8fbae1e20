//! Bounded reads, atomic writes, locks, and our own cache and state.

mod change;
mod digest;
mod disk;
mod lock;
mod memo;
mod user_dir;
mod write;

pub use change::{Changes, FileChange};
pub use digest::{digest, fingerprint, hash};
pub use disk::{
    Dependencies, Disk, Kind, Text, decode, last_modified, modified, parse_json, read_bounded,
    read_text_file, settled_stamp,
};
pub use lock::Lock;
pub use memo::Memo;
pub use user_dir::{Cache, State, expire_old_files};
pub use write::{clear_temporary_files, write_atomic, write_with_mode_of};

pub const MIB: u64 = 1024 * 1024;
/// The client skips a larger instruction file.
pub const INSTRUCTION_LIMIT: u64 = 4 * MIB;
/// For a config, manifest or skill file.
pub const CONFIG_LIMIT: u64 = MIB;
/// For a hook's input, an archive, and other files that grow by themselves.
pub const PAYLOAD_LIMIT: u64 = 32 * MIB;
