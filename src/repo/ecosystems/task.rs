//! Task, and the tasks of a Taskfile.

use super::family::Family;
use super::flags::{Argument, Flags, is_listed};
use super::formats::{self, entries, items};
use super::tasks::{Runner, Tasks};
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::{Command, is_assignment};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["task"],
    read,
    runners: &[TASKS],
    watched: &["Taskfile*"],
    ..Family::EMPTY
};

const TASKS: Runner = Runner {
    id: "taskfile",
    manifests: &[
        "Taskfile.yml",
        "taskfile.yml",
        "Taskfile.yaml",
        "taskfile.yaml",
        "Taskfile.dist.yml",
        "Taskfile.dist.yaml",
    ],
    parse: tasks,
    ..Runner::PLAIN
};

const FLAGS: Flags = Flags {
    switches: "-f --force -p --parallel -s --silent -v --verbose -w --watch -y --yes -n --dry",
    valued: "-d --dir",
};

/// What follows "task" in English, or stands for any task.
const ENGLISH: &str = "a an the is to name command task taskname";

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let (mut dir, mut name) = (None, None);
    for argument in FLAGS.scan(command.arguments) {
        match argument {
            Argument::Valued(_, value) => dir = Some(value),
            Argument::Operand(word) if !is_assignment(word) => name = name.or(Some(word)),
            Argument::Unknown(_) => return Vec::new(),
            _ => {}
        }
    }
    match name {
        Some(name) if !is_listed(ENGLISH, name) => command.runs(doc, TASKS.id, name, dir),
        _ => Vec::new(),
    }
}

fn tasks(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let (yaml, mut tasks) = (formats::yaml(path, text)?, Tasks::default());
    for (name, task) in entries(&yaml["tasks"]) {
        if name == "<<" {
            tasks.leave_open(Unknown::Vague("the Taskfile merges tasks in"));
        } else {
            define(&mut tasks, name, task.to_string());
        }
        for alias in items(&task["aliases"]).filter_map(|alias| alias.as_str()) {
            define(&mut tasks, alias, String::new());
        }
    }
    for (name, include) in entries(&yaml["includes"]) {
        if !include["flatten"].is_null() {
            tasks.leave_open(Unknown::Vague("the Taskfile includes tasks without a prefix"));
        }
        let aliases = items(&include["aliases"]).filter_map(|alias| alias.as_str());
        for prefix in aliases.chain([name.as_str()]) {
            // The prefix alone runs the included default task.
            tasks.define(prefix);
            tasks.computed.push((format!("{prefix}:"), String::new()));
        }
    }
    Ok(tasks)
}

/// A name or an alias may have wildcards.
fn define(tasks: &mut Tasks, name: &str, body: String) {
    match (name.split_once('*'), name.rsplit_once('*')) {
        (Some((start, _)), Some((_, end))) => tasks.patterns.push((start.into(), end.into())),
        _ => drop(tasks.bodies.entry(name.to_owned()).or_insert(body)),
    }
}
