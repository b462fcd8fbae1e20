//! Renders `compact --outline`: a file's numbered blocks and what each contains.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::base::text::{clip, count, kilobytes, list, printable, quote};
use crate::compact::moves::blocks::Blocks;
use crate::compact::moves::contents::{Contents, Feature};
use crate::compact::moves::launch::LaunchSize;
use crate::compact::moves::{Lines, mentions};
use crate::project::Project;
use crate::project::agents::codex;

const TITLE_LIMIT: usize = 70;
const CITATION_LIMIT: usize = 4;

pub fn render(project: &Project, contents: &Contents, launch: &LaunchSize) -> String {
    let (source, lines) = (&contents.source, Lines::of(&contents.source.doc));
    let mut out = format!("{}\n", total(&source.name, launch));
    let agents_only = !project.agent().files().any(|name| project.repo().tree().has(name));
    if agents_only {
        out += "The project has no CLAUDE.md, so a directory's own file is an AGENTS.md, and rules serve only Claude Code.\n";
    }
    if !agents_only && mentions::names(project, source).contains(&codex::AGENT.new_file) {
        out += "Other agents read this file too. They load no rule, and will have only the index to lead them there.\n";
    }
    if project.repo().is_ignored(".claude/rules/any.md", false) {
        out += "Git ignores .claude/rules/, so use a directory's own file in place of a rule, and a doc in place of a skill.\n";
    }
    out += "A block's number is its first line, and its size includes the blocks indented below it.\n\n";
    for block in Blocks::of(&lines, |own| contents.imports(own).next().is_some()).listed {
        let imported: usize = contents.imports(&block.lines).map(|(_, size)| size).sum();
        let size = kilobytes(lines.size(&block.lines) + imported);
        let title = clip(lines.all[block.lines.start], TITLE_LIMIT);
        let holds = annotation(contents, &(block.lines.start..block.own_end));
        let indent = "  ".repeat(block.depth);
        out += &format!("{:>4} {size:>8} {indent}{title}{holds}\n", block.lines.start + 1);
    }
    out
}

/// `CLAUDE.md: 9.0 KB`, and what loads with it.
pub(super) fn total(name: &str, launch: &LaunchSize) -> String {
    let own = format!("{}: {}", printable(name), kilobytes(launch.own));
    if launch.others.is_empty() {
        return own + ".";
    }
    let total = kilobytes(launch.total());
    format!("{own}, and {total} with what loads along with it: {}.", others(launch))
}

pub(super) fn others(launch: &LaunchSize) -> String {
    const LIMIT: usize = 8;
    let shown = launch.others.iter().take(LIMIT);
    let mut all: Vec<String> =
        shown.map(|(name, bytes)| format!("{} {}", clip(name, 120), kilobytes(*bytes))).collect();
    if launch.others.len() > LIMIT {
        all.push(format!("{} more", launch.others.len() - LIMIT));
    }
    all.join(", ")
}

/// What some lines contain, in brackets.
fn annotation(contents: &Contents, lines: &Range<usize>) -> String {
    let number = |wanted: &[Feature]| {
        let imported = contents.imported(lines).flat_map(|it| &it.features);
        let all = contents.features(lines).chain(imported);
        all.filter(|(feature, _)| wanted.contains(feature)).count()
    };
    let counts = [
        ("prohibition", number(&[Feature::Prohibition])),
        ("command", number(&[Feature::BuildCommand, Feature::Command])),
    ];
    let mut parts: Vec<String> =
        counts.iter().filter(|(_, n)| *n > 0).map(|(noun, n)| count(*n, noun)).collect();
    if contents.has(lines, &[Feature::Generated]) {
        parts.push("written by a tool".to_owned());
    }
    for (name, size) in contents.imports(lines) {
        parts.push(format!("imports {}, {}", quote(name), kilobytes(size)));
    }
    let mut seen = BTreeSet::new();
    let cited: Vec<&String> = contents.cited(lines).filter(|path| seen.insert(*path)).collect();
    if !cited.is_empty() {
        parts.push(format!("cites {}", list(cited, CITATION_LIMIT)));
    }
    let mentions: Vec<&String> = contents.mentions(lines).map(|it| &it.place).collect();
    if !mentions.is_empty() {
        parts.push(format!("named by {}", list(mentions, CITATION_LIMIT)));
    }
    if parts.is_empty() { String::new() } else { format!("  [{}]", parts.join("; ")) }
}
