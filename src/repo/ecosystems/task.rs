//! Task, and the tasks that its commands name.

use serde_json::Value;

use super::family::Family;
use super::flags::{Argument, Flags, is_listed};
use super::formats::{entries, items};
use super::tasks::Tasks;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::{Command, is_assignment};
use crate::repo::{Files, Known};

pub const FAMILY: Family = Family { programs: &["task"], read, ..Family::EMPTY };
pub const RUNNER: &str = "taskfile";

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
        Some(name) if !is_listed(ENGLISH, name) => command.runs(doc, RUNNER, name, dir),
        _ => Vec::new(),
    }
}

/// The tasks of an included Taskfile are not read, but their prefix is known.
pub fn add_includes(_: &dyn Files, _: &str, yaml: &Value, tasks: &mut Tasks) -> Known<()> {
    for (name, include) in entries(&yaml["includes"]) {
        let aliases = items(&include["aliases"]).filter_map(|alias| alias.as_str());
        for prefix in aliases.chain([name.as_str()]) {
            // The prefix alone runs the included default task.
            tasks.define(prefix);
            tasks.computed.push((format!("{prefix}:"), String::new()));
        }
    }
    Ok(())
}
