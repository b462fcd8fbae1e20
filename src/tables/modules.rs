//! The servers and skills that a file's tables list.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::base::paths;
use crate::project::agents::claude::mcp::{self, McpServer};
use crate::project::agents::claude::settings::ClientSettings;
use crate::project::agents::claude::skills::{self, SKILL_FILE, Skill, SkillOwner};
use crate::repo::Repo;

/// Defaults for `standards-*` skills that are older than the `file_extensions` key.
const USUAL_EXTENSIONS: [(&str, &str); 7] = [
    ("python", ".py"),
    ("javascript", ".js .mjs .cjs"),
    ("typescript", ".ts .tsx .jsx"),
    ("shell", ".sh .bash"),
    ("java", ".java"),
    ("kotlin", ".kt .kts"),
    ("gradle", ".gradle.kts .gradle"),
];

/// An MCP server or a skill.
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
struct InstallerRecord {
    #[serde(default)]
    mcp: Vec<String>,
    #[serde(default)]
    skills: Vec<String>,
}

impl Modules {
    /// For the file at this real path.
    pub fn of(repo: &Repo, file: &Path) -> Result<Self> {
        let env = &repo.env;
        let mut user_dirs = [&env.installer.claude_dir, &env.config_dir].into_iter().flatten();
        let holds_file = |dir: &&PathBuf| {
            let user_file = dir.join("CLAUDE.md");
            repo.real_path(&user_file).unwrap_or(user_file) == file
        };
        let mut modules = match user_dirs.find(holds_file) {
            Some(dir) => {
                let record = env.installer.installed_file.clone();
                match repo.disk.read_json(&record.unwrap_or_else(|| dir.join("installed.json")))? {
                    Some(record) => Self::from_installer(repo, dir, &record),
                    None => Self::from_user_settings(repo)?,
                }
            }
            None => Self::from_project(repo, file)?,
        };
        for list in [&mut modules.servers, &mut modules.skills] {
            let mut seen = HashSet::new();
            list.retain(|module| seen.insert(module.name.clone()));
        }
        Ok(modules)
    }

    fn from_installer(repo: &Repo, dir: &Path, installed: &InstallerRecord) -> Self {
        let custom = repo.env.installer.custom_dir.clone().unwrap_or_else(|| dir.join("custom"));
        let bare = |name: &str| name.trim_start_matches("custom:").to_owned();
        let server = |name: String| {
            let metadata = repo.disk.read_json::<Value>(&custom.join(format!("mcp/{name}.json")));
            let metadata = metadata.ok().flatten().unwrap_or_default();
            let description = metadata["description"].as_str().map(str::to_owned);
            Module::from(McpServer { name, description })
        };
        let skill = |name: String| {
            // A name may be listed both bare and as custom.
            let is_custom = installed.skills.contains(&format!("custom:{name}"));
            let mut homes = is_custom.then_some(custom.as_path()).into_iter().chain([dir]);
            let found = homes.find_map(|home| {
                let path = home.join("skills").join(&name).join(SKILL_FILE);
                Skill::read(repo, path, &name, &SkillOwner::User)
            });
            Module::skill(&name, found.as_ref(), format!("~/.claude/skills/{name}/{SKILL_FILE}"))
        };
        Self {
            servers: installed.mcp.iter().map(|name| server(bare(name))).collect(),
            skills: installed.skills.iter().map(|name| skill(bare(name))).collect(),
        }
    }

    /// Ignores the project's settings, so that the result is the same from every project.
    fn from_user_settings(repo: &Repo) -> Result<Self> {
        let mut settings = ClientSettings::read(repo);
        settings.layers.retain(|(file, _)| file.parent() == repo.env.config_dir.as_deref());
        let (mut skills, plugins) = skills::of_user(repo, &settings)?;
        let mut servers = mcp::of_user(repo)?;
        for plugin in plugins.iter().filter(|plugin| plugin.is_enabled) {
            servers.extend(mcp::of_plugin(repo, plugin)?);
        }
        skills.retain(|skill| skill.plugin().is_none_or(|plugin| plugin.is_enabled));
        let from_home = |path: &Path| paths::inside(repo.env.home.as_ref()?, path);
        Ok(Self::sorted(servers, skills, |path| {
            from_home(path).map_or_else(|| path.display().to_string(), |rest| format!("~/{rest}"))
        }))
    }

    /// What every clone has: nothing that git ignores, and no link that leaves the project.
    fn from_project(repo: &Repo, file: &Path) -> Result<Self> {
        let has_own = |dir: &&Path| {
            [".mcp.json", ".claude/skills"].iter().any(|name| repo.kind(&dir.join(name)).is_some())
        };
        let mut dirs = file.ancestors().skip(1).take_while(|dir| dir.starts_with(repo.root()));
        let dir = dirs.find(has_own).unwrap_or(repo.root());
        let is_shipped = |path: &Path| {
            repo.real_path(path)
                .is_some_and(|real| real.starts_with(repo.root()) && !repo.keeps_private(&real))
        };
        let list = dir.join(".mcp.json");
        let servers = if is_shipped(&list) { mcp::of_project(repo, &list)? } else { Vec::new() };
        let mut skills = skills::of_dir(repo, dir);
        skills.retain(|skill| is_shipped(&skill.path));
        Ok(Self::sorted(servers, skills, |path| repo.display(path)))
    }

    fn sorted(
        mut servers: Vec<McpServer>,
        mut skills: Vec<Skill>,
        show: impl Fn(&Path) -> String,
    ) -> Self {
        servers.sort_by(|a, b| a.name.cmp(&b.name));
        skills.retain(|skill| !skill.is_command);
        skills.sort_by_cached_key(Skill::id);
        let module = |skill: &Skill| Module::skill(&skill.id(), Some(skill), show(&skill.path));
        Self {
            servers: servers.into_iter().map(Module::from).collect(),
            skills: skills.iter().map(module).collect(),
        }
    }
}

impl Module {
    fn skill(name: &str, skill: Option<&Skill>, path: String) -> Self {
        let mut lists = skill.map(|it| it.front.strings("file_extensions")).unwrap_or_default();
        let language = name.strip_prefix("standards-");
        if lists.is_empty()
            && let Some((_, usual)) = USUAL_EXTENSIONS.iter().find(|(it, _)| Some(*it) == language)
        {
            lists.push((*usual).to_owned());
        }
        let extensions = lists.iter().flat_map(|list| list.split([',', ' ']));
        Self {
            name: name.to_owned(),
            kind: skill.and_then(|skill| skill.front.string("type")),
            description: skill.and_then(Skill::description),
            extensions: extensions.filter(|it| !it.is_empty()).map(str::to_owned).collect(),
            path,
        }
    }
}

impl From<McpServer> for Module {
    fn from(server: McpServer) -> Self {
        Self {
            name: server.name,
            description: server.description.filter(|text| !text.trim().is_empty()),
            ..Self::default()
        }
    }
}
