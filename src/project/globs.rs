//! Whether a rule's globs reach any of the project's files.

use crate::base::paths;
use crate::project::Source;
use crate::project::agents::claude::rules::{self, Matcher};
use crate::repo::{Change, Fate, History, Known, Moves, Repo};

/// A glob that matched files while its rule had it, and matches none now.
pub struct Emptied {
    /// The change that took the last of them.
    pub change: Change,
    /// Where that file is now, if it moved.
    pub new_path: Option<String>,
    /// The glob, moved in the same way.
    pub new_glob: Option<String>,
}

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

/// For one glob as it is written, which matches nothing below `base`.
pub fn emptied(history: &History, rule: &Source, base: &str, glob: &str) -> Known<Option<Emptied>> {
    let matcher = Matcher::new(&rules::expand(glob));
    let matches = |path: &str| paths::below(base, path).is_some_and(|path| matcher.matches(path));
    let removals = history.removals_matching(&matches)?;
    let Some((path, removal)) = removals.into_iter().find(|(_, removal)| !removal.is_dir) else {
        return Ok(None);
    };
    let change = removal.change;
    if !history.version(change.before, &rule.name)?.is_some_and(|(_, text)| text.contains(glob)) {
        return Ok(None);
    }
    let Fate::Moved(new) = Moves::default().fate(history, &path, false, change)? else {
        return Ok(Some(Emptied { change, new_path: None, new_glob: None }));
    };
    let both = paths::below(base, &path).zip(paths::below(base, &new));
    let new_glob = both.and_then(|(old, new)| moved_like(glob, old, new));
    Ok(Some(Emptied { change, new_path: Some(new), new_glob }))
}

/// The glob with its leading directories changed as they were from `old` to `new`.
fn moved_like(glob: &str, old: &str, new: &str) -> Option<String> {
    let shared = old.rsplit('/').zip(new.rsplit('/')).take_while(|(a, b)| a == b);
    let kept = shared.map(|(name, _)| name.len() + 1).sum::<usize>().checked_sub(1)?;
    let (from, to) = (&old[..old.len() - kept], &new[..new.len() - kept]);
    let moved = format!("{to}{}", glob.strip_prefix(from)?);
    Matcher::new(&rules::expand(&moved)).matches(new).then_some(moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_follows_the_directories_before_its_wildcards() {
        for (glob, old, new, expected) in [
            ("api/**/*.rs", "api/v1/a.rs", "apps/api/v1/a.rs", Some("apps/api/**/*.rs")),
            ("apps/api/**", "apps/api/a.rs", "api/a.rs", Some("api/**")),
            ("src/db/*.rs", "src/db/a.rs", "src/store/a.rs", Some("src/store/*.rs")),
            ("src/*/db/*.rs", "src/a/db/a.rs", "src/a/store/a.rs", None),
            ("src/*.js", "src/a.js", "src/a.ts", None),
        ] {
            assert_eq!(moved_like(glob, old, new).as_deref(), expected, "{glob}");
        }
    }
}
