use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::Extension;
use crate::markdown::frontmatter::{self, Frontmatter};
use crate::project::{Project, Source, intent};

pub const CHECK: Check = Check {
    id: "broken-subagent",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "A subagent that Claude Code skips, for want of a name or a description",
    run,
};

/// Keys that an ordinary document's frontmatter does not have.
const SUBAGENT_KEYS: [&str; 5] = ["name", "model", "tools", "allowed-tools", "color"];

fn run(facts: &Facts, out: &mut Findings) {
    let project = facts.project;
    if !project.agent().is_exhaustive {
        return;
    }
    for dir in intent::extension_dirs(project) {
        let dir = paths::child(dir, "agents");
        for source in project.agent_files().iter().map(|agent_file| &*agent_file.source) {
            let Some(path) = paths::below(&dir, &source.name) else { continue };
            if !path.ends_with(".md") || intent::is_aside(path) {
                continue;
            }
            let Some(reason) = skip_reason(source) else { continue };
            if intent::is_pointed_to(project, &source.name) || intent::is_a_plugins(project, &dir) {
                continue;
            }
            let finding = out.add_whole(source, format!("this subagent never loads: {reason}"));
            if !looks_like_subagent(project, source, path) {
                finding.hint();
            }
        }
    }
}

/// Why the client skips the file, and how to fix it.
fn skip_reason(source: &Source) -> Option<String> {
    let text = source.doc.text().trim_start_matches('\u{feff}');
    let name = quote(&format!("name: {}", paths::stem(&source.name)));
    if frontmatter::split(text).is_none() {
        return match text.strip_prefix("---") {
            // The client takes any `---` for the end, even in the middle of a line.
            Some(rest) if rest.contains("---") => None,
            Some(_) => Some("its frontmatter is never closed; end it with `---`".to_owned()),
            None if has_late_frontmatter(text) => {
                Some("frontmatter counts only on the first line; move it to the top".to_owned())
            }
            None => Some(format!("it has no frontmatter; add one with {name} and a `description`")),
        };
    }
    let front = match Frontmatter::read(text) {
        Ok(front) => front,
        Err(error) => {
            return Some(format!(
                "its frontmatter is not valid YAML ({error}); write a long description as an indented block after `description: |`"
            ));
        }
    };
    let lacks = |key| front.string(key).is_none_or(|value| value.is_empty());
    match (lacks("name"), lacks("description")) {
        (true, true) => Some(format!("its frontmatter needs {name} and a `description`")),
        (true, false) => Some(format!("its frontmatter needs a name; add {name}")),
        (false, true) => Some("its frontmatter needs a `description`, as text".to_owned()),
        (false, false) => None,
    }
}

fn has_late_frontmatter(text: &str) -> bool {
    let lines = || text.lines().take(10);
    lines().zip(lines().skip(1)).any(|(line, next)| line == "---" && next.starts_with("name:"))
}

/// Whether the file is meant to be a subagent. `path` is relative to the `agents` directory.
fn looks_like_subagent(project: &Project, source: &Source, path: &str) -> bool {
    let (doc, name) = (&source.doc, paths::stem(path));
    let text = doc.text().trim_start_matches('\u{feff}');
    let head = match frontmatter::split(text) {
        Some((yaml, _)) => yaml,
        None if text.starts_with("---") => text,
        None => "",
    };
    let has_key = |key: &str| {
        let mut keys = head.lines().filter_map(|line| line.split_once(':'));
        keys.any(|(written, _)| written.eq_ignore_ascii_case(key))
    };
    if SUBAGENT_KEYS.into_iter().any(has_key)
        || has_late_frontmatter(text)
        || intent::is_called_for(project, &source.name, Extension::Subagent, name)
    {
        return true;
    }
    // A folder among the subagents often holds the notes of one of them.
    if path.contains('/') {
        return false;
    }
    let title = doc.outline.headings.first().map(|it| it.title.to_lowercase()).unwrap_or_default();
    let mut opening = doc.outline.blocks.iter().take(6).map(|block| doc.slice(&block.span));
    has_key("description") && !has_key("title")
        || title == name && name.contains('-')
        || title.ends_with(" agent")
        || title.ends_with(" subagent")
        || opening.any(|block| block.starts_with("You are "))
}
