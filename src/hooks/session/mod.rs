//! The work of the hooks, and the state that they keep for each session.

mod audit;
mod authored;
mod blame;
pub mod briefing;
mod call;
pub mod capture;
mod changes;
mod commands;
mod current;
pub(super) mod deferred;
mod drift;
pub mod events;
mod findings;
mod followed;
mod headline;
mod index;
mod lane_notes;
pub mod lint;
mod notice;
mod peers;
pub mod reviewer;
mod touched;
mod transcript;

pub use call::Call;
pub use current::Session;
