//! The servers and skills that a file's tables list.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::base::env::Env;
use crate::project::agents::claude::mcp::{self, Server};
use crate::project::agents::claude::settings::ClientSettings;
use crate::project::agents::claude::skills::{self, Owner, SKILL_FILE, Skill};
use crate::repo::Repo;

/// For `standards-*` skills from before `file_extensions`.
const USUAL_EXTENSIONS: [(&str, &str); 7] = [
    ("python", ".py"),
    ("javascript", ".js .mjs .cjs"),
    ("typescript", ".ts .tsx .jsx"),
    ("shell", ".sh .bash"),
    ("java", ".java"),
    ("kotlin", ".kt .kts"),
    ("gradle", ".gradle.kts .gradle"),
];

#[derive(Default)]
pub(super) struct Module {
    pub name: String,
    pub kind: Option<String>,
    pub description: Option<String>,
    pub extensions: Vec<String>,
    /// Where the model is told to read it.
    pub path: String,
}

pub struct Modules {
    pub(super) servers: Vec<Module>,
    pub(super) skills: Vec<Module>,
}

/// claude-code-setup's record of what it installed.
#[derive(Deserialize)]
struct Installed {
    #[serde(default)]
    mcp: Vec<String>,
    #[serde(default)]
    skills: Vec<String>,
}

/// The user's own instruction file.
pub fn user_file(env: &Env) -> Option<PathBuf> {
    Some(env.installer.claude_dir.as_ref().or(env.config_dir.as_ref())?.join("CLAUDE.md"))
}

impl Modules {
    /// For the file at this real path.
    pub fn of(repo: &Repo, file: &Path) -> Result<Self> {
        let env = &repo.env;
        let mut user_dirs = [&env.installer.claude_dir, &env.config_dir].into_iter().flatten();
        let mut modules = match user_dirs.find(|dir| {
            repo.real_path(&dir.join("CLAUDE.md")).unwrap_or(dir.join("CLAUDE.md")) == file
        }) {
            Some(dir) => {
                let record = env
                    .installer
                    .installed_file
                    .clone()
                    .unwrap_or_else(|| dir.join("installed.json"));
                match repo.disk.read_json(&record)? {
                    Some(installed) => Self::by_installer(repo, dir, &installed),
                    None => Self::by_client(repo)?,
                }
            }
            None => Self::shipped(repo, file)?,
        };
        for list in [&mut modules.servers, &mut modules.skills] {
            let mut seen = HashSet::new();
            list.retain(|module| seen.insert(module.name.clone()));
        }
        Ok(modules)
    }

    fn by_installer(repo: &Repo, dir: &Path, installed: &Installed) -> Self {
        let custom = repo.env.installer.custom_dir.clone().unwrap_or_else(|| dir.join("custom"));
        let bare = |name: &str| name.trim_start_matches("custom:").to_owned();
        let server = |name: String| {
            let metadata = repo.disk.read_json::<Value>(&custom.join(format!("mcp/{name}.json")));
            let description = metadata
                .ok()
                .flatten()
                .and_then(|file| Some(file["description"].as_str()?.to_owned()));
            Module::from(Server { name, description })
        };
        let skill = |name: String| {
            // A name may be listed both bare and as custom.
            let is_custom = installed.skills.contains(&format!("custom:{name}"));
            let mut homes = is_custom.then_some(custom.as_path()).into_iter().chain([dir]);
            let found = homes.find_map(|home| {
                Skill::read(
                    repo,
                    home.join("skills").join(&name).join(SKILL_FILE),
                    &name,
                    &Owner::User,
                )
            });
            Module::skill(&name, found.as_ref(), format!("~/.claude/skills/{name}/{SKILL_FILE}"))
        };
        Self {
            servers: installed.mcp.iter().map(|name| server(bare(name))).collect(),
            skills: installed.skills.iter().map(|name| skill(bare(name))).collect(),
        }
    }

    /// By the user's settings alone, so that it is the same from every project.
    fn by_client(repo: &Repo) -> Result<Self> {
        let mut settings = ClientSettings::read(repo);
        settings.layers.retain(|(file, _)| file.parent() == repo.env.config_dir.as_deref());
        let (skills, plugins) = skills::of_user(repo, &settings)?;
        let mut servers = mcp::of_user(repo)?;
        for plugin in plugins.iter().filter(|plugin| plugin.is_enabled) {
            servers.extend(mcp::of_plugin(repo, plugin)?);
        }
        let enabled = skills
            .into_iter()
            .filter(|skill| skill.plugin().is_none_or(|plugin| plugin.is_enabled));
        let from_home = |path: &Path| {
            repo.env.home.as_ref().and_then(|home| crate::base::paths::inside(home, path))
        };
        Ok(Self::sorted(servers, enabled, |path| {
            from_home(path).map_or_else(|| path.display().to_string(), |rest| format!("~/{rest}"))
        }))
    }

    /// What every clone has: nothing that git ignores, and no link that leaves the project.
    fn shipped(repo: &Repo, file: &Path) -> Result<Self> {
        let has_own = |dir: &&Path| {
            [".mcp.json", ".claude/skills"].iter().any(|name| repo.kind(&dir.join(name)).is_some())
        };
        let dir = file
            .ancestors()
            .skip(1)
            .take_while(|dir| dir.starts_with(repo.root()))
            .find(has_own)
            .unwrap_or(repo.root());
        let is_shipped = |path: &Path| {
            repo.real_path(path)
                .is_some_and(|real| real.starts_with(repo.root()) && !repo.keeps_private(&real))
        };
        let list = dir.join(".mcp.json");
        let servers = if is_shipped(&list) { mcp::of_project(repo, &list)? } else { Vec::new() };
        let skills = skills::of_dir(repo, dir).into_iter().filter(|skill| is_shipped(&skill.path));
        Ok(Self::sorted(servers, skills, |path| repo.display(path)))
    }

    fn sorted(
        servers: Vec<Server>,
        skills: impl Iterator<Item = Skill>,
        show: impl Fn(&Path) -> String,
    ) -> Self {
        let skills = skills
            .filter(|skill| !skill.is_command)
            .map(|skill| Module::skill(&skill.id(), Some(&skill), show(&skill.path)));
        let mut modules = Self {
            servers: servers.into_iter().map(Module::from).collect(),
            skills: skills.collect(),
        };
        [&mut modules.servers, &mut modules.skills]
            .into_iter()
            .for_each(|list| list.sort_by(|a, b| a.name.cmp(&b.name)));
        modules
    }
}

impl Module {
    fn skill(name: &str, skill: Option<&Skill>, path: String) -> Self {
        let mut extensions =
            skill.map(|skill| skill.front.strings("file_extensions")).unwrap_or_default();
        if extensions.is_empty() {
            let usual = USUAL_EXTENSIONS
                .iter()
                .filter(|(language, _)| name.strip_prefix("standards-") == Some(language));
            extensions.extend(usual.map(|(_, extensions)| (*extensions).to_owned()));
        }
        let extensions = extensions
            .iter()
            .flat_map(|list| list.split([',', ' ']))
            .filter(|each| !each.is_empty());
        Self {
            name: name.to_owned(),
            kind: skill.and_then(|skill| skill.front.string("type")),
            description: skill.and_then(Skill::description),
            extensions: extensions.map(str::to_owned).collect(),
            path,
        }
    }
}

impl From<Server> for Module {
    fn from(server: Server) -> Self {
        Self {
            name: server.name,
            description: server.description.filter(|text| !text.trim().is_empty()),
            ..Self::default()
        }
    }
}
