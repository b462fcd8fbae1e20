//! Each release's interface keeps working, and the files that it stored open whole.
//!
//! A file in `tests/released/` holds what one release `offered`, in the words of this module,
//! and the files that it had `stored` in a project after a few weeks of use.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::support::*;

#[derive(Deserialize)]
struct Release {
    offered: BTreeSet<String>,
    stored: BTreeMap<String, String>,
}

const JSON_COMMANDS: [&str; 6] = [
    "check --format json",
    "check --format sarif",
    "context --json src/k.ts",
    "diff HEAD --json",
    "compact --json",
    "atlas status --full",
];

#[test]
fn every_release_keeps_its_promises() {
    let files: Vec<_> = source_root().join("tests/released").read_dir().unwrap().collect();
    assert!(!files.is_empty());
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let release: Release = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let now = offered(&release.stored);
        let broken: Vec<_> = release.offered.difference(&now).collect();
        assert!(broken.is_empty(), "{} no longer holds: {broken:#?}", path.display());
    }
}

/// What a program can see of this build, in a project that holds the stored files.
fn offered(stored: &BTreeMap<String, String>) -> BTreeSet<String> {
    let files: Vec<_> = stored.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let project = Sandbox::with(&files);
    project.rename("src/a.ts", "src/b.ts").commit();
    let run = |arguments: &str| {
        project.spawn(built_dir().join("evolve-md"), &format!("--today 2026-06-04 {arguments}"), "")
    };

    let mut seen = BTreeSet::new();
    flags(&project, "", &mut seen);
    for line in run("checks").stdout.lines() {
        seen.extend(line.split_whitespace().next().map(|id| format!("check id {id}")));
    }
    let schema = run("schema").json();
    seen.extend(
        schema["properties"].as_object().unwrap().keys().map(|key| format!("config key {key}")),
    );
    for command in JSON_COMMANDS {
        let done = run(command);
        seen.insert(format!("{command} exits {}", done.status));
        fields(&done.json(), format!("{command} "), &mut seen);
    }
    for (command, words) in
        [("fold", "Cache the crates"), ("doctor", "file_warn_kb"), ("atlas search charts", "draw")]
    {
        if run(command).stdout.contains(words) {
            seen.insert(format!("{command} shows {words}"));
        }
    }
    if run("tables --check").status == 0 {
        seen.insert("the tables are current".to_owned());
    }
    if !run("check").stdout.contains("supersedes") {
        seen.insert("the archive resolves a link".to_owned());
    }

    run("note ui 'Use tabs' --why habit").exits(0);
    run("atlas build").exits(0);
    for (name, text) in stored.iter().filter(|(name, _)| project.has(name)) {
        let now = project.read(name);
        if text.lines().all(|line| now.lines().any(|kept| kept == line)) {
            seen.insert(format!("{name} is whole"));
        }
    }
    seen
}

fn flags(project: &Sandbox, command: &str, seen: &mut BTreeSet<String>) {
    let help = project.run(&format!("{command} --help")).stdout;
    for line in help.lines().filter(|line| line.starts_with(' ')) {
        let flag = line.split_whitespace().find(|word| !(word.len() == 3 && word.ends_with(',')));
        if let Some(flag) = flag.filter(|flag| flag.starts_with("--")) {
            seen.insert(format!("evolve-md{command} {flag}"));
        }
    }
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for line in listed.take_while(|line| line.starts_with(' ')) {
        let name = line[2..].split(' ').next().unwrap();
        if !["", "help"].contains(&name) {
            flags(project, &format!("{command} {name}"), seen);
        }
    }
}

fn fields(value: &Value, at: String, seen: &mut BTreeSet<String>) {
    match value {
        Value::Object(map) => {
            map.iter().for_each(|(key, inner)| fields(inner, format!("{at}.{key}"), seen))
        }
        Value::Array(items) => {
            items.iter().for_each(|inner| fields(inner, format!("{at}[]"), seen))
        }
        _ => drop(seen.insert(at)),
    }
}
