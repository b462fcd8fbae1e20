//! Parses `<!-- audit-skip: … -->` comments, which turn checks off for a file or a line.

use std::collections::HashSet;

use super::Document;

#[derive(Debug, Default)]
pub struct Suppressions {
    file: HashSet<String>,
    lines: HashSet<(usize, String)>,
}

/// The names that the Python plugin used.
const OLD_NAMES: [(&str, &str); 3] = [
    ("commands", "no-build-command"),
    ("layout", "no-layout"),
    ("layout-drift", "unmentioned-dir"),
];

impl Suppressions {
    pub(super) fn read(doc: &Document) -> Self {
        let mut found = Self::default();
        for span in &doc.outline.comments {
            let comment = doc.slice(span).to_lowercase();
            let comment = comment.trim_start_matches("<!--").trim_end_matches("-->");
            let Some((directive, names)) = comment.split_once(':') else { continue };
            let names = names.split([',', ' ', '\t', '\r', '\n']).filter(|name| !name.is_empty());
            let lines = match directive.trim() {
                "audit-skip" => {
                    found.file.extend(names.map(str::to_owned));
                    continue;
                }
                "audit-skip-line" => doc.line_number(span.start)..=doc.line_number(span.start),
                "audit-skip-next-line" => next_lines(doc, span.end),
                _ => continue,
            };
            for name in names {
                found.lines.extend(lines.clone().map(|line| (line, name.to_owned())));
            }
        }
        found
    }

    pub fn covers_file(&self, check: &str) -> bool {
        names_of(check).any(|name| self.file.contains(name))
    }

    pub fn covers(&self, check: &str, line: usize) -> bool {
        self.covers_file(check)
            || names_of(check).any(|name| self.lines.contains(&(line, name.to_owned())))
    }
}

fn names_of(check: &str) -> impl Iterator<Item = &str> {
    let old = OLD_NAMES.iter().filter(move |(_, new)| *new == check).map(|(old, _)| *old);
    old.chain([check, "all"])
}

/// The next line with text. A comment cannot go inside a fence, so a fence counts as one line.
fn next_lines(doc: &Document, offset: usize) -> std::ops::RangeInclusive<usize> {
    let start = doc.span_of(doc.text()[doc.full_line(offset).end..].trim_start()).start;
    let fences = &doc.outline.fences;
    let fence = fences.binary_search_by_key(&start, |fence| fence.span.start).ok();
    doc.line_number(start)
        ..=doc.line_number(fence.map_or(start, |index| fences[index].span.end - 1))
}
