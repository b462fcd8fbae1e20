//! The two HTML pages, in headless Chromium.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod browser;

mod atlas;
mod report;
