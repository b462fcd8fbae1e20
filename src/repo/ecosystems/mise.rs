//! The tasks that mise finds in its configs and in its directories of scripts.

use serde_json::Value;

use super::formats;
use super::task_table::TaskTable;
use super::tasks::Tasks;
use crate::base::paths;
use crate::base::store::Kind;
use crate::markdown::claims::TaskClaim;
use crate::repo::{Files, Known};

pub const TABLE: TaskTable = TaskTable {
    tasks: &["tasks"],
    aliases: &["tasks/*/alias"],
    includes: &["task_config/includes"],
    finish: add_file_tasks,
    ..TaskTable::TOML
};

const TASK_DIRS: [&str; 5] =
    ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

fn add_file_tasks(files: &dyn Files, path: &str, _: &Value, tasks: &mut Tasks) -> Known<()> {
    let mut dirs = TASK_DIRS.map(|dir| paths::child(paths::parent(path), dir)).to_vec();
    while let Some(dir) = dirs.pop() {
        for (path, kind) in files.children(&dir)?.iter() {
            if *kind == Kind::Dir {
                dirs.push(path.clone());
            } else if let Some(name) = file_task(path) {
                tasks.define(&name);
            }
        }
    }
    Ok(())
}

/// The task that a script in a directory of tasks defines. It needs no config beside it.
fn file_task(path: &str) -> Option<String> {
    let is_task_dir = |dir: &&str| TASK_DIRS.iter().any(|name| paths::ends_with(dir, name));
    let name = paths::below(paths::parents(path).find(is_task_dir)?, path)?;
    Some(name.split('.').next()?.trim_end_matches("/_default").replace('/', ":"))
}

/// mise merges the configs of every directory above, and a task's file may give it an alias.
pub fn is_in_another_config(files: &dyn Files, _: &str, task: &TaskClaim) -> Known<bool> {
    for path in files.matching(&|path| path.contains("mise"))? {
        let is_config = paths::extension(&path) == "toml";
        if !is_config && !path.contains("tasks/") {
            continue;
        }
        let Some(text) = formats::text(files, &path)? else { continue };
        let is_alias = |line: &str| line.contains("alias") && line.contains(&task.name);
        if text.lines().any(is_alias)
            || file_task(&path).as_ref() == Some(&task.name)
            || is_config && TABLE.read(files, &path, &text)?.defines(&task.name)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}
