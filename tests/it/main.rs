//! Tests that build a project, run the real executables on it and read what they print.

#[path = "../support/mod.rs"]
mod support;

mod archive;
mod archive_properties;
mod atlas;
mod atlas_state;
mod audit_hook;
mod capture;
mod ci_output;
mod commands;
mod compact;
mod config;
mod context;
mod coverage_checks;
mod doctor;
mod drift;
mod drift_properties;
mod explain;
mod file_checks;
mod fix;
mod hardening;
mod history;
mod hook_safety;
mod lanes;
mod launcher;
mod layers;
mod links;
mod lint_hook;
mod loading;
mod log_checks;
mod note;
mod output;
mod packaging;
mod paths;
mod proof;
mod record_loads;
mod released;
mod safe_fixes;
mod sentences;
mod switching;
mod symbols;
mod tables;
mod versions;
