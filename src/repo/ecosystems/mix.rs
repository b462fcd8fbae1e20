//! Mix's aliases and tasks. Dependencies add their own, so only one that was lost is missed.

use super::family::Family;
use super::flags::is_listed;
use super::formats;
use super::tasks::{Reach, Runner, Tasks, files_below};
use crate::base::paths;
use crate::base::text::is_word_char;
use crate::markdown::Document;
use crate::markdown::claims::shell::Command;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known};

pub const FAMILY: Family =
    Family { programs: &["mix"], read, runners: &[TASKS], watched: &["mix.exs"], ..Family::EMPTY };

const TASKS: Runner = Runner {
    id: "mix",
    manifests: &["mix.exs"],
    reach: Reach::Workspace,
    parse: tasks,
    implies: is_still_known,
    is_program: true,
    ..Runner::PLAIN
};

const STANDARD: &str = "clean compile deps dialyzer docs format hex release run test xref";

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let Some(name) = command.arguments.first() else { return Vec::new() };
    let Some(task) = command.task(TASKS.id, &name.replace('.', ":"), None) else {
        return Vec::new();
    };
    let task = TaskClaim { name: (*name).to_owned(), is_explicit: false, ..task };
    vec![command.claim(doc, name, task)]
}

fn tasks(files: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let mut tasks = Tasks::default();
    let lines = text.lines().map(str::trim);
    let aliases = lines.skip_while(|it| !(it.starts_with("def") && it.contains(" aliases")));
    for line in aliases.skip(1).take_while(|line| *line != "end") {
        if let Some((name, _)) = line.trim_start_matches('[').split_once(": ") {
            tasks.define(name.trim_matches('"'));
        }
    }
    let dir = paths::child(paths::parent(path), "lib/mix/tasks");
    for file in files_below(files, &dir)? {
        let Some(text) = formats::text(files, &file)? else { continue };
        for line in text.lines().filter_map(|line| line.strip_prefix("defmodule Mix.Tasks.")) {
            tasks.define(&task_name(line.split(' ').next().unwrap_or(line)));
        }
    }
    Ok(tasks)
}

/// `Shop.SeedData` is `shop.seed_data`.
fn task_name(module: &str) -> String {
    let mut name = String::new();
    let mut follows_a_word = false;
    for c in module.chars() {
        if c.is_uppercase() && follows_a_word {
            name.push('_');
        }
        follows_a_word = c.is_lowercase() || c.is_numeric();
        name.push(c.to_ascii_lowercase());
    }
    name
}

/// An alias may only have wrapped Mix's own task or a dependency's, and a module may be anywhere.
fn is_still_known(files: &dyn Files, dir: &str, task: &TaskClaim) -> Known<bool> {
    let name = task.name.as_str();
    let first = name.split('.').next().unwrap_or(name);
    let manifest = formats::text(files, &paths::child(dir, "mix.exs"))?.unwrap_or_default();
    if is_listed(STANDARD, first)
        || manifest.contains(&format!("{{:{first}"))
        || manifest.split(|c| !is_word_char(c) && c != '.').any(|word| word == name)
    {
        return Ok(true);
    }
    let last = name.rsplit('.').next().unwrap_or(name);
    let is_its_file = |path: &str| path.strip_suffix(".ex").is_some_and(|it| it.ends_with(last));
    Ok(!files.matching(&is_its_file)?.is_empty())
}
