//! What a session has been told, the audit's cache, and whose work broke a line.

mod audit;
pub mod authored;
mod blame;
pub mod briefing;
pub mod capture;
mod current;
pub mod drift;
mod headline;
mod lane_notes;
pub mod lint;
pub mod loads;
mod notice;
mod peers;
mod transcript;

pub use current::Session;
