//! The log's life. Each step plans changes; `store` applies them.

pub mod accept;
pub mod adopt;
pub mod archive;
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
