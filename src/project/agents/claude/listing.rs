//! Which skills the client lists to the model, and what that listing may cost.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use serde::Serialize;

use super::plugins::{Plugin, qualified_name};
use super::settings::ClientSettings;
use super::skills::{self, Skill, SkillOwner};
use crate::repo::Repo;

/// Characters for the whole listing. Over this, the client drops descriptions and keeps names.
pub const BUDGET: usize = 8_000;
/// The same for a model with a context of a million tokens.
pub const LARGE_BUDGET: usize = 30_000;
/// The client cuts each description here.
pub const DESCRIPTION_LIMIT: usize = 1_536;
/// Without a description, the client uses the file's first line, cut to this length.
const FIRST_LINE_LIMIT: usize = 100;
/// Characters that the built-in skills take in the listing. Their real text is in the client.
pub const BUILT_IN_COST: usize = 6_400;

/// The skills that ship inside the client and are listed, described in our words.
pub const BUILT_INS: [(&str, &str); 13] = [
    ("claude-api", "Build or debug an application on the Claude API or an Anthropic SDK"),
    ("code-review", "Review a diff, branch or pull request for bugs"),
    ("dataviz", "Design a chart, graph, plot or dashboard from data"),
    ("fewer-permission-prompts", "Allow commonly approved commands, to be asked less often"),
    ("init", "Write a first CLAUDE.md that documents the codebase"),
    ("keybindings-help", "Change keyboard shortcuts and key bindings"),
    ("loop", "Repeat a prompt or command at an interval"),
    ("plugin-authoring", "Write or change a Claude Code plugin"),
    ("run", "Launch the project's app to see a change working"),
    ("security-review", "Review the pending changes for security vulnerabilities"),
    ("simplify", "Clean up changed code for reuse, simplicity and efficiency"),
    ("update-config", "Change Claude Code settings: hooks, permissions, environment variables"),
    ("workflow-authoring", "Write a workflow script that coordinates several agents"),
];

/// Built in as well, but for the user alone or only with some accounts.
pub const OTHER_BUILT_INS: [&str; 10] = [
    "artifact-capabilities",
    "artifact-design",
    "artifact-diagramming",
    "batch",
    "debug",
    "deep-research",
    "doctor",
    "run-skill-generator",
    "schedule",
    "verify",
];

/// Built-in slash commands that are not skills, and whose names projects have also used.
const BUILT_IN_COMMANDS: [&str; 14] = [
    "agents",
    "clear",
    "compact",
    "config",
    "context",
    "help",
    "memory",
    "model",
    "plan",
    "pr-comments",
    "release-notes",
    "resume",
    "review",
    "status",
];

/// Whether the client has a skill of this name.
pub fn is_built_in(name: &str) -> bool {
    BUILT_INS.iter().any(|(own, _)| *own == name) || OTHER_BUILT_INS.contains(&name)
}

/// Whether `/name` works without any file.
pub fn is_built_in_command(name: &str) -> bool {
    is_built_in(name) || BUILT_IN_COMMANDS.contains(&name)
}

/// The directories from the start up to the project's root, except the one with the user's config.
pub fn project_dirs(repo: &Repo) -> impl Iterator<Item = &Path> {
    let inside = repo.layout.start.ancestors().take_while(|dir| dir.starts_with(repo.root()));
    inside.filter(|dir| Some(dir.join(".claude")) != repo.env.config_dir)
}

/// What the client finds on disk at launch.
pub struct Library {
    /// In order of precedence: the user's, the project's, then the plugins'.
    pub skills: Vec<(Skill, Availability)>,
    pub plugins: Vec<Rc<Plugin>>,
}

impl Library {
    pub fn find(repo: &Repo, settings: &ClientSettings) -> Result<Self> {
        let (mut files, plugins) = skills::of_user(repo, settings)?;
        files.extend(project_dirs(repo).flat_map(|dir| skills::of_dir(repo, dir)));
        files.sort_by_key(|file| file.plugin().is_some());
        let mut taken = HashSet::new();
        let with_availability = |file: Skill| {
            let availability = Availability::of(&file, settings);
            let is_hidden = availability.is_loadable() && !taken.insert(file.id());
            (file, if is_hidden { Availability::Shadowed } else { availability })
        };
        Ok(Self { skills: files.into_iter().map(with_availability).collect(), plugins })
    }
}

/// Whether the model is told of a skill or a subagent, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Availability {
    Listed,
    NameOnly,
    UserOnly,
    NoDescription,
    AwaitsPaths,
    Shadowed,
    PluginDisabled,
    SwitchedOff,
    /// A subagent that a permission rule forbids.
    Denied,
}

impl Availability {
    fn of(skill: &Skill, settings: &ClientSettings) -> Self {
        let is_user_only = skill.is_user_only();
        match &skill.owner {
            SkillOwner::Plugin(plugin) if !plugin.is_enabled => Self::PluginDisabled,
            SkillOwner::Plugin(_) if is_user_only => Self::UserOnly,
            SkillOwner::Plugin(_) if skill.summary().is_none() => Self::NoDescription,
            SkillOwner::Plugin(_) => Self::Listed,
            _ => match Self::overridden(&skill.name, settings) {
                Self::SwitchedOff => Self::SwitchedOff,
                _ if is_user_only => Self::UserOnly,
                _ if !skill.front.strings("paths").is_empty() => Self::AwaitsPaths,
                availability => availability,
            },
        }
    }

    /// According to the `skillOverrides` setting, which has no effect on a plugin's skills.
    pub fn overridden(name: &str, settings: &ClientSettings) -> Self {
        match settings.get(&["skillOverrides", name]).and_then(|value| value.as_str()) {
            Some("off") => Self::SwitchedOff,
            Some("name-only") => Self::NameOnly,
            Some("user-invocable-only") => Self::UserOnly,
            _ => Self::Listed,
        }
    }

    pub fn is_listed(self) -> bool {
        matches!(self, Self::Listed | Self::NameOnly)
    }

    /// Whether invoking its name does something, for the user at least.
    pub fn is_loadable(self) -> bool {
        !matches!(self, Self::PluginDisabled | Self::SwitchedOff | Self::Denied)
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Listed => "listed to the model",
            Self::NameOnly => "listed by name only",
            Self::UserOnly => "only the user can invoke it",
            Self::NoDescription => "not listed, for lack of a description",
            Self::AwaitsPaths => "listed once a file matches its paths",
            Self::Shadowed => "hidden by another of its name",
            Self::PluginDisabled => "its plugin is disabled",
            Self::SwitchedOff => "switched off in skillOverrides",
            Self::Denied => "a permission rule denies it",
        }
    }

    /// The skill's line in the listing, if it has one.
    pub fn line(self, skill: &Skill) -> Option<String> {
        let name = match alias(skill) {
            Some(alias) => format!("{} ({})", skill.id(), qualified_name(skill.plugin(), &alias)),
            None => skill.id(),
        };
        match self {
            Self::Listed => Some(format!("- {name}: {}\n", listed_description(skill))),
            Self::NameOnly => Some(format!("- {name}\n")),
            _ => None,
        }
    }
}

fn alias(skill: &Skill) -> Option<String> {
    let name = skill.front.string("name")?;
    let is_usable = !name.is_empty() && !name.contains(char::is_whitespace);
    (is_usable && !skill.is_command && name != skill.name && name != skill.id()).then_some(name)
}

fn listed_description(skill: &Skill) -> String {
    let text = match (skill.description(), skill.summary()) {
        (Some(_), Some(summary)) => summary,
        (_, when_to_use) => {
            let first = skill.body().lines().map(str::trim).find(|line| !line.is_empty());
            let first = first.unwrap_or("Skill").trim_start_matches('#').trim_start();
            let parts = [truncate(first, FIRST_LINE_LIMIT, "...")].into_iter().chain(when_to_use);
            parts.collect::<Vec<_>>().join(" - ")
        }
    };
    truncate(&text, DESCRIPTION_LIMIT, "…")
}

/// At most `limit` characters, the mark included.
fn truncate(text: &str, limit: usize, mark: &str) -> String {
    if text.chars().count() <= limit {
        return text.to_owned();
    }
    text.chars().take(limit - mark.chars().count()).chain(mark.chars()).collect()
}
