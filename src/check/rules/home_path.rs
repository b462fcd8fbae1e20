use std::rc::Rc;

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::{count, quote};
use crate::markdown::secrets::home_paths;
use crate::project::Source;

pub const CHECK: Check = Check {
    id: "home-path",
    severity: Severity::Advice,
    about: "A path into one person's home directory, in a shared file",
    subject: Subject::Text,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let is_moved = |file: &&Rc<Source>| {
        file.role.moved_from.is_some() && facts.files().iter().all(|it| it.path != file.path)
    };
    let moved = facts.agent_files().iter().map(|it| &it.source).filter(is_moved);
    for file in facts.files().iter().chain(moved).filter(|file| !file.name.ends_with(".local.md")) {
        let found = home_paths(file.doc.text());
        let is_shown = |span: &&std::ops::Range<usize>| {
            !file.doc.suppressions().covers(CHECK.id, file.doc.line_number(span.start))
        };
        let Some(first) = found.iter().find(is_shown) else { continue };
        if facts.repo.keeps_private(&file.path) {
            continue;
        }
        let others = if found.len() > 1 {
            format!(" ({} here)", count(found.len(), "such path"))
        } else {
            String::new()
        };
        let message = format!(
            "{} exists on one machine only{others}; write `~` or a relative path, or move the line to CLAUDE.local.md",
            quote(file.doc.slice(first))
        );
        out.add(file, first.clone(), message);
    }
}
