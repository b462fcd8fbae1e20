//! Operations on the Decisions & Learnings log. Each plans changes, which a `Writer` applies.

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
