//! Playwright, which finds no tests without the directory that its config names.

use super::family::Family;
use super::tasks::{Runner, Tasks};
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["playwright"],
    read,
    runners: &[PLAYWRIGHT],
    watched: &["playwright.config.*"],
    ..Family::EMPTY
};

/// Its one task is `test`, whose body is the directory of tests.
pub const PLAYWRIGHT: Runner = Runner {
    id: "playwright",
    manifests: &["playwright.config.ts", "playwright.config.js", "playwright.config.mjs"],
    parse: test_dir,
    implies: |_, _, _| Err(Unknown::Vague("Playwright runs without a config too")),
    is_program: true,
    ..Runner::PLAIN
};

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let has_a_config = |word: &&str| *word == "-c" || word.starts_with("--config");
    match command.arguments {
        [name @ "test", rest @ ..] if !rest.iter().any(has_a_config) => {
            command.may_run(doc, PLAYWRIGHT.id, name)
        }
        _ => Vec::new(),
    }
}

fn test_dir(_: &dyn Files, _: &str, text: &str) -> Known<Tasks> {
    let mut tasks = Tasks::default();
    tasks.define("test");
    // With several, each of its projects has a directory of its own.
    if text.matches("testDir").count() == 1
        && let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix("testDir:"))
        && let ["", dir, "" | ","] = value.trim().split(['"', '\'']).collect::<Vec<_>>()[..]
    {
        tasks.bodies.insert("test".to_owned(), dir.to_owned());
    }
    Ok(tasks)
}
