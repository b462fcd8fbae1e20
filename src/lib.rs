//! The library behind `evolve-md` and its four hooks.
//!
//! It is internal: any item may change in any release. The stable interface is
//! the command line, its JSON output and the files it stores.
//!
//! Data flows one way: read → facts → findings → edits → write. Each group of
//! modules below uses only itself and the groups above it, without cycles;
//! `tests/it/layers.rs` reads the groups from this file.

// Settings, files and the shared vocabulary.
pub mod config;
pub mod env;
pub mod finding;
pub mod paths;
pub mod store;
pub mod text;

// Markdown as byte spans.
pub mod document;

// What the text says about the repository, and how firmly.
pub mod claims;

// What the repository holds and held.
pub mod repo;

// What each family of tools defines, and what each agent reads.
pub mod agents;
pub mod ecosystems;

// A project's instruction files.
pub mod project;

// Whether a claim holds, and since when it has not.
pub mod proof;

// The skill graph; readers' verdicts and their evidence; generated tables.
pub mod atlas;
pub mod review;
pub mod tables;

// Facts in, findings out.
pub mod checked;
pub mod checks;
pub mod inspection;

// Findings and the log's life, turned into edits and comparisons.
pub mod decisions;
pub mod explanation;
pub mod fix;
pub mod moving;
pub mod revision;

// Results in every output format.
pub mod report;

// What a session has been told, and whether its hooks can run.
pub mod doctor;
pub mod session;

// The front doors.
pub mod cli;
pub mod hooks;
pub mod lsp;
