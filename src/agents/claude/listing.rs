//! Which skills the client lists to the model, and what that listing may cost.

use serde::Serialize;

use super::settings::ClientSettings;
use super::skills::{Owner, Skill};

/// Characters for the whole listing. Past them, names stay and descriptions go.
pub const BUDGET: usize = 8_000;
/// The same for a model with a context of a million tokens.
pub const LARGE_BUDGET: usize = 30_000;
/// The client cuts each description here.
const DESCRIPTION_LIMIT: usize = 1_536;
/// What the built-in skills take together. Their real descriptions are inside the client.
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

/// Slash commands of the client's that are no skills, and that projects have had namesakes of.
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

/// Whether the model is told of a skill, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Listed,
    NameOnly,
    UserOnly,
    NoDescription,
    AwaitsPaths,
    Shadowed,
    PluginDisabled,
    SwitchedOff,
}

impl Standing {
    pub fn of(skill: &Skill, settings: &ClientSettings) -> Self {
        let is_user_only = skill.is_user_only();
        match &skill.owner {
            Owner::Plugin(plugin) if !plugin.is_enabled => Self::PluginDisabled,
            Owner::Plugin(_) if is_user_only => Self::UserOnly,
            Owner::Plugin(_) if skill.summary().is_none() => Self::NoDescription,
            Owner::Plugin(_) => Self::Listed,
            _ => match Self::overridden(&skill.name, settings) {
                Self::SwitchedOff => Self::SwitchedOff,
                _ if is_user_only => Self::UserOnly,
                _ if !skill.front.strings("paths").is_empty() => Self::AwaitsPaths,
                standing => standing,
            },
        }
    }

    /// What `skillOverrides` makes of a name. It has no effect on a plugin's skills.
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
        !matches!(self, Self::PluginDisabled | Self::SwitchedOff)
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Listed => "listed to the model",
            Self::NameOnly => "listed by name only",
            Self::UserOnly => "only the user can invoke it",
            Self::NoDescription => "not listed, for lack of a description",
            Self::AwaitsPaths => "listed once a file matches its paths",
            Self::Shadowed => "hidden by another skill of its name",
            Self::PluginDisabled => "its plugin is disabled",
            Self::SwitchedOff => "switched off in skillOverrides",
        }
    }

    /// The characters of the skill's line in the listing.
    pub fn cost(self, skill: &Skill) -> usize {
        let name = "- \n".len() + skill.id().chars().count();
        let described = |text: String| ": ".len() + text.chars().count().min(DESCRIPTION_LIMIT);
        match self {
            Self::Listed => name + skill.summary().map_or(0, described),
            Self::NameOnly => name,
            _ => 0,
        }
    }
}
