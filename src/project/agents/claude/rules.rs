//! When a file in `.claude/rules/` loads.

use crate::markdown::frontmatter::Frontmatter;
use crate::repo::{Patterns, expand_braces};

/// The globs that make a rule conditional. With none, it loads in every session.
pub fn globs(text: &str) -> Vec<String> {
    let written = Frontmatter::read(text).map(|front| front.strings("paths")).unwrap_or_default();
    let globs: Vec<String> = written.iter().flat_map(|list| expand(list)).collect();
    if globs.iter().all(|glob| glob == "**") { Vec::new() } else { globs }
}

/// The globs that one value of `paths` stands for.
pub fn expand(list: &str) -> Vec<String> {
    let expanded = split_commas(list).into_iter().flat_map(expand_braces);
    expanded
        .map(|glob| glob.strip_suffix("/**").unwrap_or(&glob).to_owned())
        .filter(|glob| !glob.is_empty())
        .collect()
}

/// Globs match as in a gitignore file, in any letter case.
pub struct Matcher(Patterns);

impl Matcher {
    pub fn new<T: AsRef<str>>(globs: &[T]) -> Self {
        Self(Patterns::new(globs.iter().map(|glob| glob.as_ref().to_lowercase()), false))
    }

    /// `path` is relative to the directory that holds the rule's `.claude`.
    pub fn matches(&self, path: &str) -> bool {
        let path = &path.to_lowercase();
        // As in git, a negation cannot bring back a file whose directory matches.
        let mut dirs = crate::base::paths::parents(path).filter(|dir| !dir.is_empty());
        self.0.last_match(path, false) == Some(true)
            || dirs.any(|dir| self.0.last_match(dir, true) == Some(true))
    }
}

/// Splits at the commas outside braces.
pub fn split_commas(list: &str) -> Vec<&str> {
    let mut depth = 0usize;
    let is_separator = |c| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).collect()
}
