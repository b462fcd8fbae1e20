//! The subagents that the client finds, and their lines in the listing that the model is sent.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use super::listing::{Availability, project_dirs};
use super::plugins::Plugin;
use super::settings::ClientSettings;
use super::skills::{self, Skill, SkillOwner};
use crate::repo::Repo;

/// The client's built-in subagents, with the length of each one's line in the listing.
const BUILT_INS: [(&str, usize); 5] = [
    ("claude", 133),
    ("Explore", 540),
    ("general-purpose", 310),
    ("Plan", 365),
    ("statusline-setup", 112),
];

pub struct Subagent {
    /// Read like a command's file. Its `name` is the subagent's name.
    pub file: Skill,
    pub availability: Availability,
}

/// In order of precedence: the project's, the user's, then the plugins'.
pub fn find(repo: &Repo, settings: &ClientSettings, plugins: &[Rc<Plugin>]) -> Vec<Subagent> {
    let mut files = Vec::new();
    for dir in project_dirs(repo) {
        files.extend(in_folder(repo, &dir.join(".claude/agents"), &SkillOwner::Project));
    }
    if let Some(config) = &repo.env.config_dir {
        files.extend(in_folder(repo, &config.join("agents"), &SkillOwner::User));
    }
    files.extend(plugins.iter().flat_map(|plugin| of_plugin(repo, plugin)));

    let mut taken = HashSet::new();
    let with_availability = |file: Skill| {
        let availability = if file.plugin().is_some_and(|plugin| !plugin.is_enabled) {
            Availability::PluginDisabled
        } else if is_denied(&file.id(), settings) {
            Availability::Denied
        } else if taken.insert(file.id()) {
            Availability::Listed
        } else {
            Availability::Shadowed
        };
        Subagent { file, availability }
    };
    files.into_iter().map(with_availability).collect()
}

/// The characters of the built-in subagents that none of `others` replaces.
pub fn built_in_cost(others: &[Subagent], settings: &ClientSettings) -> usize {
    let is_listed = |name: &str| {
        !is_denied(name, settings) && others.iter().all(|other| other.file.id() != name)
    };
    BUILT_INS.iter().filter(|(name, _)| is_listed(name)).map(|(_, cost)| cost).sum()
}

/// Outside a plugin, a file needs both a name and a description.
fn in_folder(repo: &Repo, dir: &Path, owner: &SkillOwner) -> Vec<Skill> {
    let named = |file: Skill| {
        file.description()?;
        Some(Skill { name: file.field("name")?, ..file })
    };
    skills::markdown_files(repo, dir, owner).into_iter().filter_map(named).collect()
}

fn of_plugin(repo: &Repo, plugin: &Rc<Plugin>) -> Vec<Skill> {
    let mut files = skills::plugin_components(repo, plugin, "agents");
    // A declared name replaces the file's name, but not the folders in front of it.
    for file in &mut files {
        if let Some(name) = file.field("name") {
            let folders = file.name.rfind(':').map_or(0, |at| at + 1);
            file.name.replace_range(folders.., &name);
        }
    }
    files
}

fn is_denied(name: &str, settings: &ClientSettings) -> bool {
    let lists = settings.layers.iter().filter_map(|(_, it)| it["permissions"]["deny"].as_array());
    let rule = format!("Agent({name})");
    lists.flatten().any(|other| *other == *rule)
}

/// The items of a frontmatter list, which may also be written as one string.
pub fn items(file: &Skill, key: &str) -> Vec<String> {
    let mut found = Vec::new();
    for text in file.front.strings(key) {
        // Do not split inside parentheses, as in `Bash(git *)`.
        let mut is_inside = false;
        let parts = text.split(|c| {
            is_inside = c == '(' || is_inside && c != ')';
            !is_inside && matches!(c, ',' | ' ')
        });
        found.extend(parts.filter(|part| !part.is_empty()).map(str::to_owned));
    }
    found
}

/// A subagent's line in the listing. Unlike a skill's, its description is never cut.
pub fn line(file: &Skill) -> String {
    let description = match (file.front.string("description"), file.plugin()) {
        (Some(text), _) => text.replace("\\n", "\n"),
        (None, Some(plugin)) => format!("Agent from {} plugin", plugin.name),
        (None, None) => String::new(),
    };
    let (mut allowed, denied) = (items(file, "tools"), items(file, "disallowedTools"));
    let tools = if !allowed.is_empty() && !allowed.iter().any(|tool| tool == "*") {
        allowed.retain(|tool| !denied.contains(tool));
        allowed.join(", ")
    } else if denied.is_empty() {
        "All tools".to_owned()
    } else {
        format!("All tools except {}", denied.join(", "))
    };
    format!("- {}: {description} (Tools: {tools})\n", file.id())
}
