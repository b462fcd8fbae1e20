//! The files that wire hooks, servers and permissions into the client: which they are, and where
//! in them the hooks stand.

use crate::markdown::json::Json;
use crate::markdown::{frontmatter, yaml};

pub const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";
pub const PROJECT_FILES: &[&str] =
    &[".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];
pub const PLUGIN_FILES: &[&str] = &[PLUGIN_MANIFEST, "hooks/hooks.json", ".mcp.json"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WiringFormat {
    Settings,
    Servers,
    /// The frontmatter of a project's skill.
    Skill,
    /// That of a project's command or subagent.
    CommandOrSubagent,
    Manifest,
    PluginHooks,
    PluginSkill,
    /// The client ignores the hooks in these.
    PluginCommandOrSubagent,
}

#[derive(Clone, Copy)]
pub struct WiringFile<'a> {
    pub format: WiringFormat,
    /// The directory of its project or plugin.
    pub home: &'a str,
    /// What `CLAUDE_PLUGIN_ROOT` stands for. In a project's skill, that is the skill's folder.
    pub plugin_root: &'a str,
}

impl WiringFile<'_> {
    pub fn is_json(self) -> bool {
        use WiringFormat::{Manifest, PluginHooks, Servers, Settings};
        matches!(self.format, Settings | Servers | Manifest | PluginHooks)
    }

    /// Whether it takes effect only in sessions that start in `home`.
    pub fn is_a_projects(self) -> bool {
        use WiringFormat::{CommandOrSubagent, Settings, Skill};
        matches!(self.format, Settings | Skill | CommandOrSubagent)
    }

    /// Of frontmatter, only the key `hooks`, since the client is lenient with the others.
    pub fn parse(self, text: &str) -> Json<'_> {
        if self.is_json() {
            return Json::parse(text);
        }
        match frontmatter::entry(text, "hooks") {
            Some(entry) => yaml::with_positions(text, entry),
            None => Json::Missing,
        }
    }

    /// Each value that should map events to hooks. A manifest may list several, and paths.
    pub fn hook_tables<'j, 't>(self, file: &'j Json<'t>) -> &'j [Json<'t>] {
        match (self.format, file.get("hooks")) {
            (WiringFormat::Servers | WiringFormat::PluginCommandOrSubagent, _) => &[],
            (WiringFormat::Manifest, Json::Array(tables)) => tables,
            (_, table) => std::slice::from_ref(table),
        }
    }
}
