//! End-to-end tests: the real client, offline, against a scripted model.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod harness;
mod model;
mod source;

mod atlas;
mod changes;
mod codex;
mod editor;
mod install;
mod lessons;
mod loader;
mod packages;
mod plugin;
mod powershell;
mod review;
mod unloaded;
mod wiring;
