//! Whether a file among the skills or subagents was meant to be one, or is only kept there.

use super::{Project, Source};
use crate::base::paths;
use crate::base::text::has_word;
use crate::markdown::claims::{ClaimKind, Extension, Stance};
use crate::project::agents::claude::skills::SKILL_FILE;

/// A file or folder of such a name supports the others, or has been put aside.
const ASIDE: &[&str] = &[
    "agents",
    "archive",
    "archived",
    "backup",
    "changelog",
    "claude",
    "common",
    "contributing",
    "deprecated",
    "disabled",
    "docs",
    "drafts",
    "example",
    "examples",
    "inactive",
    "index",
    "license",
    "node_modules",
    "old",
    "readme",
    "reference",
    "references",
    "shared",
    "template",
    "templates",
    "unused",
];
/// These count as part of a longer name too, as in `agent-template.md`.
const ASIDE_WORDS: &[&str] = &["readme", "template", "disabled", "deprecated", "bak"];

/// `path` is from the directory of skills or subagents.
pub fn is_aside(path: &str) -> bool {
    path.to_lowercase().split('/').any(|name| {
        name.starts_with(['_', '.'])
            || ASIDE.contains(&paths::stem(name))
            || name.split(['-', '_', '.']).any(|word| ASIDE_WORDS.contains(&word))
    })
}

/// The directories in which the agent looks for `skills`, `commands` and `agents`.
pub fn extension_dirs(project: &Project) -> Vec<&str> {
    let name = project.agent().extensions_dir;
    let all = project.candidate_paths().map(|(path, _)| path.as_str());
    all.filter(|path| paths::name(path) == name).collect()
}

/// Whether the reader is sent to a file by its path, so that it works without loading by itself.
pub fn is_pointed_to(project: &Project, path: &str) -> bool {
    let (name, dir) = (paths::name(path), paths::parent(path));
    // Every skill's file has this name, so only its folder tells it from the others.
    let pointer = if name.eq_ignore_ascii_case(SKILL_FILE) {
        format!("{}/{}", paths::name(paths::parent(dir)), paths::name(dir))
    } else {
        name.to_owned()
    };
    texts_beside(project, path).any(|source| has_word(source.doc.text(), &pointer))
}

/// Whether some instruction calls for a skill or subagent of this name.
pub fn is_called_for(project: &Project, path: &str, kind: Extension, name: &str) -> bool {
    let wanted = |claim: &ClaimKind| matches!(claim, ClaimKind::Extension(its_kind, its_name) if *its_kind == kind && its_name == name);
    texts_beside(project, path)
        .filter(|source| source.doc.text().contains(name))
        .flat_map(Source::claims)
        .any(|claim| claim.stance >= Stance::Hedged && wanted(&claim.kind))
}

/// Whether a plugin may load from `dir`, whose files then follow a plugin's looser rules.
pub fn is_a_plugins(project: &Project, dir: &str) -> bool {
    paths::parents(dir).any(|root| {
        let inside = paths::below(root, dir).unwrap_or(dir);
        ["plugin.json", "marketplace.json"].iter().any(|name| {
            let text = project.repo().text(&paths::child(root, &format!(".claude-plugin/{name}")));
            text.is_some_and(|text| root == paths::parent(dir) || text.contains(inside))
        })
    })
}

/// What the agent reads, but for the file itself and the READMEs that merely list it.
fn texts_beside<'a>(project: &'a Project, path: &'a str) -> impl Iterator<Item = &'a Source> {
    let read = project.agent_files().iter().filter(|it| !it.is_for_others && !it.is_linked);
    read.map(|it| &*it.source)
        .filter(move |source| source.name != path && paths::name(&source.name) != "README.md")
}
