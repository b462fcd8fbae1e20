//! The plugins that the client has installed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::settings::ClientSettings;
use crate::base::paths;
use crate::repo::Repo;

#[derive(Debug, Default)]
pub struct Plugin {
    pub name: String,
    /// `None` for one that sits in a `skills` directory.
    pub marketplace: Option<String>,
    pub version: Option<String>,
    /// Where it runs from.
    pub dir: PathBuf,
    pub is_enabled: bool,
    pub install_records: usize,
    pub manifest: Value,
    /// What its marketplace says of it.
    entry: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Installed {
    plugins: BTreeMap<String, Vec<Record>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    install_path: PathBuf,
    version: Option<String>,
    project_path: Option<PathBuf>,
    entry_declarations: Value,
}

const MANIFEST: &str = ".claude-plugin/plugin.json";

/// Every installed plugin, enabled or not.
pub fn installed(repo: &Repo, settings: &ClientSettings) -> Result<Vec<Plugin>> {
    let Some(dir) = repo.env.config_dir.as_ref().map(|dir| dir.join("plugins")) else {
        return Ok(Vec::new());
    };
    let installed: Installed =
        repo.disk.read_json(&dir.join("installed_plugins.json"))?.unwrap_or_default();
    let marketplaces: Value =
        repo.disk.read_json(&dir.join("known_marketplaces.json"))?.unwrap_or_default();
    let mut catalogues: BTreeMap<&str, Value> = BTreeMap::new();
    let mut plugins = Vec::new();
    for (key, records) in &installed.plugins {
        let distance = |record: &&Record| match &record.project_path {
            Some(path) if *path == repo.layout.start || path == repo.root() => 0,
            None => 1,
            Some(_) => 2,
        };
        let Some(record) = records.iter().min_by_key(distance) else { continue };
        let (name, marketplace) = key.rsplit_once('@').unwrap_or((key, ""));
        let (mut dir, mut entry) = (record.install_path.clone(), record.entry_declarations.clone());
        // From a directory marketplace a plugin runs in place, and its installed copy is unused.
        let known = &marketplaces[marketplace];
        if known["source"]["source"] == "directory"
            && let Some(home) = known["installLocation"].as_str().map(Path::new)
        {
            if !catalogues.contains_key(marketplace) {
                let catalogue =
                    repo.disk.read_json(&home.join(".claude-plugin/marketplace.json"))?;
                catalogues.insert(marketplace, catalogue.unwrap_or_default());
            }
            let listed = catalogues[marketplace]["plugins"]
                .as_array()
                .into_iter()
                .flatten()
                .find(|other| other["name"] == name);
            if let Some((listed, source)) =
                listed.and_then(|listed| Some((listed, listed["source"].as_str()?)))
            {
                (dir, entry) = (paths::normalize(&home.join(source)), listed.clone());
                entry["relativeSource"] = source.into();
            }
        }
        let manifest: Value = repo.disk.read_json(&dir.join(MANIFEST))?.unwrap_or_default();
        plugins.push(Plugin {
            name: manifest["name"].as_str().unwrap_or(name).to_owned(),
            marketplace: Some(marketplace.to_owned()),
            version: record.version.clone(),
            is_enabled: settings.get(&["enabledPlugins", key]).is_some_and(|on| on == true),
            install_records: records.len(),
            dir,
            manifest,
            entry,
        });
    }
    Ok(plugins)
}

impl Plugin {
    /// The plugin that a folder in the user's `skills` directory is, if it has a manifest.
    pub(super) fn in_place(repo: &Repo, dir: &Path) -> Result<Option<Self>> {
        let Some(manifest) = repo.disk.read_json::<Value>(&dir.join(MANIFEST))? else {
            return Ok(None);
        };
        let folder = dir.file_name().unwrap_or_default().to_string_lossy();
        Ok(Some(Self {
            name: manifest["name"].as_str().unwrap_or(&folder).to_owned(),
            version: manifest["version"].as_str().map(str::to_owned),
            dir: dir.to_owned(),
            is_enabled: true,
            manifest,
            ..Self::default()
        }))
    }

    /// `name@marketplace`.
    pub fn key(&self) -> String {
        self.marketplace
            .iter()
            .fold(self.name.clone(), |name, marketplace| format!("{name}@{marketplace}"))
    }

    pub fn answers_to(&self, name: &str) -> bool {
        name == self.name || name == self.key()
    }

    /// Agents are called `plugin:name` too.
    pub fn has_agent(&self, repo: &Repo, name: &str) -> bool {
        let file = format!("{}.md", name.replace(':', "/"));
        let declared = self.paths(&self.manifest["agents"]);
        let mut places = declared.into_iter().chain([self.dir.join("agents")]);
        places.any(|place| place.ends_with(&file) || repo.kind(&place.join(&file)).is_some())
    }

    /// Each of these is a skill or a folder of skills.
    pub(super) fn skill_paths(&self) -> Vec<PathBuf> {
        let declared = self.paths(&self.entry["skills"]);
        let shares_its_root = self.entry["relativeSource"]
            .as_str()
            .is_some_and(|source| source.trim_end_matches('/') == ".");
        if shares_its_root && !declared.is_empty() {
            return declared;
        }
        [vec![self.dir.join("skills")], self.paths(&self.manifest["skills"]), declared].concat()
    }

    /// Each of these is a command or a folder of commands.
    pub(super) fn command_paths(&self) -> Vec<PathBuf> {
        let declared =
            [&self.manifest, &self.entry].map(|source| self.paths(&source["commands"])).concat();
        if declared.is_empty() { vec![self.dir.join("commands")] } else { declared }
    }

    /// Each of these is a subagent or a folder of subagents.
    pub(super) fn agent_paths(&self) -> Vec<PathBuf> {
        let declared =
            [&self.manifest, &self.entry].map(|source| self.paths(&source["agents"])).concat();
        if declared.is_empty() { vec![self.dir.join("agents")] } else { declared }
    }

    /// A manifest's path or list of paths. None may leave the plugin.
    pub(super) fn paths(&self, value: &Value) -> Vec<PathBuf> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let resolved = items
            .iter()
            .filter_map(Value::as_str)
            .map(|path| paths::normalize(&self.dir.join(path)));
        resolved.filter(|path| path.starts_with(&self.dir)).collect()
    }
}
