//! The Angular CLI, whose commands run the targets of `angular.json`.

use serde_json::Value;

use super::family::Family;
use super::formats::entries;
use super::tasks::Tasks;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family { programs: &["ng"], read, ..Family::EMPTY };
pub const RUNNER: &str = "angular";

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let name = match command.arguments {
        [name @ ("build" | "serve" | "test" | "lint" | "e2e" | "deploy"), ..] => Some(*name),
        ["run", target, ..] => target.split(':').nth(1),
        _ => None,
    };
    name.map_or_else(Vec::new, |name| command.runs(doc, RUNNER, name, None))
}

pub fn note_split_projects(_: &dyn Files, _: &str, json: &Value, tasks: &mut Tasks) -> Known<()> {
    if entries(&json["projects"]).any(|(_, project)| project.is_string()) {
        tasks.leave_open(Unknown::Vague("a project's targets are in a file of its own"));
    }
    Ok(())
}
