//! The subagents that the client finds, and their lines in the listing that the model is sent.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use super::listing::{Standing, project_dirs};
use super::plugins::Plugin;
use super::settings::ClientSettings;
use super::skills::{self, Owner, Skill};
use crate::base::store::Kind;
use crate::repo::Repo;

/// Those that ship inside the client, with the characters of each one's line.
const BUILT_INS: [(&str, usize); 5] = [
    ("claude", 133),
    ("Explore", 540),
    ("general-purpose", 310),
    ("Plan", 365),
    ("statusline-setup", 112),
];

pub struct Subagent {
    /// It has a command's form. Its `name` is what the subagent is called by.
    pub file: Skill,
    pub standing: Standing,
}

/// The project's, the user's, then the plugins': the order in which one hides another.
pub fn find(repo: &Repo, settings: &ClientSettings, plugins: &[Rc<Plugin>]) -> Vec<Subagent> {
    let mut files = Vec::new();
    for dir in project_dirs(repo) {
        files.extend(in_folder(repo, &dir.join(".claude/agents"), &Owner::Project));
    }
    if let Some(config) = &repo.env.config_dir {
        files.extend(in_folder(repo, &config.join("agents"), &Owner::User));
    }
    files.extend(plugins.iter().flat_map(|plugin| of_plugin(repo, plugin)));

    let mut taken = HashSet::new();
    let with_standing = |file: Skill| {
        let standing = if file.plugin().is_some_and(|plugin| !plugin.is_enabled) {
            Standing::PluginDisabled
        } else if is_denied(&file.id(), settings) {
            Standing::Denied
        } else if taken.insert(file.id()) {
            Standing::Listed
        } else {
            Standing::Shadowed
        };
        Subagent { file, standing }
    };
    files.into_iter().map(with_standing).collect()
}

/// The characters of the built-in subagents that none of `others` replaces.
pub fn built_in_cost(others: &[Subagent], settings: &ClientSettings) -> usize {
    let is_listed = |name: &str| {
        !is_denied(name, settings) && others.iter().all(|other| other.file.id() != name)
    };
    BUILT_INS.iter().filter(|(name, _)| is_listed(name)).map(|(_, cost)| cost).sum()
}

/// Outside a plugin, a file needs both a name and a description.
fn in_folder(repo: &Repo, dir: &Path, owner: &Owner) -> Vec<Skill> {
    let mut files = Vec::new();
    skills::commands(repo, dir, owner, &mut files);
    let named = |file: Skill| {
        file.description()?;
        Some(Skill { name: declared_name(&file)?, ..file })
    };
    files.into_iter().filter_map(named).collect()
}

fn of_plugin(repo: &Repo, plugin: &Rc<Plugin>) -> Vec<Skill> {
    let (owner, mut files) = (Owner::Plugin(Rc::clone(plugin)), Vec::new());
    for path in plugin.agent_paths() {
        match path.file_stem() {
            Some(name) if repo.kind(&path) == Some(Kind::File) => {
                files.extend(Skill::read(repo, path.clone(), &name.to_string_lossy(), &owner))
            }
            _ => skills::commands(repo, &path, &owner, &mut files),
        }
    }
    // A declared name replaces the file's, and its folders stay in front.
    for file in &mut files {
        if let Some(name) = declared_name(file) {
            let folders = file.name.rfind(':').map_or(0, |at| at + 1);
            file.name.replace_range(folders.., &name);
        }
    }
    files
}

fn declared_name(file: &Skill) -> Option<String> {
    file.front.string("name").filter(|name| !name.trim().is_empty())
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
        // The space in `Bash(git *)` separates nothing.
        let mut is_inside = false;
        let parts = text.split(|c| {
            is_inside = c == '(' || is_inside && c != ')';
            !is_inside && matches!(c, ',' | ' ')
        });
        found.extend(parts.filter(|part| !part.is_empty()).map(str::to_owned));
    }
    found
}

/// What the listing says of a subagent. Unlike a skill's, its description is never cut.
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
