//! What each family of tools defines: its programs, its manifests, their tasks and their versions.
//! Manifests are parsed, never run.
//!
//! A runner whose manifest is data is one row in `data_runners.rs`. A family is for what needs
//! code: it is one file with one `FAMILY`, and one line in `FAMILIES`.

mod angular;
mod cargo;
mod compose;
mod dart;
mod data_runners;
mod dotnet;
mod elixir;
mod family;
mod flags;
pub mod formats;
mod go;
mod just;
mod jvm;
mod lockfiles;
mod make;
mod maven;
mod mise;
mod node;
mod others;
mod php;
mod pins;
mod pip;
mod pytest;
mod python;
mod ranges;
mod ruby;
mod runner;
mod task;
mod task_table;
mod tasks;
mod toolchains;

pub use lockfiles::MANAGERS;
pub use pins::{Pin, PinKind, Sharing};
pub use runner::{Reach, Runner};
pub use tasks::Tasks;

use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::{Command, Programs};
use crate::repo::{Files, Known};
use data_runners::DATA_RUNNERS;
use family::Family;
use pins::PinFile;

const FAMILIES: &[&Family] = &[
    &angular::FAMILY,
    &cargo::FAMILY,
    &compose::FAMILY,
    &dart::FAMILY,
    &dotnet::FAMILY,
    &elixir::FAMILY,
    &go::FAMILY,
    &just::FAMILY,
    &jvm::FAMILY,
    &lockfiles::FAMILY,
    &make::FAMILY,
    &maven::FAMILY,
    &node::FAMILY,
    &others::FAMILY,
    &php::FAMILY,
    &pip::FAMILY,
    &pytest::FAMILY,
    &python::FAMILY,
    &ruby::FAMILY,
    &task::FAMILY,
    &toolchains::FAMILY,
];

/// What the reader of shell commands needs to know of every family.
pub const PROGRAMS: Programs = Programs {
    knows: |word| {
        FAMILIES.iter().any(|all| all.programs.contains(&word) || all.interpreters.contains(&word))
            || DATA_RUNNERS.iter().any(|row| row.has_program(word))
    },
    interprets: |word| FAMILIES.iter().any(|family| family.interpreters.contains(&word)),
    installs: |word| FAMILIES.iter().any(|family| family.installers.contains(&word)),
    wraps: |words| {
        let mut wrappers = FAMILIES.iter().flat_map(|family| family.wrappers);
        wrappers.find(|wrapper| words.starts_with(wrapper)).map_or(0, |wrapper| wrapper.len())
    },
    read: read_command,
};

fn read_command(doc: &Document, command: &Command) -> Vec<Claim> {
    let families = FAMILIES.iter().filter(|family| family.programs.contains(&command.program));
    let rows = DATA_RUNNERS.iter().filter(|row| row.has_program(command.program));
    let of_families = families.flat_map(|family| (family.read)(doc, command));
    of_families.chain(rows.flat_map(|row| row.read(doc, command))).collect()
}

/// Globs for the names of the files whose change can make a command or a version false.
pub fn manifest_patterns() -> Vec<&'static str> {
    let mut patterns: Vec<_> = FAMILIES.iter().flat_map(|family| family.watched).copied().collect();
    patterns.extend(DATA_RUNNERS.iter().flat_map(|row| row.watched));
    patterns.sort_unstable();
    patterns.dedup();
    patterns
}

/// Each command that runs a task of a data runner, such as `deno task`, with that runner.
pub fn task_commands() -> impl Iterator<Item = (&'static str, &'static Runner)> {
    DATA_RUNNERS.iter().flat_map(|row| row.commands.iter().map(|command| (*command, &row.runner)))
}

pub fn runners() -> impl Iterator<Item = &'static Runner> {
    let rows = DATA_RUNNERS.iter().map(|row| &row.runner);
    FAMILIES.iter().flat_map(|family| family.runners).chain(rows)
}

pub fn runner(id: &str) -> Option<&'static Runner> {
    runners().find(|runner| runner.id == id)
}

fn pin_file(path: &str) -> Option<&'static PinFile> {
    FAMILIES.iter().flat_map(|family| family.pin_files).find(|file| file.matches(path))
}

/// Whether a file of this name may state versions.
pub fn holds_pins(path: &str) -> bool {
    pin_file(path).is_some()
}

/// The versions that a manifest states; none if there is no such file.
pub fn pins(files: &dyn Files, path: &str) -> Known<Vec<Pin>> {
    match pin_file(path) {
        Some(file) => file.pins(files, path),
        None => Ok(Vec::new()),
    }
}

/// One spelling for all that people and manifests call a thing: `Node.js` and `nodejs` are `node`.
pub fn key(name: &str) -> String {
    let letters: String = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    let mut aliases = FAMILIES.iter().flat_map(|family| family.aliases);
    match aliases.find(|(alias, _)| *alias == letters) {
        Some((_, name)) => (*name).to_owned(),
        None => letters,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runner_ids_are_unique() {
        for one in runners() {
            assert_eq!(runners().filter(|other| other.id == one.id).count(), 1, "{}", one.id);
        }
    }

    #[test]
    fn the_usual_manifest_of_every_runner_is_watched() {
        let globs = manifest_patterns();
        for runner in runners().filter(|runner| !runner.manifests.is_empty()) {
            assert!(
                globs.iter().any(|glob| crate::repo::glob_matches(glob, runner.manifests[0])),
                "{}",
                runner.id
            );
        }
    }
}
