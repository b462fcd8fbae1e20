//! Which package manager installs a JavaScript project.

use super::family::Family;
use super::formats;
use super::runner::{Parser, Runner};
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["npm", "pnpm", "yarn", "bun"],
    read,
    runners: &[MANAGERS],
    ..Family::EMPTY
};

/// Each manager that the project uses is defined, with the path of the file that shows it.
pub const MANAGERS: Runner = Runner {
    id: "manager",
    noun: "package manager",
    manifests: &["package.json"],
    parser: Parser::Custom(managers),
    ..Runner::PLAIN
};

const LOCKFILES: [(&str, &str); 6] = [
    ("npm", "package-lock.json"),
    ("npm", "npm-shrinkwrap.json"),
    ("pnpm", "pnpm-lock.yaml"),
    ("yarn", "yarn.lock"),
    ("bun", "bun.lock"),
    ("bun", "bun.lockb"),
];

/// Bytes around a command in which another manager is offered as a choice.
const CHOICE_REACH: usize = 120;

/// Only installing the project counts: any manager runs a script, and a named package may be for
/// the reader's own project.
fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let [verb @ ("install" | "i" | "ci"), flags @ ..] = command.arguments else {
        return Vec::new();
    };
    let is_plain = |flag: &&str| {
        ["--frozen-lockfile", "--immutable", "--legacy-peer-deps", "--ignore-scripts"]
            .contains(flag)
    };
    let (text, span) = (doc.text(), doc.span_of(command.program));
    let start = text.floor_char_boundary(span.start.saturating_sub(CHOICE_REACH));
    let end = text.floor_char_boundary(span.end + CHOICE_REACH);
    let words: Vec<&str> = text[start..end].split(|c: char| !c.is_ascii_alphabetic()).collect();
    let is_a_choice = words.windows(2).any(|pair| {
        pair[0] != command.program && FAMILY.programs.contains(&pair[0]) && pair[1] == "install"
    });
    match command.task(MANAGERS.id, command.program, None) {
        Some(task) if flags.iter().all(is_plain) && !is_a_choice => {
            vec![command.claim(doc, verb, task)]
        }
        _ => Vec::new(),
    }
}

fn managers(files: &dyn Files, path: &str, _: &str) -> Known<Tasks> {
    let mut tasks = Tasks::default();
    for dir in paths::parents(path) {
        let manifest = paths::child(dir, "package.json");
        let Some(text) = formats::text(files, &manifest)? else { continue };
        let json = formats::json(&manifest, &text)?;
        // A package that is no member of a workspace is installed by itself.
        let is_shared = !json["workspaces"].is_null()
            || files.has(&paths::child(dir, "pnpm-workspace.yaml"))?;
        if manifest != path && !is_shared {
            continue;
        }
        let declared = json["packageManager"].as_str().and_then(|id| id.split('@').next());
        for (manager, lockfile) in LOCKFILES {
            let lockfile = paths::child(dir, lockfile);
            match files.has(&lockfile) {
                Ok(true) => drop(tasks.bodies.insert(manager.to_owned(), lockfile)),
                Ok(false) => {}
                Err(Unknown::Unseen(_)) if declared.is_some() => {}
                // Ignoring a manager's lockfile may be how the project allows it.
                Err(Unknown::Unseen(_)) => tasks.computed.push((manager.into(), String::new())),
                Err(why) => return Err(why),
            }
        }
        if let Some(manager) = declared {
            tasks.bodies.insert(manager.to_owned(), manifest);
        }
        if !tasks.bodies.is_empty() {
            return Ok(tasks);
        }
    }
    tasks.leave_open(Unknown::Vague("nothing says which package manager the project uses"));
    Ok(tasks)
}
