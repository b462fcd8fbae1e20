//! The skills and commands that the client finds.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::plugins::{self, Plugin};
use super::settings::ClientSettings;
use super::workflows;
use crate::base::store::{CONFIG_LIMIT, Kind};
use crate::markdown::frontmatter::{self, Frontmatter};
use crate::markdown::secrets;
use crate::repo::Repo;

pub const SKILL_FILE: &str = "SKILL.md";
/// Limits the walk, since a symlink among the commands may lead to a whole disk.
const MAX_COMMAND_DIRS: usize = 1_000;

#[derive(Clone, Debug)]
pub enum SkillOwner {
    User,
    Project,
    Plugin(Rc<Plugin>),
}

#[derive(Debug)]
pub struct Skill {
    /// Its directory's name, or a command's path with colons.
    pub name: String,
    pub owner: SkillOwner,
    pub path: PathBuf,
    pub is_command: bool,
    /// With any credential masked. Empty if the file cannot be read.
    pub text: String,
    pub front: Frontmatter,
    pub read_error: Option<String>,
}

impl Skill {
    /// `None` when there is no such file.
    pub fn read(repo: &Repo, path: PathBuf, name: &str, owner: &SkillOwner) -> Option<Self> {
        repo.kind(&path)?;
        let bytes = repo.read(&path, CONFIG_LIMIT);
        let text = secrets::masked(&String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()));
        Some(Self {
            name: name.to_owned(),
            owner: owner.clone(),
            is_command: !path.ends_with(SKILL_FILE),
            front: Frontmatter::read(&text).unwrap_or_else(|_| Frontmatter::empty()),
            read_error: bytes.err().map(|error| error.to_string()),
            path,
            text,
        })
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        match &self.owner {
            SkillOwner::Plugin(plugin) => Some(plugin),
            _ => None,
        }
    }

    /// The name that invokes it.
    pub fn id(&self) -> String {
        plugins::qualified_name(self.plugin(), &self.name)
    }

    /// A frontmatter value, unless it is blank.
    pub(super) fn field(&self, key: &str) -> Option<String> {
        self.front.string(key).filter(|text| !text.trim().is_empty())
    }

    pub fn description(&self) -> Option<String> {
        self.field("description").map(|text| text.trim().to_owned())
    }

    /// Its description and its `when_to_use`, joined as in the listing.
    pub fn summary(&self) -> Option<String> {
        let parts = Vec::from_iter(self.description().into_iter().chain(self.field("when_to_use")));
        (!parts.is_empty()).then(|| parts.join(" - "))
    }

    pub fn is_user_only(&self) -> bool {
        self.front.is_true("disable-model-invocation")
    }

    pub fn body(&self) -> &str {
        frontmatter::split(&self.text).map_or(&self.text, |(_, body)| body)
    }
}

/// The user's own skills, then those of every installed plugin.
pub fn of_user(repo: &Repo, settings: &ClientSettings) -> Result<(Vec<Skill>, Vec<Rc<Plugin>>)> {
    let Some(config) = &repo.env.config_dir else { return Ok(Default::default()) };
    let (mut plugins, mut skills) = (plugins::installed(repo, settings)?, Vec::new());
    for (name, _) in repo.list(&config.join("skills")) {
        let dir = config.join("skills").join(&name);
        // Listing first keeps a manifest that is not there out of the fingerprint.
        let entries = repo.list(&dir);
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        if has(".claude-plugin") {
            plugins.extend(Plugin::in_place(repo, &dir)?);
        }
        if has(SKILL_FILE) {
            skills.extend(Skill::read(repo, dir.join(SKILL_FILE), &name, &SkillOwner::User));
        }
    }
    skills.extend(markdown_files(repo, &config.join("commands"), &SkillOwner::User));
    add_workflows(repo, &config.join("workflows"), &SkillOwner::User, &mut skills);
    let plugins: Vec<Rc<Plugin>> = plugins.into_iter().map(Rc::new).collect();
    skills.extend(plugins.iter().flat_map(|plugin| of_plugin(repo, plugin)));
    Ok((skills, plugins))
}

/// The skills, commands and workflows in one directory's `.claude`.
pub fn of_dir(repo: &Repo, dir: &Path) -> Vec<Skill> {
    let mut skills = in_folder(repo, &dir.join(".claude/skills"), &SkillOwner::Project);
    skills.extend(markdown_files(repo, &dir.join(".claude/commands"), &SkillOwner::Project));
    add_workflows(repo, &dir.join(".claude/workflows"), &SkillOwner::Project, &mut skills);
    skills
}

fn of_plugin(repo: &Repo, plugin: &Rc<Plugin>) -> Vec<Skill> {
    let (owner, mut skills) = (SkillOwner::Plugin(Rc::clone(plugin)), Vec::new());
    for path in plugin.skill_paths() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match Skill::read(repo, path.join(SKILL_FILE), &name, &owner) {
            Some(skill) => skills.push(skill),
            None => skills.extend(in_folder(repo, &path, &owner)),
        }
    }
    skills.extend(plugin_components(repo, plugin, "commands"));
    add_workflows(repo, &plugin.dir.join("workflows"), &owner, &mut skills);
    let mut seen = HashSet::new();
    skills.retain(|skill| seen.insert(skill.path.clone()));
    skills
}

fn in_folder(repo: &Repo, folder: &Path, owner: &SkillOwner) -> Vec<Skill> {
    let read = |(name, _): &(String, Kind)| {
        Skill::read(repo, folder.join(name).join(SKILL_FILE), name, owner)
    };
    repo.list(folder).iter().filter(|(_, kind)| *kind != Kind::File).filter_map(read).collect()
}

/// A plugin's `commands` or `agents`.
pub(super) fn plugin_components(repo: &Repo, plugin: &Rc<Plugin>, key: &str) -> Vec<Skill> {
    let (owner, mut files) = (SkillOwner::Plugin(Rc::clone(plugin)), Vec::new());
    for path in plugin.component_paths(key) {
        match path.file_stem() {
            Some(name) if repo.kind(&path) == Some(Kind::File) => {
                files.extend(Skill::read(repo, path.clone(), &name.to_string_lossy(), &owner))
            }
            _ => files.extend(markdown_files(repo, &path, &owner)),
        }
    }
    files
}

/// Every `.md` file below a directory of commands or subagents. `a/b.md` is named `a:b`.
pub(super) fn markdown_files(repo: &Repo, dir: &Path, owner: &SkillOwner) -> Vec<Skill> {
    let (mut files, mut visited) = (Vec::new(), HashSet::new());
    let mut pending = VecDeque::from([(dir.to_owned(), String::new())]);
    while let Some((dir, prefix)) = pending.pop_front() {
        // Symlinks can form a cycle.
        let is_new = repo.real_path(&dir).is_some_and(|real| visited.insert(real));
        if !is_new || visited.len() > MAX_COMMAND_DIRS {
            continue;
        }
        for (name, kind) in repo.list(&dir) {
            let path = dir.join(&name);
            if let Some(stem) = name.strip_suffix(".md") {
                files.extend(Skill::read(repo, path, &format!("{prefix}{stem}"), owner));
            } else if kind != Kind::File {
                pending.push_back((path, format!("{prefix}{name}:")));
            }
        }
    }
    files
}

/// Adds each workflow that does not share its name with a skill or command in `out`.
fn add_workflows(repo: &Repo, dir: &Path, owner: &SkillOwner, out: &mut Vec<Skill>) {
    for (file, _) in repo.list(dir).into_iter().filter(|(file, _)| file.ends_with(".js")) {
        if let Some(script) = Skill::read(repo, dir.join(&file), &file, owner)
            && let Some((name, text)) = workflows::meta(&script.text)
            && out.iter().all(|other| other.name != name)
            && let Ok(front) = Frontmatter::read(&text)
        {
            out.push(Skill { name, text, front, ..script });
        }
    }
}
