//! mise, and the tasks of its config files and task directories.

use super::family::Family;
use super::formats::{self, entries, items};
use super::tasks::{Runner, Tasks, files_below};
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::shell::Command;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["mise"],
    installers: &["mise"],
    read,
    runners: &[TASKS],
    watched: &["*.toml"],
    ..Family::EMPTY
};

const TASKS: Runner = Runner {
    id: "mise",
    manifests: &["mise.toml", ".mise.toml"],
    parse: tasks,
    implies: is_in_another_config,
    ..Runner::PLAIN
};

const TASK_DIRS: [&str; 5] =
    ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    match command.arguments {
        ["run" | "r", name, ..] if !name.starts_with(['-', ':']) && *name != "task" => {
            command.runs(doc, TASKS.id, name, None)
        }
        _ => Vec::new(),
    }
}

fn tasks(files: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let (toml, mut tasks) = (formats::toml(path, text)?, Tasks::default());
    for (name, task) in entries(&toml["tasks"]) {
        tasks.bodies.insert(name.clone(), task.to_string());
        let aliases = items(&task["alias"]).chain([&task["alias"]]);
        for alias in aliases.filter_map(|alias| alias.as_str()) {
            tasks.define(alias);
        }
    }
    if !toml["task_config"]["includes"].is_null() {
        tasks.leave_open(Unknown::Vague("the config includes other tasks"));
    }
    for dir in TASK_DIRS.map(|dir| paths::child(paths::parent(path), dir)) {
        for name in files_below(files, &dir)?.iter().filter_map(|file| file_task(file)) {
            tasks.define(&name);
        }
    }
    Ok(tasks)
}

/// The task that a script in a directory of tasks defines. It needs no config beside it.
fn file_task(path: &str) -> Option<String> {
    let is_task_dir = |dir: &&str| TASK_DIRS.iter().any(|name| paths::ends_with(dir, name));
    let name = paths::below(paths::parents(path).find(is_task_dir)?, path)?;
    Some(name.split('.').next()?.trim_end_matches("/_default").replace('/', ":"))
}

/// mise merges the configs of every directory above, and a task's file may give it an alias.
fn is_in_another_config(files: &dyn Files, _: &str, task: &TaskClaim) -> Known<bool> {
    for path in files.matching(&|path| path.contains("mise"))? {
        let is_config = paths::extension(&path) == "toml";
        if !is_config && !path.contains("tasks/") {
            continue;
        }
        let Some(text) = formats::text(files, &path)? else { continue };
        let is_alias = |line: &str| line.contains("alias") && line.contains(&task.name);
        if text.lines().any(is_alias)
            || file_task(&path).as_ref() == Some(&task.name)
            || is_config && tasks(files, &path, &text)?.defines(&task.name)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}
