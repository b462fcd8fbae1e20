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
/// A link among the commands may lead to a whole disk.
const COMMAND_FOLDERS: usize = 1_000;

#[derive(Clone, Debug)]
pub enum Owner {
    User,
    Project,
    Plugin(Rc<Plugin>),
}

#[derive(Debug)]
pub struct Skill {
    /// Its directory's name, or a command's path with colons.
    pub name: String,
    pub owner: Owner,
    pub path: PathBuf,
    pub is_command: bool,
    /// With any credential masked. Empty if the file cannot be read.
    pub text: String,
    pub front: Frontmatter,
    pub read_error: Option<String>,
}

impl Skill {
    /// `None` when there is no such file.
    pub fn read(repo: &Repo, path: PathBuf, name: &str, owner: &Owner) -> Option<Self> {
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
            Owner::Plugin(plugin) => Some(plugin),
            _ => None,
        }
    }

    /// What it is invoked by.
    pub fn id(&self) -> String {
        self.plugin()
            .map_or_else(|| self.name.clone(), |plugin| format!("{}:{}", plugin.name, self.name))
    }

    pub fn description(&self) -> Option<String> {
        self.front
            .string("description")
            .map(|text| text.trim().to_owned())
            .filter(|text| !text.is_empty())
    }

    /// What the listing says of it.
    pub fn summary(&self) -> Option<String> {
        let occasion = self.front.string("when_to_use").filter(|text| !text.trim().is_empty());
        let parts: Vec<String> = self.description().into_iter().chain(occasion).collect();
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
            skills.extend(Skill::read(repo, dir.join(SKILL_FILE), &name, &Owner::User));
        }
    }
    commands(repo, &config.join("commands"), &Owner::User, &mut skills);
    workflows(repo, &config.join("workflows"), &Owner::User, &mut skills);
    let plugins: Vec<Rc<Plugin>> = plugins.into_iter().map(Rc::new).collect();
    skills.extend(plugins.iter().flat_map(|plugin| of_plugin(repo, plugin)));
    Ok((skills, plugins))
}

/// Those in the `.claude` of one directory.
pub fn of_dir(repo: &Repo, dir: &Path) -> Vec<Skill> {
    let mut skills = in_folder(repo, &dir.join(".claude/skills"), &Owner::Project);
    commands(repo, &dir.join(".claude/commands"), &Owner::Project, &mut skills);
    workflows(repo, &dir.join(".claude/workflows"), &Owner::Project, &mut skills);
    skills
}

fn of_plugin(repo: &Repo, plugin: &Rc<Plugin>) -> Vec<Skill> {
    let (owner, mut skills) = (Owner::Plugin(Rc::clone(plugin)), Vec::new());
    for path in plugin.skill_paths() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match Skill::read(repo, path.join(SKILL_FILE), &name, &owner) {
            Some(skill) => skills.push(skill),
            None => skills.extend(in_folder(repo, &path, &owner)),
        }
    }
    for path in plugin.command_paths() {
        match path.file_stem() {
            Some(name) if repo.kind(&path) == Some(Kind::File) => {
                skills.extend(Skill::read(repo, path.clone(), &name.to_string_lossy(), &owner))
            }
            _ => commands(repo, &path, &owner, &mut skills),
        }
    }
    workflows(repo, &plugin.dir.join("workflows"), &owner, &mut skills);
    let mut seen = HashSet::new();
    skills.retain(|skill| seen.insert(skill.path.clone()));
    skills
}

fn in_folder(repo: &Repo, folder: &Path, owner: &Owner) -> Vec<Skill> {
    let read = |(name, _): &(String, Kind)| {
        Skill::read(repo, folder.join(name).join(SKILL_FILE), name, owner)
    };
    repo.list(folder).iter().filter(|(_, kind)| *kind != Kind::File).filter_map(read).collect()
}

pub(super) fn commands(repo: &Repo, dir: &Path, owner: &Owner, out: &mut Vec<Skill>) {
    // Folders of commands nest, and links can make them endless.
    let (mut pending, mut visited) =
        (VecDeque::from([(dir.to_owned(), String::new())]), HashSet::new());
    while let Some((dir, prefix)) = pending.pop_front() {
        if !repo.real_path(&dir).is_some_and(|real| visited.insert(real))
            || visited.len() > COMMAND_FOLDERS
        {
            continue;
        }
        for (name, kind) in repo.list(&dir) {
            match name.strip_suffix(".md") {
                Some(stem) => out.extend(Skill::read(
                    repo,
                    dir.join(&name),
                    &format!("{prefix}{stem}"),
                    owner,
                )),
                None if kind != Kind::File => {
                    pending.push_back((dir.join(&name), format!("{prefix}{name}:")))
                }
                None => {}
            }
        }
    }
}

/// A workflow and the command that starts it may share a name, and are then listed once.
fn workflows(repo: &Repo, dir: &Path, owner: &Owner, out: &mut Vec<Skill>) {
    for (file, _) in repo.list(dir).into_iter().filter(|(file, _)| file.ends_with(".js")) {
        let Some(script) = Skill::read(repo, dir.join(&file), &file, owner) else { continue };
        let Some((name, text)) = workflows::meta(&script.text) else { continue };
        if let (true, Ok(front)) =
            (out.iter().all(|other| other.name != name), Frontmatter::read(&text))
        {
            out.push(Skill { name, text, front, ..script });
        }
    }
}
