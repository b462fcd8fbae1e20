//! The extras, groups and scripts of `pyproject.toml`, as pip, uv and Poetry are asked for them.

use serde_json::Value;

use super::family::Family;
use super::formats::{self, entries, items};
use super::runner::{Parser, Runner};
use super::tasks::Tasks;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::{Command, unquote};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["pip", "pip3", "uv", "poetry"],
    read,
    runners: &[EXTRAS, GROUPS, SCRIPTS],
    watched: &["*.toml"],
    ..Family::EMPTY
};

const EXTRAS: Runner = Runner {
    id: "python-extra",
    noun: "extra",
    manifests: &["pyproject.toml"],
    parser: Parser::Custom(extras),
    ..Runner::PLAIN
};
const GROUPS: Runner = Runner {
    id: "python-group",
    noun: "dependency group",
    parser: Parser::Custom(groups),
    ..EXTRAS
};
const SCRIPTS: Runner =
    Runner { id: "python-script", noun: "script", parser: Parser::Custom(scripts), ..EXTRAS };

/// With one of these flags, the command uses another project's manifest.
const ELSEWHERE: [&str; 6] =
    ["--package", "--all-packages", "--project", "--directory", "-C", "-P"];

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let arguments = command.arguments;
    if arguments.iter().any(|word| ELSEWHERE.iter().any(|flag| word.starts_with(flag))) {
        return Vec::new();
    }
    let mut claims = Vec::new();
    let mut add = |runner: &Runner, list: &str| {
        for name in unquote(list).split([',', ' ']) {
            claims.extend(command.runs(doc, runner.id, name, None));
        }
    };
    match (command.program, arguments) {
        ("uv" | "poetry", ["run", name, ..]) if !name.starts_with('-') => {
            return command.may_run(doc, SCRIPTS.id, name);
        }
        ("pip" | "pip3", ["install", rest @ ..]) | ("uv", ["pip", "install", rest @ ..]) => {
            for word in rest {
                if let Some(list) = word.strip_prefix(".[").and_then(|it| it.strip_suffix(']')) {
                    add(&EXTRAS, list);
                }
            }
        }
        ("uv", ["sync" | "run", rest @ ..]) | ("poetry", ["install" | "sync", rest @ ..]) => {
            let mut words = rest.iter().copied();
            while let Some(word) = words.next().filter(|word| word.starts_with('-')) {
                let (flag, attached) = word.split_once('=').unwrap_or((word, ""));
                let runner = match flag {
                    "--extra" | "--extras" | "-E" => &EXTRAS,
                    "--group" | "--only-group" => &GROUPS,
                    "--with" if command.program == "poetry" => &GROUPS,
                    _ => continue,
                };
                add(
                    runner,
                    if attached.is_empty() { words.next().unwrap_or("") } else { attached },
                );
            }
        }
        _ => {}
    }
    // Do not end the marked span inside `".[dev]"`.
    for claim in &mut claims {
        let rest = &doc.text()[claim.span.end..];
        if let Some(rest) = rest.strip_prefix(']') {
            claim.span.end += if rest.starts_with(['"', '\'']) { 2 } else { 1 };
        }
    }
    claims
}

/// The keys of some tables. The tools take `-` and `_` for the same.
fn keys(tables: &[&Value]) -> Tasks {
    let mut tasks = Tasks::default();
    for (name, _) in tables.iter().flat_map(|table| entries(table)) {
        tasks.define(name);
        if name.contains(['-', '_', '.']) || name.contains(char::is_uppercase) {
            for mark in ["-", "_"] {
                let spelling = name.to_lowercase().replace(['-', '_', '.'], mark);
                tasks.patterns.push((spelling.clone(), spelling));
            }
        }
    }
    tasks
}

/// A field that `[project]` has, unless it leaves that to the build backend.
fn field(path: &str, text: &str, key: &str, poetry_key: &str) -> Known<Tasks> {
    let toml = formats::toml(path, text)?;
    let (project, poetry) = (&toml["project"], &toml["tool"]["poetry"]);
    let mut tasks = keys(&[&project[key], &poetry[poetry_key]]);
    if project.is_null() && poetry.is_null() || items(&project["dynamic"]).any(|it| it == key) {
        tasks.leave_open(Unknown::Vague("the build backend supplies that field"));
    }
    Ok(tasks)
}

fn extras(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    field(path, text, "optional-dependencies", "extras")
}

fn scripts(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    field(path, text, "scripts", "scripts")
}

fn groups(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let toml = formats::toml(path, text)?;
    let (uv, poetry) = (&toml["tool"]["uv"], &toml["tool"]["poetry"]);
    let mut tasks = keys(&[&toml["dependency-groups"], &poetry["group"]]);
    if !uv["dev-dependencies"].is_null() || !poetry["dev-dependencies"].is_null() {
        tasks.define("dev");
    }
    if !uv["workspace"].is_null() {
        tasks.leave_open(Unknown::Vague("a member of the workspace may have the group"));
    }
    Ok(tasks)
}
