//! Finds where other files refer to a section by its title, as in `See CLAUDE.md § Testing`.
//! A move cannot update such a reference, and a test may fail without the section.

use std::collections::HashSet;

use super::lines::Lines;
use crate::base::paths;
use crate::base::store::{MIB, read_text_file};
use crate::base::text::Span;
use crate::project::agents::{AGENTS, Agent};
use crate::project::{Project, Source};
use crate::repo::{is_prose, words::Finder};

pub struct SectionMention {
    /// The heading's full title.
    pub title: String,
    /// `PATH:LINE`.
    pub place: String,
}

/// The file's own name, and the names of the symlinks to it that agents load.
pub fn names<'a>(project: &Project, source: &'a Source) -> Vec<&'a str> {
    let repo = project.repo();
    let is_link = |name: &&str| {
        let path = repo.absolute(&paths::child(source.home(), name));
        repo.real_path(&path).is_some_and(|real| real == source.path)
    };
    let loaded = AGENTS.iter().copied().flat_map(Agent::files).filter(is_link);
    let mut names: Vec<&str> = loaded.map(paths::name).collect();
    names.push(paths::name(&source.name));
    names.sort_unstable();
    names.dedup();
    names
}

/// Each tracked file's first mention of each section, paired with the heading's line and sorted by it.
pub fn find(project: &Project, source: &Source) -> Vec<(usize, SectionMention)> {
    let (repo, lines) = (project.repo(), Lines::of(&source.doc));
    let sections: Vec<usize> = (0..lines.sections.len())
        .filter(|it| !lines.is_title(*it) && !lines.subject(*it).is_empty())
        .collect();
    let titles = Finder::new(&Vec::from_iter(sections.iter().map(|it| lines.subject(*it))));
    let names = Finder::new(&names(project, source));
    let mut found = Vec::new();
    for path in repo.tree().files_below("") {
        let file = repo.absolute(path);
        if !repo.is_tracked(path) || file.starts_with(repo.layout.state_dir()) {
            continue;
        }
        // Mentions are only advice, so an unreadable file does not stop the plan.
        let Ok(Some(text)) = read_text_file(&file, MIB) else { continue };
        if names.find(&text).is_empty() || repo.real_path(&file).as_ref() == Some(&source.path) {
            continue;
        }
        let mut seen = HashSet::new();
        for (line, number) in text.split(|byte| *byte == b'\n').zip(1..) {
            let has_name = !names.find(line).is_empty();
            for (index, span) in titles.find(line) {
                let refers = has_name || !is_prose(path) && is_string(line, &span);
                if refers && seen.insert(index) {
                    let (section, place) = (sections[index], format!("{path}:{number}"));
                    let title = lines.title(section).to_owned();
                    let heading = lines.sections[section].head.start;
                    found.push((heading, SectionMention { title, place }));
                }
            }
        }
    }
    found.sort_by_key(|(heading, _)| *heading);
    found
}

/// Whether a title is a whole string literal, with or without its `#` marks.
fn is_string(line: &[u8], title: &Span) -> bool {
    let before = line[..title.start].iter().rfind(|byte| !b"# ".contains(byte));
    matches!(before, Some(b'"' | b'\'')) && before == line.get(title.end)
}
