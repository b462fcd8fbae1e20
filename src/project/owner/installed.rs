//! The skills that a lockfile or a submodule says were installed from another repository.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use once_cell::unsync::OnceCell;
use serde_json::Value;

use crate::base::paths;
use crate::project::Role;
use crate::project::agents::is_config_dir;
use crate::repo::Repo;

/// From the directory that holds the agent's. Each lists the skills by name, under `skills`.
const LOCKFILES: [&str; 4] =
    ["skills-lock.json", ".agents/.skill-lock.json", ".clawhub/lock.json", "boost.json"];

#[derive(Default)]
pub struct Installs {
    submodules: OnceCell<Vec<String>>,
    /// The names in the lockfiles of each directory.
    locked: RefCell<HashMap<String, Result<HashSet<String>, BrokenLockfile>>>,
}

#[derive(Clone)]
pub struct BrokenLockfile {
    pub name: String,
    pub error: String,
}

impl Installs {
    /// `name` is the real file's path from the root.
    pub fn include(&self, repo: &Repo, name: &str, role: &Role) -> Result<bool, BrokenLockfile> {
        if !role.is_portable {
            return Ok(false);
        }
        let submodules = self.submodules.get_or_init(|| submodules(repo));
        if submodules.iter().any(|dir| paths::below(dir, name).is_some()) {
            return Ok(true);
        }
        // A project that publishes skills keeps them outside the agent's directory.
        let is_in_config = |skill: &&str| paths::parents(skill).map(paths::name).any(is_config_dir);
        let Some(skill) = role.skill.as_deref().filter(is_in_config) else { return Ok(false) };
        let mut locked = self.locked.borrow_mut();
        let names = locked.entry(role.home.clone()).or_insert_with(|| locked_in(repo, &role.home));
        names.as_ref().map(|names| names.contains(paths::name(skill))).map_err(Clone::clone)
    }
}

fn submodules(repo: &Repo) -> Vec<String> {
    let text = repo.text(".gitmodules").unwrap_or_default();
    let settings = text.lines().filter_map(|line| line.split_once('='));
    let dirs = settings.filter(|(key, _)| key.trim() == "path");
    dirs.filter_map(|(_, dir)| paths::join("", dir.trim().trim_matches('"')))
        .filter(|dir| !dir.is_empty())
        .collect()
}

fn locked_in(repo: &Repo, dir: &str) -> Result<HashSet<String>, BrokenLockfile> {
    let mut names = HashSet::new();
    for name in LOCKFILES.map(|name| paths::child(dir, name)) {
        let Some(text) = repo.text(&name) else { continue };
        let lock: Value = serde_json::from_str(&text)
            .map_err(|error| BrokenLockfile { name, error: error.to_string() })?;
        let listed = lock["skills"].as_array().into_iter().flatten();
        names.extend(listed.filter_map(Value::as_str).map(str::to_owned));
        for (name, entry) in lock["skills"].as_object().into_iter().flatten() {
            if entry["sourceType"] != "local" {
                names.insert(name.clone());
            }
        }
    }
    Ok(names)
}
