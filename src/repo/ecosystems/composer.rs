//! Composer's scripts.

use super::family::Family;
use super::formats::{self, entries, items};
use super::tasks::{Runner, Tasks};
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known};

pub const FAMILY: Family = Family {
    programs: &["composer"],
    read,
    runners: &[SCRIPTS],
    watched: &["*compose*"],
    ..Family::EMPTY
};

const SCRIPTS: Runner = Runner {
    id: "composer",
    noun: "script",
    manifests: &["composer.json"],
    parse: scripts,
    extensions: &[("composer.json", "merge-plugin")],
    ..Runner::PLAIN
};

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let moves = |word: &&str| *word == "-d" || word.starts_with("--working-dir");
    match command.arguments {
        all if all.iter().any(moves) => Vec::new(),
        ["run" | "run-script", name, ..] if !name.starts_with('-') => {
            command.runs(doc, SCRIPTS.id, name, None)
        }
        // Composer and its plugins have commands of their own.
        [name, ..] if !name.starts_with('-') => command.may_run(doc, SCRIPTS.id, name),
        _ => Vec::new(),
    }
}

fn scripts(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let (json, mut tasks) = (formats::json(path, text)?, Tasks::default());
    for (name, body) in entries(&json["scripts"]) {
        let lines: Vec<_> = items(body).chain([body]).filter_map(|line| line.as_str()).collect();
        tasks.bodies.insert(name.clone(), lines.join("\n"));
    }
    let aliases = entries(&json["scripts-aliases"]).flat_map(|(_, aliases)| items(aliases));
    for alias in aliases.filter_map(|alias| alias.as_str()) {
        tasks.define(alias);
    }
    Ok(tasks)
}
