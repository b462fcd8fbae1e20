//! What every other module shares: settings, the environment, paths, text, files and findings.

pub mod config;
pub mod env;
pub mod finding;
pub mod paths;
pub mod store;
pub mod text;
pub mod threads;
