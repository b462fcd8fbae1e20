//! Whether a rule's globs reach any of the project's files.

use crate::base::paths;
use crate::project::agents::claude::rules::Matcher;
use crate::repo::Repo;

/// Files that git ignores come and go, so a glob for them may match on another day.
pub fn may_match(repo: &Repo, base: &str, globs: &[String]) -> bool {
    let (tree, matcher) = (repo.tree(), Matcher::new(globs));
    let mut files =
        tree.files_below(base).chain(tree.ignored.items().iter().map(|(path, _)| path.as_str()));
    let is_unknowable = |glob: &String| {
        let sample = paths::child(base, &glob.replace("**/", "").replace('*', "x"));
        !glob.starts_with("./")
            && (repo.is_ignored(&sample, true) || tree.is_opaque(&paths::child(&sample, "x")))
    };
    files.any(|path| paths::below(base, path).is_some_and(|path| matcher.matches(path)))
        || globs.iter().any(is_unknowable)
}
