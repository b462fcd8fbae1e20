//! When a file in `.claude/rules/` loads.

use ignore::gitignore::Gitignore;

use crate::document::frontmatter::Frontmatter;
use crate::repo::patterns;

/// More alternatives than anyone writes; braces multiply.
const EXPANSION_LIMIT: usize = 1000;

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
pub struct Matcher(Gitignore);

impl Matcher {
    pub fn new<T: AsRef<str>>(globs: &[T]) -> Self {
        Self(patterns(globs.iter().map(AsRef::as_ref), true))
    }

    /// `path` is relative to the directory that holds the rule's `.claude`.
    pub fn matches(&self, path: &str) -> bool {
        // As in git, a negation cannot bring back a file whose directory matches.
        let mut dirs = crate::paths::parents(path).filter(|dir| !dir.is_empty());
        self.0.matched(path, false).is_ignore()
            || dirs.any(|dir| self.0.matched(dir, true).is_ignore())
    }
}

/// Splits at the commas outside braces.
fn split_commas(list: &str) -> Vec<&str> {
    let mut depth = 0usize;
    let is_separator = |c| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).collect()
}

fn expand_braces(glob: &str) -> Vec<String> {
    let (mut done, mut pending) = (Vec::new(), vec![glob.to_owned()]);
    while let Some(glob) = pending.pop() {
        let innermost = glob.find('}').and_then(|close| Some((glob[..close].rfind('{')?, close)));
        let has_room = done.len() + pending.len() < EXPANSION_LIMIT && glob.len() < 4096;
        match innermost {
            Some((open, close)) if has_room => {
                let choices = glob[open + 1..close].rsplit(',');
                pending.extend(choices.map(|choice| {
                    format!("{}{}{}", &glob[..open], choice.trim(), &glob[close + 1..])
                }));
            }
            _ => done.push(glob),
        }
    }
    done
}
