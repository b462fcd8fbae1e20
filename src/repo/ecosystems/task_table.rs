//! Reads the tasks of a manifest that is data.

use serde_json::Value;

use super::formats::{self, entries, items};
use super::tasks::Tasks;
use crate::repo::{Files, Known, Unknown};

/// Where a manifest keeps its tasks. Each place is a path of keys, in which `*` is any key.
pub struct TaskTable {
    pub format: fn(&str, &str) -> Known<Value>,
    /// Tables whose keys are the tasks' names. A `*` in a name stands for any text.
    pub tasks: &'static [&'static str],
    /// Other names for them: a string, or a list of strings.
    pub aliases: &'static [&'static str],
    /// If one of these is set, there may be tasks that are not read, so none is reported.
    pub includes: &'static [&'static str],
    /// Adds what the places above cannot express. It is given the manifest's path and content.
    pub finish: fn(&dyn Files, &str, &Value, &mut Tasks) -> Known<()>,
}

impl TaskTable {
    pub const JSON: Self = Self {
        format: formats::json,
        tasks: &[],
        aliases: &[],
        includes: &[],
        finish: |_, _, _, _| Ok(()),
    };
    pub const JSONC: Self = Self { format: formats::jsonc, ..Self::JSON };
    pub const TOML: Self = Self { format: formats::toml, ..Self::JSON };
    pub const YAML: Self = Self { format: formats::yaml, ..Self::JSON };

    pub fn read(&self, files: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
        let (root, mut tasks) = ((self.format)(path, text)?, Tasks::default());
        let at = |places: &[&str]| Vec::from_iter(places.iter().flat_map(|it| select(&root, it)));
        for (name, task) in at(self.tasks).into_iter().flat_map(entries) {
            if name == "<<" {
                tasks.leave_open(Unknown::Vague("the manifest merges tasks in"));
            } else {
                define(&mut tasks, name, body(task));
            }
        }
        for alias in at(self.aliases).into_iter().flat_map(strings) {
            define(&mut tasks, alias, String::new());
        }
        if !at(self.includes).is_empty() {
            tasks.leave_open(Unknown::Vague("the manifest takes tasks from elsewhere"));
        }
        (self.finish)(files, path, &root, &mut tasks)?;
        Ok(tasks)
    }
}

/// The values at a path of keys, but for nulls.
fn select<'v>(root: &'v Value, place: &str) -> Vec<&'v Value> {
    let mut values = vec![root];
    for key in place.split('/') {
        let children = values.into_iter().flat_map(entries);
        let wanted =
            children.filter(|(name, value)| (key == "*" || *name == key) && !value.is_null());
        values = wanted.map(|(_, value)| value).collect();
    }
    values
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    items(value).chain([value]).filter_map(Value::as_str)
}

/// What a task runs: its lines if it is only that, or else its whole definition.
fn body(task: &Value) -> String {
    let lines: Vec<&str> = strings(task.get("command").unwrap_or(task)).collect();
    if lines.is_empty() && task.is_object() { task.to_string() } else { lines.join("\n") }
}

fn define(tasks: &mut Tasks, name: &str, body: String) {
    match (name.split_once('*'), name.rsplit_once('*')) {
        (Some((start, _)), Some((_, end))) => tasks.patterns.push((start.into(), end.into())),
        _ => drop(tasks.bodies.entry(name.to_owned()).or_insert(body)),
    }
}
