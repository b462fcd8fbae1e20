//! Describes an agent: how it loads instruction files, and how it runs hooks.

use std::path::Path;

use super::{Addition, Proposal, ToolCall};
use crate::base::paths;
use crate::repo::Repo;

pub struct Agent {
    /// Its name in `SKILL_CLIENT`, and after `--` on a hook's command line.
    pub id: &'static str,
    /// What it reads in its config directory, before anything else.
    pub user_places: &'static [InstructionLocation],
    /// What it reads in each directory, in order.
    pub places: &'static [InstructionLocation],
    /// Whether it stops at the first file in a directory that has text.
    pub takes_first_only: bool,
    /// More names for a directory's one file, which its settings give and which come after `places`.
    pub configured_names: Option<fn(&Repo) -> Vec<String>>,
    /// The files that it reads where none of the files in `places` applies.
    pub fallbacks: &'static [&'static str],
    pub reads_above_root: bool,
    /// Whether it is known to read nothing else, so that any other file is proved not to load.
    pub is_exhaustive: bool,
    /// The directory of a project that holds its `skills`, `commands` and `agents`.
    pub extensions_dir: &'static str,
    /// The file to create in a project that has none.
    pub new_file: &'static str,
    /// The most bytes of one file that are read.
    pub file_limit: u64,
    /// The most bytes that are read of all the launch files together, under its settings.
    pub launch_limit: Option<fn(&Repo) -> usize>,
    pub imports: Option<Imports>,
    /// Whether the atlas maps its skills.
    pub has_atlas: bool,
    pub edit_tools: &'static [&'static str],
    pub shell_tools: &'static [&'static str],
    /// The tools after which a skill, a subagent or a nested file may have loaded.
    pub loading_tools: &'static [&'static str],
    /// The tools that fail when a path does not exist.
    pub reading_tools: &'static [&'static str],
    /// Whether `replay` also understands edits that come through a shell tool.
    pub edits_through_shell: bool,
    /// What a call would do to Markdown files; nothing, if the call is not one of its edits.
    pub replay: fn(&ToolCall) -> Vec<Proposal>,
    /// What a call has written to Markdown files, given the tool's response.
    pub additions: fn(&ToolCall, &serde_json::Value) -> Vec<Addition>,
    pub hooks: Hooks,
}

/// Where an agent looks for instructions, relative to the directory that it is reading.
#[derive(Clone, Copy)]
pub enum InstructionLocation {
    /// A file that the whole team gets.
    Shared(&'static str),
    /// A file that stays on one machine.
    Local(&'static str),
    /// A directory of rules, each of which may be scoped by globs.
    Rules(&'static str),
}

/// How an agent follows `@path` imports.
pub struct Imports {
    pub hops: usize,
    /// It skips a file with any other extension, and takes one that has none.
    pub extensions: &'static [&'static str],
}

pub struct Hooks {
    pub events: &'static [&'static str],
    /// Whether a handler can be limited to certain paths or commands.
    pub has_filters: bool,
    /// Whether it prints a hook's output after a compaction as it is.
    pub prints_raw_after_compaction: bool,
    /// The variable that holds the plugin's directory.
    pub root_variable: &'static str,
    pub handler: Handler,
}

/// How a handler names its command.
#[derive(Clone, Copy)]
pub enum Handler {
    /// A program and a list of arguments.
    Exec,
    /// A shell command line, which also passes the agent's id to the hook.
    Shell,
}

impl Agent {
    /// The names in `places` that are single files.
    pub fn files(&self) -> impl Iterator<Item = &'static str> {
        self.places.iter().filter_map(|place| match place {
            InstructionLocation::Shared(name) | InstructionLocation::Local(name) => Some(*name),
            InstructionLocation::Rules(_) => None,
        })
    }

    /// Whether it would read a file by its name and place alone.
    pub fn reads(&self, path: &str) -> bool {
        let is_at = |place: &InstructionLocation| match place {
            InstructionLocation::Shared(name) | InstructionLocation::Local(name) => {
                paths::ends_with(path, name)
            }
            InstructionLocation::Rules(rules) => {
                path.ends_with(".md")
                    && paths::parents(path).any(|dir| paths::ends_with(dir, rules))
            }
        };
        self.places.iter().any(is_at)
            || self.fallbacks.iter().any(|name| paths::ends_with(path, name))
    }

    /// Whether it tells a hook of each file that it loads.
    pub fn reports_loads(&self) -> bool {
        self.hooks.events.contains(&"InstructionsLoaded")
    }
}

impl Imports {
    pub fn accepts(&self, path: &Path) -> bool {
        let Some(extension) = path.extension() else { return true };
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}
