//! The programs that the project itself installs, and what a command asks of one.

use super::formats::{self, entries, items};
use super::tasks::{Reach, Runner, Tasks};
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::shell::{Command, is_task_name};
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known};

/// A claim's `package` is the program, and its name a subcommand or a flag.
pub const OWN_PROGRAMS: Runner = Runner {
    id: "own",
    noun: "program",
    manifests: &["package.json", "pyproject.toml", "Cargo.toml", "go.mod"],
    reach: Reach::Workspace,
    parse: programs,
    ..Runner::PLAIN
};

/// For a program that no family knows.
pub fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let program = paths::name(command.program);
    let mut claims = Vec::new();
    for (index, word) in command.arguments.iter().take_while(|word| **word != "--").enumerate() {
        let name = word.split('=').next().unwrap_or(word);
        let is_asked = name.starts_with("--") || index == 0 && !name.starts_with('-');
        if is_asked
            && is_task_name(program)
            && !matches!(name, "help" | "--help" | "--version")
            && let Some(task) = command.task(OWN_PROGRAMS.id, name, None)
        {
            let task = TaskClaim { package: Some(program.to_owned()), is_explicit: false, ..task };
            claims.push(command.claim(doc, name, task));
        }
    }
    claims
}

fn programs(files: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let (dir, mut tasks) = (paths::parent(path), Tasks::default());
    match paths::name(path) {
        "package.json" => {
            let json = formats::json(path, text)?;
            entries(&json["bin"]).for_each(|(name, _)| tasks.define(name));
            if let (true, Some(name)) = (json["bin"].is_string(), json["name"].as_str()) {
                tasks.define(paths::name(name));
            }
        }
        "pyproject.toml" => {
            let toml = formats::toml(path, text)?;
            for table in [&toml["project"], &toml["tool"]["poetry"]] {
                entries(&table["scripts"]).for_each(|(name, _)| tasks.define(name));
            }
        }
        "Cargo.toml" => {
            let toml = formats::toml(path, text)?;
            let has_main = files.has(&paths::child(dir, "src/main.rs"))?;
            let targets = items(&toml["bin"]).chain(has_main.then_some(&toml["package"]));
            targets.filter_map(|it| it["name"].as_str()).for_each(|name| tasks.define(name));
        }
        _ => {
            let module = text.lines().find_map(|line| line.strip_prefix("module "));
            if let (Some(module), true) = (module, files.has(&paths::child(dir, "main.go"))?) {
                tasks.define(paths::name(module.trim()));
            }
            for (child, _) in files.children(&paths::child(dir, "cmd"))?.iter() {
                if paths::extension(child).is_empty()
                    && files.has(&paths::child(child, "main.go"))?
                {
                    tasks.define(paths::name(child));
                }
            }
        }
    }
    Ok(tasks)
}
