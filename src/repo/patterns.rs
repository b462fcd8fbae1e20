//! Patterns as in a gitignore file. They are matched directly, since compiling them to a regular
//! expression takes longer than using them, and would put that engine into every hook.

use gix_glob::pattern::Case;
use gix_glob::{Pattern, wildmatch};

use crate::base::paths;

/// More alternatives than anyone writes; braces multiply.
const EXPANSION_LIMIT: usize = 1000;

#[derive(Default)]
pub struct Patterns {
    lines: Vec<Pattern>,
    any_case: bool,
}

impl Patterns {
    /// Comments and blank lines are left out.
    pub fn new(lines: impl IntoIterator<Item = impl AsRef<str>>, any_case: bool) -> Self {
        let parse = |line: &str| {
            let line = line.trim_start_matches('\u{feff}');
            let line = if line.ends_with("\\ ") { line } else { line.trim_end() };
            if line.starts_with('#') { None } else { gix_glob::parse(line) }
        };
        Self { lines: lines.into_iter().filter_map(|it| parse(it.as_ref())).collect(), any_case }
    }

    /// From our own settings, where `{a,b}` stands for either.
    pub fn of_setting(lines: &[String]) -> Self {
        Self::new(lines.iter().flat_map(|line| expand_braces(line)), false)
    }

    /// What the last line that names `path` itself says: true, or false for a negation.
    pub fn last_match(&self, path: &str, is_dir: bool) -> Option<bool> {
        let path = path.trim_start_matches('/');
        let case = if self.any_case { Case::Fold } else { Case::Sensitive };
        let name_start = path.rfind('/').map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        let names_it = |line: &&Pattern| {
            line.matches_repo_relative_path(path.into(), name_start, Some(is_dir), case, mode)
        };
        self.lines.iter().rfind(names_it).map(|line| !line.is_negative())
    }

    /// Whether the nearest line about a file, or about a directory above it, selects it.
    pub fn selects(&self, file: &str) -> bool {
        let mut dirs = paths::parents(file).filter(|dir| !dir.is_empty());
        self.last_match(file, false).or_else(|| dirs.find_map(|dir| self.last_match(dir, true)))
            == Some(true)
    }
}

/// Whether a glob without braces matches the whole of a path.
pub fn glob_matches(glob: &str, path: &str) -> bool {
    wildmatch(glob.into(), path.into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
}

/// `a.{b,c}` as `a.b` and `a.c`.
pub fn expand_braces(glob: &str) -> Vec<String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_and_nearest_line_decides() {
        let patterns =
            Patterns::new(["\u{feff}*.log  ", "# a.rs", "!keep.log", "/out/", "a/**/z"], false);
        for path in ["x/a.log", "out/a.rs", "a/z", "a/b/c/z/file"] {
            assert!(patterns.selects(path), "{path}");
        }
        for path in ["keep.log", "a.LOG", "out", "x/out/a.rs", "# a.rs", "b/a/z"] {
            assert!(!patterns.selects(path), "{path}");
        }
    }

    #[test]
    fn braces_are_a_choice_in_settings_and_plain_text_to_git() {
        let line = ["docs/{a,b}.md".to_owned()];
        assert!(Patterns::of_setting(&line).selects("docs/b.md"));
        assert!(!Patterns::new(&line, false).selects("docs/b.md"));
    }
}
