//! The names that a task runner accepts.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{just, make};
use crate::document::claims::Runner;
use crate::paths;

/// Reads a file by its path from the root, now or at some moment in history.
pub(super) type Read<'a> = &'a dyn Fn(&str) -> Option<Rc<str>>;

#[derive(Debug, Default)]
pub struct Tasks {
    /// Each name with what it runs, by which a renamed task is recognised.
    pub bodies: BTreeMap<String, String>,
    /// Names are made in ways that cannot be followed, so any name may exist.
    pub is_open: bool,
    /// The name by which a workspace flag selects this manifest.
    pub package: Option<String>,
}

impl Tasks {
    pub fn defines(&self, name: &str) -> bool {
        let fits = |pattern: &String| {
            pattern
                .split_once('%')
                .is_some_and(|(head, tail)| name.starts_with(head) && name.ends_with(tail))
        };
        self.bodies.contains_key(name) || self.bodies.keys().any(fits)
    }

    pub fn may_define(&self, name: &str) -> bool {
        self.is_open || self.defines(name)
    }
}

pub fn manifest_names(runner: Runner) -> &'static [&'static str] {
    match runner {
        Runner::Script => &["package.json"],
        Runner::Make => &["GNUmakefile", "Makefile", "makefile"],
        Runner::Just => &["justfile", "Justfile", ".justfile"],
        Runner::CargoPackage | Runner::CargoBinary | Runner::CargoAlias => &["Cargo.toml"],
    }
}

/// `None` when there is no such manifest.
pub fn tasks(runner: Runner, manifest: &str, read: Read) -> Option<Tasks> {
    let text = read(manifest)?;
    let parsed = match runner {
        Runner::Script => scripts(&text),
        Runner::Make => Some(make::targets(manifest, read)),
        Runner::Just => Some(just::recipes(manifest, read)),
        Runner::CargoPackage | Runner::CargoBinary | Runner::CargoAlias => cargo(&text, runner),
    };
    Some(parsed.unwrap_or(Tasks { is_open: true, ..Tasks::default() }))
}

fn scripts(text: &str) -> Option<Tasks> {
    let manifest: serde_json::Value = serde_json::from_str(text).ok()?;
    let scripts = manifest["scripts"].as_object().into_iter().flatten();
    Some(Tasks {
        bodies: scripts.map(|(name, body)| (name.clone(), body.to_string())).collect(),
        is_open: false,
        package: manifest["name"].as_str().map(str::to_owned),
    })
}

/// Binaries that cargo finds in `src/bin` are in the tree, not here.
fn cargo(text: &str, runner: Runner) -> Option<Tasks> {
    let manifest: toml::Table = toml::from_str(text).ok()?;
    let name = |table: &toml::Value| Some(table.get("name")?.as_str()?.to_owned());
    let package = manifest.get("package").and_then(name);
    let binaries = manifest
        .get("bin")
        .and_then(toml::Value::as_array)
        .filter(|_| runner == Runner::CargoBinary);
    let names = binaries.into_iter().flatten().filter_map(name).chain(package.clone());
    Some(Tasks {
        bodies: names.map(|name| (name, String::new())).collect(),
        is_open: false,
        package,
    })
}

/// What an alias in `dir/.cargo/config.toml` stands for.
pub fn cargo_alias(dir: &str, name: &str, read: Read) -> Option<Vec<String>> {
    let config: toml::Table =
        toml::from_str(&read(&paths::child(dir, ".cargo/config.toml"))?).ok()?;
    match config.get("alias")?.get(name)? {
        toml::Value::String(line) => shlex::split(line),
        words => words.as_array()?.iter().map(|word| Some(word.as_str()?.to_owned())).collect(),
    }
}
