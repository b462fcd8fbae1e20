//! The test that pytest is given by name.

use super::family::Family;
use super::formats;
use super::runner::{Parser, Runner};
use super::tasks::Tasks;
use crate::base::paths;
use crate::base::text::is_word_char;
use crate::markdown::Document;
use crate::markdown::claims::shell::Command;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family =
    Family { programs: &["pytest", "python", "python3"], read, runners: &[TESTS], ..Family::EMPTY };

const TESTS: Runner = Runner {
    id: "pytest",
    noun: "test",
    parser: Parser::Custom(tests),
    implies: is_brought_in,
    is_program: true,
    ..Runner::PLAIN
};

/// A name with one of these stands for any test.
const STAND_INS: &str = "name func method class specific example something foo xxx case my_";

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    if command.program != "pytest" && !command.arguments.starts_with(&["-m", "pytest"]) {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for (file, names) in command.arguments.iter().filter_map(|word| word.split_once("::")) {
        let names = names.split('[').next().unwrap_or(names);
        let is_a_stand_in = STAND_INS.split(' ').any(|it| names.to_lowercase().contains(it));
        for name in names.split("::") {
            if let Some(task) = command.task(TESTS.id, name, None) {
                let file = Some(file.to_owned());
                let task = TaskClaim { file, is_explicit: !is_a_stand_in, ..task };
                claims.push(command.claim(doc, name, task));
            }
        }
    }
    claims
}

fn tests(_: &dyn Files, _: &str, text: &str) -> Known<Tasks> {
    let mut tasks = Tasks::default();
    for line in text.lines().map(|line| line.trim_start().trim_start_matches("async ")) {
        if let Some(rest) = line.strip_prefix("def ").or(line.strip_prefix("class ")) {
            let name = rest.split(|c| !is_word_char(c)).next().unwrap_or(rest);
            if name.to_lowercase().contains("test") {
                tasks.define(name);
            }
        }
        let inherits = line.starts_with("class ")
            && line.contains('(')
            && !line.ends_with("(TestCase):")
            && !line.ends_with("(unittest.TestCase):");
        if inherits {
            tasks.computed.push(("test".to_owned(), String::new()));
        } else if line.ends_with("import *") {
            tasks.leave_open(Unknown::Vague("the file imports tests"));
        }
    }
    Ok(tasks)
}

/// A test may also be imported or assigned.
fn is_brought_in(files: &dyn Files, dir: &str, task: &TaskClaim) -> Known<bool> {
    let Some(path) = task.file.as_ref().and_then(|file| paths::join(dir, file)) else {
        return Ok(false);
    };
    let text = formats::text(files, &path)?.unwrap_or_default();
    Ok(text.split(|c| !is_word_char(c)).any(|word| word == task.name))
}
