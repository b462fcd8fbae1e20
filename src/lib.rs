//! The library behind `evolve-md` and its four hooks.
//!
//! It is internal: any item may change in any release. The stable interface is
//! the command line, its JSON output and the files it stores.
//!
//! Data flows one way: read → facts → findings → edits → write. Each group of
//! modules below uses only itself and the groups above it, without cycles;
//! `tests/it/layers.rs` reads the groups from this file.

pub mod base;

pub mod markdown;

pub mod repo;

pub mod project;

pub mod proof;

pub mod atlas;
pub mod review;
pub mod tables;

pub mod check;

pub mod compact;
pub mod log;

pub mod output;

pub mod cli;
pub mod hooks;
pub mod lsp;
