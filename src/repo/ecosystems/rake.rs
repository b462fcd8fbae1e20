//! Rake's tasks. Gems add their own, so only one that the project had and lost is missed.

use super::family::Family;
use super::formats;
use super::tasks::{Runner, Tasks, files_below};
use crate::base::paths;
use crate::base::text::is_word_char;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;
use crate::repo::{Files, Known};

pub const FAMILY: Family = Family {
    programs: &["rake", "rails", "bin/rake", "bin/rails"],
    read,
    runners: &[TASKS],
    watched: &["*akefile"],
    ..Family::EMPTY
};

const TASKS: Runner = Runner {
    id: "rake",
    manifests: &["Rakefile"],
    parse: tasks,
    implies: |_, _, task| {
        let first = task.name.split(':').next().unwrap_or_default();
        Ok(STANDARD.split(' ').any(|standard| standard == first))
    },
    is_program: true,
    ..Runner::PLAIN
};

/// What Rails and the usual gems define, and projects only add to.
const STANDARD: &str = "assets build clean db default install release rubocop spec test";

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    match command.arguments {
        [word, ..] if !word.starts_with('-') => {
            command.may_run(doc, TASKS.id, word.split('[').next().unwrap_or(word))
        }
        _ => Vec::new(),
    }
}

fn tasks(files: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let mut tasks = Tasks::default();
    define(&mut tasks, text);
    for dir in ["lib/tasks", "rakelib", "tasks"] {
        for file in files_below(files, &paths::child(paths::parent(path), dir))? {
            if matches!(paths::extension(&file), "rake" | "rb")
                && let Some(text) = formats::text(files, &file)?
            {
                define(&mut tasks, &text);
            }
        }
    }
    Ok(tasks)
}

/// Namespaces are told by their indentation.
fn define(tasks: &mut Tasks, text: &str) {
    let mut namespaces: Vec<(usize, &str)> = Vec::new();
    for line in text.lines() {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        let Some((keyword, rest)) = code.split_once([' ', '(']) else { continue };
        if !matches!(keyword, "namespace" | "task" | "multitask") && !keyword.ends_with("Task.new")
        {
            continue;
        }
        namespaces.retain(|(outer, _)| *outer < indent);
        let is_literal = rest.starts_with([':', '"', '\'']);
        let rest = rest.trim_start_matches([':', '"', '\'']);
        let end = rest.find(|c| !is_word_char(c) && c != ':' && c != '-').unwrap_or(rest.len());
        let name = rest[..end].trim_end_matches(':');
        let prefix: String = namespaces.iter().map(|(_, name)| format!("{name}:")).collect();
        if rest[end..].starts_with('#') || !is_literal && name.len() == end {
            tasks.computed.push((prefix, String::new()));
        } else if keyword == "namespace" {
            namespaces.push((indent, name));
        } else {
            tasks.define(&format!("{prefix}{name}"));
        }
    }
}
