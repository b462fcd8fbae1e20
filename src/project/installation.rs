//! Where the client would find our own hooks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::Project;
use crate::base::env::PLUGIN;
use crate::project::agents::claude::{plugins, settings::ClientSettings};

pub const HOOKS: [&str; 4] = ["audit", "lint", "capture", "record-loads"];

/// One way in which the hooks are installed.
pub struct Installation {
    /// The plugin's key, or the settings file.
    pub source: String,
    pub is_enabled: bool,
    /// Whether the project's settings name it, rather than the user's.
    pub is_from_project: bool,
    /// The directory of the executables.
    pub dir: PathBuf,
    /// Where a build from source keeps its log.
    pub data_dir: Option<PathBuf>,
}

impl Installation {
    pub fn program(&self, hook: &str) -> PathBuf {
        self.dir.join(format!("evolve-md-{hook}{}", std::env::consts::EXE_SUFFIX))
    }
}

pub fn find(project: &Project) -> Result<Vec<Installation>> {
    let (repo, mut found) = (project.repo(), Vec::new());
    let settings = ClientSettings::read_strictly(repo)?;
    let platform = format!("libexec/{}-{}", std::env::consts::OS, std::env::consts::ARCH);
    for plugin in plugins::installed(repo, &settings)? {
        // The Python plugin has the same name, and no launcher.
        if plugin.name == PLUGIN && repo.kind(&plugin.dir.join("scripts/platform.sh")).is_some() {
            let data = format!("plugins/data/{}", plugin.key().replace('@', "-"));
            found.push(Installation {
                source: format!("the plugin {}", plugin.key()),
                is_enabled: plugin.is_enabled,
                is_from_project: false,
                dir: plugin.dir.join(&platform),
                data_dir: repo.env.config_dir.as_ref().map(|dir| dir.join(data)),
            });
        }
    }
    for (file, layer) in &settings.layers {
        let is_ours = |program: &&Path| {
            program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("evolve-md-"))
        };
        let dirs: BTreeSet<&Path> =
            commands(&layer["hooks"]).filter(is_ours).filter_map(Path::parent).collect();
        found.extend(dirs.into_iter().map(|dir| Installation {
            source: repo.display(file),
            is_enabled: true,
            is_from_project: file.parent() != repo.env.config_dir.as_deref(),
            dir: dir.to_owned(),
            data_dir: None,
        }));
    }
    Ok(found)
}

fn commands(hooks: &Value) -> impl Iterator<Item = &Path> {
    let events = hooks.as_object().into_iter().flat_map(|events| events.values());
    let groups = events.filter_map(Value::as_array).flatten();
    let handlers = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    handlers.filter_map(|handler| handler["command"].as_str()).map(Path::new)
}
