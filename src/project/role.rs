//! What a file is to an agent, which decides what its paths are relative to.

use crate::base::paths;
use crate::project::agents::claude::skills::SKILL_FILE;
use crate::project::agents::claude::wiring_file::{PLUGIN_MANIFEST, WiringFile, WiringFormat};
use crate::project::agents::{self, PEERS, claude};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Role {
    /// The directory that the file gives instructions for.
    pub home: String,
    /// The directory of the skill that it belongs to.
    pub skill: Option<String>,
    /// The directory of the plugin that it belongs to.
    pub plugin: Option<String>,
    /// Files of its kind are often copied between projects: skills, commands, subagents and other
    /// agents' rules. What one says need never have been true of this project.
    pub is_portable: bool,
    /// It came from another repository, and an update would overwrite it.
    pub is_installed: bool,
    /// The instruction file whose index names it, and whose text it holds.
    pub moved_from: Option<String>,
}

impl Role {
    /// `name` is a path from the root, and `exists` tells whether another is there.
    pub fn of(name: &str, exists: impl Fn(&str) -> bool) -> Self {
        let dirs = || paths::parents(name);
        let is_called = |dir: &&str, names: &[&str]| names.contains(&paths::name(dir));
        let in_collection = |dir: &&str| is_called(dir, &["skills", "commands", "agents"]);
        let mut role = Self::default();
        if paths::name(name) == SKILL_FILE || dirs().any(|dir| is_called(&dir, &["skills"])) {
            role.skill =
                dirs().find(|dir| exists(&paths::child(dir, SKILL_FILE))).map(str::to_owned);
        }
        if role.skill.is_some() || name.ends_with(".json") || dirs().any(|dir| in_collection(&dir))
        {
            let is_plugin = |dir: &&str| exists(&paths::child(dir, PLUGIN_MANIFEST));
            role.plugin = dirs().find(is_plugin).map(str::to_owned);
        }
        let is_extension = |dir: &str| {
            let owner = paths::parent(dir);
            in_collection(&dir)
                && (agents::is_config_dir(paths::name(owner))
                    || role.plugin.as_deref() == Some(owner))
        };
        let is_a_peers_rule = PEERS.iter().any(|peer| peer.has_rule(name));
        role.is_portable = role.skill.is_some() || dirs().any(is_extension) || is_a_peers_rule;

        let config_dir = dirs().find(|dir| agents::is_config_dir(paths::name(dir)));
        role.home = match (config_dir, &role.plugin) {
            (Some(dir), _) => paths::parent(dir).to_owned(),
            (None, Some(plugin)) if role.is_portable => plugin.clone(),
            (None, _) if role.is_portable => String::new(),
            (None, _) => paths::parent(name).to_owned(),
        };
        role
    }

    /// `None` for a file in which the client looks for no hooks, servers or permissions.
    pub fn wiring<'a>(&'a self, name: &'a str) -> Option<WiringFile<'a>> {
        let dir = paths::parent(name);
        let (format, home) = match (paths::name(dir), paths::name(name)) {
            (_, ".mcp.json") => (WiringFormat::Servers, dir),
            (".claude", "settings.json" | "settings.local.json") => {
                (WiringFormat::Settings, paths::parent(dir))
            }
            (".claude-plugin", "plugin.json") => (WiringFormat::Manifest, paths::parent(dir)),
            // A manifest may name any file for its hooks.
            _ if name.ends_with(".json") => (WiringFormat::PluginHooks, self.plugin.as_deref()?),
            _ => (self.frontmatter_format(name)?, self.home.as_str()),
        };
        let plugin_root = if format == WiringFormat::Skill { dir } else { home };
        Some(WiringFile { format, home, plugin_root })
    }

    fn frontmatter_format(&self, name: &str) -> Option<WiringFormat> {
        let config_dir = paths::parents(name).find(|dir| agents::is_config_dir(paths::name(dir)));
        let plugin = self.plugin.as_deref().filter(|_| config_dir.is_none());
        if paths::name(name) == SKILL_FILE {
            return Some(if plugin.is_some() {
                WiringFormat::PluginSkill
            } else {
                WiringFormat::Skill
            });
        }
        let own_dir = config_dir.filter(|dir| paths::name(dir) == claude::AGENT.extensions_dir);
        let (folder, _) = paths::below(plugin.or(own_dir)?, name)?.split_once('/')?;
        match (folder, plugin) {
            ("commands" | "agents", None) => Some(WiringFormat::CommandOrSubagent),
            ("commands" | "agents", Some(_)) => Some(WiringFormat::PluginCommandOrSubagent),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn role(name: &str) -> (String, Option<String>, bool) {
        let files =
            ["ui/.claude/skills/a/SKILL.md", "p/skills/b/SKILL.md", "p/.claude-plugin/plugin.json"];
        let role = Role::of(name, |path| files.contains(&path));
        (role.home, role.skill, role.is_portable)
    }

    #[test]
    fn instructions_speak_for_their_directory() {
        for name in
            ["ui/CLAUDE.md", "ui/.claude/rules/a/b.md", "ui/.github/copilot-instructions.md"]
        {
            assert_eq!(role(name), ("ui".to_owned(), None, false), "{name}");
        }
        assert_eq!(role("src/commands/CLAUDE.md"), ("src/commands".to_owned(), None, false));
    }

    #[test]
    fn extensions_speak_for_their_project_or_plugin() {
        let skill = Some("ui/.claude/skills/a".to_owned());
        assert_eq!(role("ui/.claude/skills/a/references/x.md"), ("ui".to_owned(), skill, true));
        assert_eq!(
            role("p/skills/b/SKILL.md"),
            ("p".to_owned(), Some("p/skills/b".to_owned()), true)
        );
        assert_eq!(role("p/commands/c.md"), ("p".to_owned(), None, true));
        assert_eq!(role(".cursor/rules/c.mdc"), (String::new(), None, true));
    }
}
