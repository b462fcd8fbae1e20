//! Tests that build a project, run the real executables on it and read what they print.

#[path = "../support/mod.rs"]
mod support;

mod audit_hook;
mod ci_output;
mod commands;
mod config;
mod coverage_checks;
mod drift;
mod file_checks;
mod fix;
mod history;
mod hook_safety;
mod links;
mod lint_hook;
mod log_checks;
mod output;
mod packaging;
mod paths;
mod symbols;
mod versions;
