//! What Codex's `config.toml` says about instruction files.
//!
//! A project's own config counts only once the user trusts it, which cannot be seen from here.
//! So it may only raise the limit or add file names.

use std::path::Path;

use serde::Deserialize;

use crate::base::paths;
use crate::base::store::CONFIG_LIMIT;
use crate::repo::Repo;

const DEFAULT_LAUNCH_LIMIT: usize = 32 * 1024;

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexConfig {
    project_doc_max_bytes: Option<usize>,
    project_doc_fallback_filenames: Vec<String>,
}

impl CodexConfig {
    fn read(repo: &Repo, dir: &Path) -> Self {
        let bytes = repo.read(&dir.join("config.toml"), CONFIG_LIMIT).unwrap_or_default();
        toml::from_str(&String::from_utf8_lossy(&bytes)).unwrap_or_default()
    }

    fn of_user(repo: &Repo) -> Self {
        repo.env.codex_home.as_deref().map(|dir| Self::read(repo, dir)).unwrap_or_default()
    }

    /// The nearest first.
    fn of_project(repo: &Repo) -> impl Iterator<Item = Self> {
        let dirs = repo.layout.start.ancestors().take_while(|dir| dir.starts_with(repo.root()));
        dirs.map(|dir| Self::read(repo, &dir.join(".codex")))
    }
}

pub fn launch_limit(repo: &Repo) -> usize {
    let users = CodexConfig::of_user(repo).project_doc_max_bytes.unwrap_or(DEFAULT_LAUNCH_LIMIT);
    CodexConfig::of_project(repo).filter_map(|it| it.project_doc_max_bytes).fold(users, usize::max)
}

/// A repository can name any file here, so only Markdown in or below the directory is taken.
pub fn fallback_names(repo: &Repo) -> Vec<String> {
    let configs = CodexConfig::of_project(repo).chain([CodexConfig::of_user(repo)]);
    configs
        .flat_map(|config| config.project_doc_fallback_filenames)
        .filter(|name| !name.starts_with('/') && !name.contains(['\\', ':']))
        .filter_map(|name| paths::join("", &name))
        .filter(|name| paths::is_markdown(name))
        .collect()
}
