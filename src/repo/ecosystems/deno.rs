//! Deno's tasks.

use super::family::Family;
use super::formats::{self, entries};
use super::tasks::{Runner, Tasks};
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["deno"],
    read,
    runners: &[TASKS],
    watched: &["deno.json*"],
    ..Family::EMPTY
};

const TASKS: Runner = Runner {
    id: "deno",
    manifests: &["deno.json", "deno.jsonc", "package.json"],
    parse: tasks,
    ..Runner::PLAIN
};

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    match command.arguments {
        ["task", name, ..] if !name.starts_with('-') => command.runs(doc, TASKS.id, name, None),
        _ => Vec::new(),
    }
}

fn tasks(files: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let (json, mut tasks) = (formats::loose_json(path, text)?, Tasks::default());
    for (name, task) in entries(&json["tasks"]) {
        let body = task.as_str().or(task["command"].as_str()).unwrap_or_default();
        tasks.bodies.insert(name.clone(), body.to_owned());
    }
    let package = paths::child(paths::parent(path), "package.json");
    if let Some(text) = formats::text(files, &package)? {
        for (name, _) in entries(&formats::json(&package, &text)?["scripts"]) {
            tasks.define(name);
        }
    }
    for dir in paths::parents(path).skip(1) {
        for name in TASKS.manifests {
            if files.has(&paths::child(dir, name))? {
                tasks.leave_open(Unknown::Vague("a workspace's member has its root's tasks too"));
            }
        }
    }
    Ok(tasks)
}
