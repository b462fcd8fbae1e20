//! The targets of a Makefile and of what it includes.

use std::collections::HashMap;

use super::tasks::{Read, Tasks};
use crate::paths;

const INCLUDE_LIMIT: usize = 64;
/// Bounds what variables that double one another can grow to.
const VALUE_LIMIT: usize = 4096;

pub(super) fn targets(manifest: &str, read: Read) -> Tasks {
    let mut reader = Reader {
        dir: paths::parent(manifest),
        read,
        tasks: Tasks::default(),
        variables: HashMap::new(),
        files: 0,
    };
    reader.include(manifest, false);
    reader.tasks
}

struct Reader<'a> {
    dir: &'a str,
    read: Read<'a>,
    tasks: Tasks,
    variables: HashMap<String, String>,
    files: usize,
}

impl Reader<'_> {
    fn include(&mut self, path: &str, is_optional: bool) {
        self.files += 1;
        let Some(text) = (self.read)(path).filter(|_| self.files <= INCLUDE_LIMIT) else {
            // An optional file that is absent is someone's local settings.
            self.tasks.is_open |= !is_optional || path.contains(['$', '*']);
            return;
        };
        let mut rule: Option<String> = None;
        for line in text.replace("\\\r\n", " ").replace("\\\n", " ").lines() {
            match (line.strip_prefix('\t'), &rule) {
                (Some(recipe), Some(rule)) => {
                    self.tasks.bodies.entry(rule.clone()).or_default().push_str(recipe)
                }
                (Some(_), None) => {}
                (None, _) => {
                    rule =
                        self.statement(line.split('#').next().unwrap_or_default().trim()).or(rule)
                }
            }
        }
    }

    /// Takes one line, and gives the first target if it opens a rule.
    fn statement(&mut self, line: &str) -> Option<String> {
        if let Some((directive @ ("include" | "-include" | "sinclude"), files)) =
            line.split_once([' ', '\t'])
        {
            for file in self.expand(files).split_whitespace() {
                self.include(
                    &paths::join(self.dir, file).unwrap_or_default(),
                    directive != "include",
                );
            }
            return None;
        }
        self.tasks.is_open |= line.contains("$(eval") || line.starts_with(".DEFAULT:");
        let (left, right) = line.split_at(line.find([':', '='])?);
        if let Some(value) = right.trim_start_matches(':').strip_prefix('=') {
            let name = left.trim_end_matches(['?', '+', ' ', '\t']).rsplit(' ').next()?;
            let value = self.expand(value);
            let known = self.variables.entry(name.to_owned()).or_default();
            *known = format!("{} {value}", if left.ends_with('+') { known.as_str() } else { "" })
                .trim()
                .to_owned();
            return None;
        }
        if ["$(error", "$(warning", "$(info", "if"]
            .iter()
            .any(|call| line.starts_with(call) && left.contains('('))
        {
            return None;
        }
        let names = self.expand(if left.trim() == ".PHONY" { &right[1..] } else { left });
        // A computed name with a slash or a dot is a file, which nobody types as a task.
        self.tasks.is_open |= names.contains('$') && !names.contains(['/', '.']);
        for name in names
            .split_whitespace()
            .filter(|name| !name.contains(['$', '(', ')']) && !name.starts_with('.'))
        {
            self.tasks.bodies.entry(name.to_owned()).or_default();
        }
        names
            .split_whitespace()
            .next()
            .filter(|name| left.trim() != ".PHONY" && self.tasks.bodies.contains_key(*name))
            .map(str::to_owned)
    }

    /// Replaces the variables that are known, and leaves the others.
    fn expand(&self, text: &str) -> String {
        let mut pieces = text.split('$');
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let reference =
                piece.strip_prefix(['(', '{']).and_then(|rest| rest.split_once([')', '}']));
            let known = reference.and_then(|(name, rest)| Some((self.variables.get(name)?, rest)));
            match known.filter(|_| expanded.len() < VALUE_LIMIT) {
                Some((value, rest)) => expanded.extend([value, rest]),
                None => expanded.extend(["$", piece]),
            }
        }
        expanded
    }
}
