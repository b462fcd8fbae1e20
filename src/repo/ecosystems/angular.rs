//! The Angular CLI, whose commands run the targets of `angular.json`.

use super::family::Family;
use super::formats::{self, entries};
use super::tasks::{Runner, Tasks};
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["ng"],
    read,
    runners: &[TARGETS],
    watched: &["angular.json"],
    ..Family::EMPTY
};

const TARGETS: Runner = Runner {
    id: "angular",
    noun: "target",
    manifests: &["angular.json"],
    parse: targets,
    extensions: &[("nx.json", "")],
    ..Runner::PLAIN
};

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let name = match command.arguments {
        [name @ ("build" | "serve" | "test" | "lint" | "e2e" | "deploy"), ..] => Some(*name),
        ["run", target, ..] => target.split(':').nth(1),
        _ => None,
    };
    name.map_or_else(Vec::new, |name| command.runs(doc, TARGETS.id, name, None))
}

fn targets(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let (json, mut tasks) = (formats::loose_json(path, text)?, Tasks::default());
    for (_, project) in entries(&json["projects"]) {
        if project.is_string() {
            tasks.leave_open(Unknown::Vague("a project's targets are in a file of its own"));
        }
        for (name, _) in entries(&project["architect"]).chain(entries(&project["targets"])) {
            tasks.define(name);
        }
    }
    Ok(tasks)
}
