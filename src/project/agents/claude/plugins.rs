//! The plugins that the client has installed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::settings::ClientSettings;
use super::wiring_file::PLUGIN_MANIFEST;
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
    /// Its entry in its marketplace's list of plugins.
    entry: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct InstalledPlugins {
    plugins: BTreeMap<String, Vec<InstallRecord>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct InstallRecord {
    install_path: PathBuf,
    version: Option<String>,
    project_path: Option<PathBuf>,
    entry_declarations: Value,
}

/// Every installed plugin, enabled or not.
pub fn installed(repo: &Repo, settings: &ClientSettings) -> Result<Vec<Plugin>> {
    let Some(dir) = repo.env.config_dir.as_ref().map(|dir| dir.join("plugins")) else {
        return Ok(Vec::new());
    };
    let installed: InstalledPlugins =
        repo.disk.read_json(&dir.join("installed_plugins.json"))?.unwrap_or_default();
    let marketplaces: Value =
        repo.disk.read_json(&dir.join("known_marketplaces.json"))?.unwrap_or_default();
    let mut catalogues: BTreeMap<&str, Value> = BTreeMap::new();
    let mut plugins = Vec::new();
    for (key, records) in &installed.plugins {
        let distance = |record: &&InstallRecord| match &record.project_path {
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
            let mut entries = catalogues[marketplace]["plugins"].as_array().into_iter().flatten();
            if let Some(listed) = entries.find(|other| other["name"] == name)
                && let Some(source) = listed["source"].as_str()
            {
                (dir, entry) = (paths::normalize(&home.join(source)), listed.clone());
                entry["relativeSource"] = source.into();
            }
        }
        let manifest: Value = repo.disk.read_json(&dir.join(PLUGIN_MANIFEST))?.unwrap_or_default();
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

/// `plugin:name`, or just the name outside a plugin.
pub fn qualified_name(plugin: Option<&Plugin>, name: &str) -> String {
    plugin.map_or_else(|| name.to_owned(), |plugin| format!("{}:{name}", plugin.name))
}

impl Plugin {
    /// Reads a folder of the user's `skills` directory as a plugin, if it has a manifest.
    pub(super) fn in_place(repo: &Repo, dir: &Path) -> Result<Option<Self>> {
        let Some(manifest) = repo.disk.read_json::<Value>(&dir.join(PLUGIN_MANIFEST))? else {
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
        match &self.marketplace {
            Some(marketplace) => format!("{}@{marketplace}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn has_name(&self, name: &str) -> bool {
        name == self.name || name == self.key()
    }

    /// Whether it has a file for a subagent of this name.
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

    /// The files and folders of its `commands` or its `agents`.
    pub(super) fn component_paths(&self, key: &str) -> Vec<PathBuf> {
        let declared = [self.paths(&self.manifest[key]), self.paths(&self.entry[key])].concat();
        if declared.is_empty() { vec![self.dir.join(key)] } else { declared }
    }

    /// A manifest's path or list of paths. None may leave the plugin.
    pub(super) fn paths(&self, value: &Value) -> Vec<PathBuf> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let written = items.iter().filter_map(Value::as_str);
        let resolved = written.map(|path| paths::normalize(&self.dir.join(path)));
        resolved.filter(|path| path.starts_with(&self.dir)).collect()
    }
}
