//! The log's life. Each step plans changes; `store` applies them.

pub mod account;
pub mod archive;

pub mod compaction;
pub mod fold;
pub mod init;
pub mod lint;
pub mod note;
pub mod plan;
mod subjects;
mod topics;
pub mod verify;
