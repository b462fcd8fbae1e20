//! Tests that build a project, run the real executables on it and read what they print.

#[path = "../support/mod.rs"]
mod support;

mod audit_hook;
mod config;
mod coverage_checks;
mod file_checks;
mod hook_safety;
mod lint_hook;
mod log_checks;
mod output;
mod packaging;
