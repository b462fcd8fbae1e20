//! The runners whose manifests are data, one row each.
//!
//! To add one:
//!
//! 1. Write its row. `Runner` and `TaskTable` describe the fields.
//! 2. Rule out false errors: the nearest manifest is taken to list every task. List keys that bring
//!    in tasks under `includes`. If the tool reads other files too, look for them in `finish` and
//!    call `leave_open`, as Deno's row does. Try the row against the real tool.
//! 3. Add cases to tests/rules/cases/runners.txt, and name it in docs/checks.md.
//! 4. Run `make generated`, since `watched` is part of the hooks' filters.
//!
//! A runner that needs code is a family instead, with a line in `FAMILIES`. just.rs is a model.

use std::iter::once;

use serde_json::Value;

use super::formats::{self, entries};
use super::runner::{Parser, Runner};
use super::task_table::TaskTable;
use super::tasks::Tasks;
use super::{angular, compose, mise, task};
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known, Unknown};

pub struct DataRunner {
    /// The words that stand before a task's name. Empty where a family reads the command.
    pub commands: &'static [&'static str],
    /// The same, where the name may also be one of the program's own commands. Such a name is
    /// reported only if the manifest once defined it.
    pub shorthands: &'static [&'static str],
    /// How the flags start that make it read another manifest. A command with one is not judged.
    pub redirecting_flags: &'static [&'static str],
    /// Globs for the names of its manifests. An edit to one starts an audit.
    pub watched: &'static [&'static str],
    pub runner: Runner,
}

/// What a row leaves out.
const ROW: DataRunner = DataRunner {
    commands: &[],
    shorthands: &[],
    redirecting_flags: &[],
    watched: &[],
    runner: Runner::PLAIN,
};

pub const DATA_RUNNERS: &[DataRunner] = &[
    DataRunner {
        watched: &["angular.json"],
        runner: Runner {
            id: angular::RUNNER,
            noun: "target",
            manifests: &["angular.json"],
            parser: Parser::Table(TaskTable {
                tasks: &["projects/*/architect", "projects/*/targets"],
                finish: angular::note_split_projects,
                ..TaskTable::JSONC
            }),
            plugin_signs: &[("nx.json", "")],
            ..Runner::PLAIN
        },
        ..ROW
    },
    DataRunner {
        watched: &["*compose*"],
        runner: Runner {
            id: compose::RUNNER,
            noun: "service",
            manifests: &[
                "compose.yaml",
                "compose.yml",
                "docker-compose.yml",
                "docker-compose.yaml",
            ],
            parser: Parser::Table(TaskTable {
                tasks: &["services"],
                includes: &["include"],
                finish: compose::note_no_services,
                ..TaskTable::YAML
            }),
            implies: compose::is_in_another_file,
            plugin_signs: &[
                (".env", "COMPOSE_FILE"),
                ("mise.", "COMPOSE_FILE"),
                (".mise.", "COMPOSE_FILE"),
            ],
            ..Runner::PLAIN
        },
        ..ROW
    },
    DataRunner {
        commands: &["composer run", "composer run-script"],
        shorthands: &["composer"],
        redirecting_flags: &["-d", "--working-dir"],
        watched: &["*compose*"],
        runner: Runner {
            id: "composer",
            noun: "script",
            manifests: &["composer.json"],
            parser: Parser::Table(TaskTable {
                tasks: &["scripts"],
                aliases: &["scripts-aliases/*"],
                ..TaskTable::JSON
            }),
            plugin_signs: &[("composer.json", "merge-plugin")],
            ..Runner::PLAIN
        },
    },
    DataRunner {
        commands: &["deno task"],
        watched: &["deno.json*"],
        runner: Runner {
            id: "deno",
            manifests: DENO_MANIFESTS,
            parser: Parser::Table(TaskTable {
                tasks: &["tasks"],
                finish: add_inherited_deno_tasks,
                ..TaskTable::JSONC
            }),
            ..Runner::PLAIN
        },
        ..ROW
    },
    DataRunner {
        commands: &["mise run", "mise r"],
        watched: &["*.toml"],
        runner: Runner {
            id: "mise",
            manifests: &["mise.toml", ".mise.toml"],
            parser: Parser::Table(mise::TABLE),
            implies: mise::is_in_another_config,
            ..Runner::PLAIN
        },
        ..ROW
    },
    DataRunner {
        watched: &["Taskfile*"],
        runner: Runner {
            id: task::RUNNER,
            manifests: &[
                "Taskfile.yml",
                "taskfile.yml",
                "Taskfile.yaml",
                "taskfile.yaml",
                "Taskfile.dist.yml",
                "Taskfile.dist.yaml",
            ],
            parser: Parser::Table(TaskTable {
                tasks: &["tasks"],
                aliases: &["tasks/*/aliases"],
                includes: &["includes/*/flatten"],
                finish: task::add_includes,
                ..TaskTable::YAML
            }),
            ..Runner::PLAIN
        },
        ..ROW
    },
];

impl DataRunner {
    pub fn has_program(&self, program: &str) -> bool {
        let mut all = self.commands.iter().chain(self.shorthands);
        all.any(|words| words.split(' ').next() == Some(program))
    }

    /// The task that a command names. There is no claim if a flag stands before the name.
    pub fn read(&self, doc: &Document, command: &Command) -> Vec<Claim> {
        let redirects = |word: &&str| self.redirecting_flags.iter().any(|it| word.starts_with(it));
        if command.arguments.iter().any(redirects) {
            return Vec::new();
        }
        // The word after the program and its verbs.
        let name_after = |words: &&str| {
            let mut typed = once(command.program).chain(command.arguments.iter().copied());
            let is_typed = words.split(' ').all(|word| typed.next() == Some(word));
            is_typed.then(|| typed.next())
        };
        let is_name = |name: &&str| !name.starts_with(['-', ':']) && *name != self.runner.noun;
        let id = self.runner.id;
        if let Some(name) = self.commands.iter().find_map(name_after) {
            name.filter(is_name).map_or_else(Vec::new, |name| command.runs(doc, id, name, None))
        } else {
            let name = self.shorthands.iter().find_map(name_after).flatten();
            name.filter(is_name).map_or_else(Vec::new, |name| command.may_run(doc, id, name))
        }
    }
}

const DENO_MANIFESTS: &[&str] = &["deno.json", "deno.jsonc", "package.json"];

/// Deno also runs the scripts of `package.json`, and a workspace's member has its root's tasks.
fn add_inherited_deno_tasks(
    files: &dyn Files,
    path: &str,
    _: &Value,
    tasks: &mut Tasks,
) -> Known<()> {
    let package = formats::json_file(files, &paths::child(paths::parent(path), "package.json"))?;
    entries(&package["scripts"]).for_each(|(name, _)| tasks.define(name));
    for dir in paths::parents(path).skip(1) {
        for name in DENO_MANIFESTS {
            if files.has(&paths::child(dir, name))? {
                tasks.leave_open(Unknown::Vague("a workspace's member has its root's tasks too"));
            }
        }
    }
    Ok(())
}
