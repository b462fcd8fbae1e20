//! What manifests define: runnable tasks and pinned versions. Parsed, never executed.

mod just;
mod make;
mod pins;
mod tasks;

pub use pins::{Pin, PinKind, is_manifest, pins};
pub use tasks::{Tasks, cargo_alias, manifest_names, tasks};

use crate::document::frontmatter::load_yaml;
use crate::paths;

/// Why a manifest in a general format does not parse.
pub fn syntax_error(path: &str, text: &str) -> Option<String> {
    match paths::extension(path) {
        "json" => Some(serde_json::from_str::<serde_json::Value>(text).err()?.to_string()),
        "toml" => Some(toml::from_str::<toml::Table>(text).err()?.message().to_owned()),
        "xml" => Some(roxmltree::Document::parse(text).err()?.to_string()),
        "yaml" => load_yaml(text).err(),
        _ => None,
    }
}
