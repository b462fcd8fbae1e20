//! The client's own settings files. They are only ever read.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use super::schema;
use super::wiring_file::{WiringFile, WiringFormat};
use crate::base::store::{CONFIG_LIMIT, parse_json};
use crate::markdown::json::Json;
use crate::repo::Repo;

/// The settings files in force, weakest first.
pub struct ClientSettings {
    pub layers: Vec<(PathBuf, Value)>,
}

impl ClientSettings {
    /// From a subdirectory, the client skips the root's shared file but reads its local one.
    fn files(repo: &Repo) -> Vec<PathBuf> {
        let mut files = Vec::new();
        files.extend(repo.env.config_dir.iter().map(|dir| dir.join("settings.json")));
        files.push(repo.layout.start.join(".claude/settings.json"));
        files.push(repo.layout.root.join(".claude/settings.local.json"));
        files.push(repo.layout.start.join(".claude/settings.local.json"));
        files.dedup();
        files
    }

    /// Skips any file that cannot be read.
    pub fn read(repo: &Repo) -> Self {
        Self { layers: Self::layers(repo).flatten().collect() }
    }

    /// Fails if a file cannot be read.
    pub fn read_strictly(repo: &Repo) -> Result<Self> {
        Ok(Self { layers: Self::layers(repo).collect::<Result<_>>()? })
    }

    fn layers(repo: &Repo) -> impl Iterator<Item = Result<(PathBuf, Value)>> {
        let layer = |file: PathBuf| {
            let bytes = match repo.read(&file, CONFIG_LIMIT) {
                Err(_) if repo.kind(&file).is_none() => return None,
                Ok(bytes) if bytes.trim_ascii().is_empty() || is_dropped(&bytes) => return None,
                read => read.map_err(anyhow::Error::from),
            };
            let value = bytes.and_then(|bytes| Ok(parse_json(&bytes)?));
            let value = value.with_context(|| format!("cannot read {}", file.display()));
            Some(value.map(|value| (file, value)))
        };
        Self::files(repo).into_iter().filter_map(layer)
    }

    /// The strongest layer's value under a path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        let mut layers = self.layers.iter().rev();
        layers.find_map(|(_, layer)| keys.iter().try_fold(layer, |value, key| value.get(key)))
    }

    /// The strings of a list, from all layers together.
    pub fn strings(&self, key: &str) -> impl Iterator<Item = &str> {
        let lists = self.layers.iter().filter_map(move |(_, layer)| layer[key].as_array());
        lists.flatten().filter_map(Value::as_str)
    }

    pub fn loads_agents_md_too(&self) -> bool {
        let keys = ["pluginConfigs", "cc-plugin-agents-md@builtin", "options", "instructionFiles"];
        self.get(&keys).is_some_and(|mode| mode == "claude-md-and-agents-md")
    }
}

/// Whether the file parses, and the client ignores it all the same.
fn is_dropped(bytes: &[u8]) -> bool {
    let file = WiringFile { format: WiringFormat::Settings, home: "", plugin_root: "" };
    let text = String::from_utf8_lossy(bytes);
    let faults = schema::faults(file, &Json::parse(&text));
    faults.iter().any(|fault| fault.drops_file && !fault.is_of_this_version)
}
