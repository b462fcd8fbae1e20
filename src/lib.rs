//! The library behind `evolve-md` and its four hooks.
//!
//! It is internal: any item may change in any release. The stable interface is
//! the command line, its JSON output and the files it stores.
//!
//! Data flows one way: read → facts → findings → edits → write. Each group of
//! modules below uses only itself and the groups above it.

// Settings, files and the shared vocabulary.
pub mod config;
pub mod env;
pub mod finding;
pub mod store;
pub mod text;

// Markdown as byte spans.
pub mod document;

// What the repository holds and held.
pub mod repo;

// What Claude Code loads.
pub mod client;

// Generated tables; the skill graph, its categories and search.
pub mod atlas;
pub mod tables;

// Facts in, findings out.
pub mod checks;

// The log's life.
pub mod decisions;

// Results in every output format.
pub mod report;

// The two front doors.
pub mod cli;
pub mod hooks;
