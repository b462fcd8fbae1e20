//! The profiles and modules that a Maven command selects.

use super::family::Family;
use super::formats;
use super::runner::{Parser, Reach, Runner};
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known};

pub const FAMILY: Family = Family {
    programs: &["mvn", "mvnw", "./mvnw"],
    read,
    runners: &[PROFILES, MODULES],
    watched: &["pom.xml"],
    ..Family::EMPTY
};

const PROFILES: Runner = Runner {
    id: "maven-profile",
    noun: "profile",
    manifests: &["pom.xml"],
    reach: Reach::Workspace,
    parser: Parser::Custom(|_, path, text| names(path, text, &[("profile", "id")])),
    // Spring Boot's parent has these.
    implies: |_, _, task| Ok(task.name.starts_with("native")),
    plugin_signs: &[("extensions.xml", "polyglot")],
    ..Runner::PLAIN
};

const MODULES: Runner = Runner {
    id: "maven-module",
    noun: "module",
    parser: Parser::Custom(modules),
    implies: |files, dir, task| files.has(&paths::child(dir, &task.name)),
    ..PROFILES
};

fn modules(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    names(path, text, &[("modules", "module"), ("project", "artifactId")])
}

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (index, word) in command.arguments.iter().enumerate() {
        let next = command.arguments.get(index + 1).copied().unwrap_or("");
        match *word {
            "-f" | "--file" => return Vec::new(),
            "-pl" | "--projects" => {
                for name in next.split(',').map(|name| name.trim_start_matches(':')) {
                    // `-web` leaves a module out.
                    if !name.contains(':') && !name.contains("module") && !name.starts_with('-') {
                        claims.extend(command.runs(doc, MODULES.id, name, None));
                    }
                }
            }
            // A parent or the user's settings may define a profile too.
            _ if word.starts_with("-P") => {
                let list = if *word == "-P" { next } else { &word[2..] };
                for name in list.split(',').filter(|name| !name.starts_with('-')) {
                    claims.extend(command.may_run(doc, PROFILES.id, name));
                }
            }
            _ => {}
        }
    }
    claims
}

/// The text of the elements with such a parent and tag.
fn names(path: &str, text: &str, places: &[(&str, &str)]) -> Known<Tasks> {
    let xml = roxmltree::Document::parse(text).map_err(|why| formats::broken(path, why))?;
    let mut tasks = Tasks::default();
    for node in xml.descendants() {
        if let (Some(parent), Some(name)) = (node.parent_element(), node.text())
            && places.contains(&(parent.tag_name().name(), node.tag_name().name()))
        {
            tasks.define(name.trim());
        }
    }
    Ok(tasks)
}
