//! The log's life. Each step plans changes; `store` applies them.

pub mod accept;
pub mod account;
pub mod adopt;
pub mod archive;

pub mod compaction;
mod dating;
pub mod fold;
mod headline;
pub mod init;
mod insertion;
pub mod lint;
pub mod note;
pub mod plan;
mod subjects;
mod topics;
pub mod units;
pub mod verify;
