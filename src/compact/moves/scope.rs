//! Derives a rule's globs from the files that its text cites.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::contents::{Contents, Feature};
use crate::base::paths;
use crate::project::Project;
use crate::repo::is_prose;

/// A text that needs more directories or globs than these is about the whole project.
const DIRECTORY_LIMIT: usize = 3;
const GLOB_LIMIT: usize = 6;

/// Globs that match everything that the lines cite, relative to the instruction file's home directory.
pub fn globs(project: &Project, contents: &Contents, lines: &Range<usize>) -> Option<Vec<String>> {
    let home = contents.source.home();
    let cited: Option<BTreeSet<&str>> =
        contents.cited(lines).map(|path| paths::below(home, path)).collect();
    let (code, others): (Vec<&str>, Vec<&str>) = cited?.into_iter().partition(|path| is_code(path));
    // A single cited file may be only an example, or where something is defined.
    let is_enough = code.len() > 1 || code.first().is_some_and(|path| path.ends_with('/'));
    if !is_enough || contents.has(lines, &[Feature::Ambiguous]) {
        return None;
    }
    let dirs = common_dirs(&code);
    let is_inside = |path: &str| dirs.iter().any(|dir| paths::below(dir, path).is_some());
    let files = project.repo().tree().files_below(home).filter_map(|path| paths::below(home, path));
    let (inside, outside): (Vec<&str>, Vec<&str>) =
        files.filter(|path| !is_prose(path)).partition(|path| is_inside(path));
    // The client cuts a final `/**` and then matches the name at any depth.
    let mut globs: Vec<String> = dirs.iter().map(|dir| literal(dir) + "/**/*").collect();
    globs.extend(others.into_iter().filter(|path| !is_inside(path)).map(literal));
    let is_narrow = !inside.is_empty() && inside.len() <= outside.len().max(1);
    (is_narrow && dirs.len() <= DIRECTORY_LIMIT && globs.len() <= GLOB_LIMIT).then_some(globs)
}

/// False for documents and for files at the root, which text on any subject may cite.
pub fn is_code(path: &str) -> bool {
    path.contains('/') && !is_prose(path)
}

/// For each top-level directory, the deepest directory that contains all of the paths below it.
fn common_dirs<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let mut by_top: BTreeMap<&str, &str> = BTreeMap::new();
    for path in paths {
        let own = path.rsplit_once('/').map_or("", |(dir, _)| dir);
        let common = by_top.entry(own.split('/').next().unwrap_or(own)).or_insert(own);
        while *common != own && paths::below(common, own).is_none() {
            *common = paths::parent(common);
        }
    }
    by_top.into_values().collect()
}

fn literal(path: &str) -> String {
    path.chars().map(|c| if "[]{},*!\\#".contains(c) { '?' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::agents::claude::rules::Matcher;

    #[test]
    fn each_top_directory_gets_the_deepest_that_holds_its_paths() {
        let cited = ["src/api/v1/a.py", "src/api/b.py", "src/api/v2/", "tests/api/a.py"];
        assert_eq!(common_dirs(&cited), ["src/api", "tests/api"]);
        assert_eq!(common_dirs(&["web/ab/x", "web/a/y"]), ["web"]);
    }

    #[test]
    fn a_glob_matches_its_own_directory_and_no_namesake() {
        let matches = |dir: &str, path| Matcher::new(&[literal(dir) + "/**/*"]).matches(path);
        assert!(matches("api", "api/v1/a.py") && !matches("api", "web/api/a.ts"));
        assert!(matches("app/[id]", "app/[id]/page.tsx"));
    }
}
