//! cargo: its packages, binaries and aliases.

use serde_json::Value;

use super::family::Family;
use super::flags::{Argument, Flags, is_listed};
use super::formats::{self, entries, items, version_of};
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use super::runner::{Parser, Reach, Runner};
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::shell::Command;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["cargo"],
    installers: &["cargo"],
    read,
    runners: &[PACKAGES, BINARIES, ALIASES],
    pin_files: &[PinFile { names: &["Cargo.toml"], read: manifest_pins }],
    aliases: &[("msrv", "rust"), ("rustc", "rust")],
    watched: &["*.toml"],
    ..Family::EMPTY
};

const PACKAGES: Runner = Runner {
    id: "cargo-package",
    noun: "package",
    manifests: &["Cargo.toml"],
    reach: Reach::Workspace,
    parser: Parser::Custom(package),
    implies: is_dependency,
    ..Runner::PLAIN
};

const BINARIES: Runner = Runner {
    id: "cargo-binary",
    noun: "binary",
    parser: Parser::Custom(binaries),
    implies: Runner::PLAIN.implies,
    ..PACKAGES
};

/// Any other subcommand may be an alias, whose package must then exist.
const ALIASES: Runner = Runner { id: "cargo-alias", expand: Some(expand_alias), ..PACKAGES };

/// The subcommands to which `-p` and `--bin` mean what they do to `cargo build`.
const BUILDERS: &str = "build b run r test t check c clippy bench doc nextest fmt";

/// Names are found by the flag before them, so unknown flags after the subcommand are harmless.
const FLAGS: Flags = Flags {
    switches: "-q --quiet -v --verbose --locked --offline --frozen",
    valued: "-p --package --bin --manifest-path -C --config --color -Z",
};

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let (mut subcommand, mut named) = (None, Vec::new());
    for argument in FLAGS.scan(command.arguments) {
        match argument {
            Argument::Valued("--manifest-path" | "-C", _) => return Vec::new(),
            Argument::Unknown(_) if subcommand.is_none() => return Vec::new(),
            Argument::Valued("-p" | "--package", name) => named.push((PACKAGES.id, name)),
            Argument::Valued("--bin", name) => named.push((BINARIES.id, name)),
            Argument::Operand(word) if subcommand.is_none() && !word.starts_with('+') => {
                subcommand = Some(word)
            }
            _ => {}
        }
    }
    match subcommand {
        Some(word) if is_listed(BUILDERS, word) => {}
        Some(word) => named = vec![(ALIASES.id, word)],
        None => return Vec::new(),
    }
    let claim = |(runner, name)| Some(command.claim(doc, name, command.task(runner, name, None)?));
    named.into_iter().filter_map(claim).collect()
}

fn package(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let mut tasks = Tasks::default();
    if let Some(name) = formats::toml(path, text)?["package"]["name"].as_str() {
        // Give each package a constant body, so that a renamed one is recognised.
        tasks.bodies.insert(name.to_owned(), path.to_owned());
    }
    Ok(tasks)
}

fn binaries(files: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let (toml, dir) = (formats::toml(path, text)?, paths::parent(path));
    let mut tasks = Tasks::default();
    for name in items(&toml["bin"]).filter_map(|binary| binary["name"].as_str()) {
        tasks.define(name);
    }
    let Some(package) = toml["package"]["name"].as_str() else { return Ok(tasks) };
    if files.has(&paths::child(dir, "src/main.rs"))? {
        tasks.define(package);
    }
    for (source, _) in files.children(&paths::child(dir, "src/bin"))?.iter() {
        tasks.define(paths::stem(source));
    }
    Ok(tasks)
}

/// `-p` also takes any package that the workspace depends on.
fn is_dependency(files: &dyn Files, dir: &str, task: &TaskClaim) -> Known<bool> {
    let line = format!("name = \"{}\"", task.name);
    for dir in std::iter::once(dir).chain(paths::parents(dir)) {
        // Libraries often ignore their lockfile, and the manifests answer in its place.
        if let Ok(Some(lock)) = files.text(&paths::child(dir, "Cargo.lock")) {
            let mut packages = lock.split("[[package]]");
            return Ok(packages.any(|entry| entry.contains(&line) && entry.contains("source = ")));
        }
    }
    for (path, _) in files.named("Cargo.toml")? {
        let text = formats::text(files, &path)?;
        if let Some(text) = text.filter(|text| text.contains(&task.name)) {
            let toml = formats::toml(&path, &text)?;
            if dependencies(&toml).any(|(name, _)| name == task.name) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn expand_alias(files: &dyn Files, dir: &str, task: &TaskClaim) -> Known<TaskClaim> {
    for dir in std::iter::once(dir).chain(paths::parents(dir)) {
        let path = paths::child(dir, ".cargo/config.toml");
        let Some(text) = formats::text(files, &path)? else { continue };
        let config = formats::toml(&path, &text)?;
        let words: Vec<&str> = match &config["alias"][&task.name] {
            Value::Null => continue,
            Value::String(line) => line.split_whitespace().collect(),
            list => items(list).filter_map(Value::as_str).collect(),
        };
        let arguments = FLAGS.scan(&words);
        if arguments.iter().any(|flag| matches!(flag, Argument::Valued("--manifest-path", _))) {
            break;
        }
        for argument in arguments {
            if let Argument::Valued("-p" | "--package", name) = argument {
                return Ok(TaskClaim {
                    runner: PACKAGES.id,
                    name: name.to_owned(),
                    ..task.clone()
                });
            }
        }
        break;
    }
    Err(Unknown::Vague("the subcommand may be cargo's own or an installed one"))
}

fn dependencies(toml: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let targets = entries(&toml["target"]).map(|(_, table)| table);
    let tables = [toml, &toml["workspace"]].into_iter().chain(targets);
    let sections = tables.flat_map(|table| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|key| &table[key])
    });
    sections.flat_map(entries).map(|(key, value)| (value["package"].as_str().unwrap_or(key), value))
}

fn manifest_pins(pins: &mut Pins, text: &str) -> Known<()> {
    let toml = formats::toml(pins.manifest, text)?;
    for package in [&toml["package"], &toml["workspace"]["package"]] {
        pins.own(package["name"].as_str(), package["version"].as_str());
        if let Some(least) = package["rust-version"].as_str() {
            pins.at_least("rust", least);
        }
    }
    for (name, value) in dependencies(&toml) {
        if let Some(spec) = version_of(value) {
            let is_bare = spec.starts_with(|c: char| c.is_ascii_digit()) && !spec.contains('*');
            let spec = if is_bare { format!("^{spec}") } else { spec.to_owned() };
            pins.add(PinKind::Dependency, name, &spec, ranges::cargo);
        } else if let Some(repository) = value["git"].as_str() {
            pins.add(PinKind::Dependency, name, repository, ranges::unknown);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_names_packages_binaries_or_an_alias() {
        for (line, tasks) in [
            ("cargo +nightly test --release -pa --bin=b", "cargo-package:a cargo-binary:b"),
            ("cargo run -- -p a", ""),
            ("cargo test -p my-crate", ""),
            ("cargo test --manifest-path x/Cargo.toml -p a", ""),
            ("cargo xtask -p a", "cargo-alias:xtask"),
        ] {
            assert_eq!(FAMILY.tasks_of(line), tasks, "{line}");
        }
    }
}
