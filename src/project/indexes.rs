//! The files that a compaction has moved text to. They are read as that text was before.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Role;
use crate::base::paths;
use crate::markdown::Document;
use crate::project::agents::{self, AGENTS};
use crate::repo::Repo;

/// For each directory, the files that its instructions' indexes name, each with that index's file.
#[derive(Default)]
pub(super) struct Indexes(RefCell<HashMap<String, HashMap<String, String>>>);

impl Indexes {
    /// A doc or a skill gives instructions for the directory that its text came from.
    pub fn adjust(&self, repo: &Repo, name: &str, role: &mut Role) {
        let is_root_file = role.home.is_empty() && agents::is_instruction_name(paths::name(name));
        if is_root_file || paths::join("", name).is_none() {
            return;
        }
        let is_in_config = |dir: &str| {
            paths::parents(&paths::child(dir, "")).any(|it| agents::is_config_dir(paths::name(it)))
        };
        for dir in paths::parents(name).filter(|dir| !is_in_config(dir)) {
            let mut known = self.0.borrow_mut();
            let Some(from) =
                known.entry(dir.to_owned()).or_insert_with(|| read(repo, dir)).get(name)
            else {
                continue;
            };
            (role.moved_from, role.is_portable) = (Some(from.clone()), false);
            if !agents::is_instruction_name(name) {
                role.home = dir.to_owned();
            }
            return;
        }
    }
}

fn read(repo: &Repo, dir: &str) -> HashMap<String, String> {
    let mut indexed = HashMap::new();
    for own in AGENTS.iter().flat_map(|agent| agent.files()) {
        let Some(real) = repo.real_path(&repo.absolute(&paths::child(dir, own))) else { continue };
        let name = repo.display(&real);
        let Some(text) = repo.text(&name).filter(|text| Document::may_have_index(text)) else {
            continue;
        };
        for written in Document::parse(text).indexed_paths() {
            indexed.extend(
                paths::join(paths::parent(&name), written).map(|path| (path, name.clone())),
            );
        }
    }
    indexed
}
