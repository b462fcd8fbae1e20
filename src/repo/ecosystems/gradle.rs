//! Gradle's tasks. Plugins add their own, so only one that the build had and lost is missed.

use super::family::Family;
use super::flags::{Argument, Flags, is_listed};
use super::formats;
use super::tasks::{Reach, Runner, Tasks};
use crate::base::text::is_word_char;
use crate::markdown::Document;
use crate::markdown::claims::shell::Command;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known};

pub const FAMILY: Family = Family {
    programs: &["gradle", "gradlew", "./gradlew"],
    read,
    runners: &[TASKS],
    watched: &["*.gradle*"],
    ..Family::EMPTY
};

const TASKS: Runner = Runner {
    id: "gradle",
    manifests: &["build.gradle.kts", "build.gradle"],
    reach: Reach::Workspace,
    parse: tasks,
    implies,
    is_program: true,
    ..Runner::PLAIN
};

const FLAGS: Flags = Flags {
    switches: "-q --quiet -i --info -s --stacktrace --no-daemon --offline --continue --parallel",
    valued: "-x --exclude-task -P -D --tests --console",
};

/// The first words of the tasks that Gradle's own plugins and Android's add.
const STANDARD: &str = "assemble build bundle check clean compile connected dist install jacoco \
    jar javadoc lint publish run sources test wrapper";

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let mut claims = Vec::new();
    for argument in FLAGS.scan(command.arguments) {
        match argument {
            Argument::Operand(word) => {
                let name = word.rsplit(':').next().unwrap_or(word);
                claims.extend(command.may_run(doc, TASKS.id, name));
            }
            Argument::Unknown(_) => break,
            _ => {}
        }
    }
    claims
}

fn tasks(_: &dyn Files, _: &str, text: &str) -> Known<Tasks> {
    let mut tasks = Tasks::default();
    for line in text.lines().map(str::trim) {
        let called = ["tasks.register", "tasks.create", "task("]
            .iter()
            .find_map(|start| line.strip_prefix(start)?.split(['"', '\'']).nth(1));
        let is_delegated = line.contains("by tasks.registering") || line.contains("by tasks.creat");
        let declared = line.strip_prefix(if is_delegated { "val " } else { "task " });
        let declared = declared.and_then(|rest| rest.split(|c| !is_word_char(c)).next());
        match called.or(declared) {
            Some(name) if name.contains('$') => {
                let start = name.split('$').next().unwrap_or_default();
                tasks.computed.push((start.to_owned(), String::new()));
            }
            Some(name) if !name.is_empty() => tasks.define(name),
            _ => {}
        }
    }
    Ok(tasks)
}

/// A plugin or other build logic may have taken the task over, and a sole prefix is enough.
fn implies(files: &dyn Files, _: &str, task: &TaskClaim) -> Known<bool> {
    let name = task.name.as_str();
    let first_word = name.split(char::is_uppercase).next().unwrap_or(name);
    if is_listed(STANDARD, first_word) {
        return Ok(true);
    }
    let is_logic = |path: &str| {
        let is_code = [".kt", ".java", ".groovy"].iter().any(|end| path.ends_with(end));
        [".gradle", ".gradle.kts", ".versions.toml"].iter().any(|end| path.ends_with(end))
            || is_code && ["buildSrc/", "build-logic/", "plugin"].iter().any(|it| path.contains(it))
    };
    let mut longer = Vec::new();
    for path in files.matching(&is_logic)? {
        let Some(text) = formats::text(files, &path)? else { continue };
        let is_plugin = |line: &str| {
            ["id(", "id ", "plugin"].iter().any(|it| line.contains(it)) && line.contains(first_word)
        };
        if text.split(|c| !is_word_char(c)).any(|word| word == name) || text.lines().any(is_plugin)
        {
            return Ok(true);
        }
        let defined = tasks(files, &path, &text)?.bodies.into_keys();
        longer.extend(defined.filter(|other| other.starts_with(name)));
    }
    longer.sort_unstable();
    longer.dedup();
    Ok(longer.len() == 1)
}
