//! Who gets to see a file's text.

use std::path::Path;

use super::bounds;
use crate::repo::Repo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Git tracks it, or `git add -A` would.
    Shared,
    /// It stays in this checkout.
    Private,
    /// It belongs to a submodule or another repository inside this one.
    Nested,
}

impl Visibility {
    /// Of the file that `path` leads to, which need not exist.
    pub fn of(repo: &Repo, path: &Path) -> Self {
        let real = bounds::resolve(repo.root(), path).unwrap_or_else(|_| path.to_owned());
        let mut dirs = real.ancestors().take_while(|dir| *dir != repo.root());
        if repo.keeps_private(&real) {
            Self::Private
        } else if dirs.any(|dir| dir.join(".git").exists()) {
            Self::Nested
        } else {
            Self::Shared
        }
    }

    fn phrase(self) -> &'static str {
        match self {
            Self::Shared => "which git shares",
            Self::Private => "which git ignores",
            Self::Nested => "which is in another repository",
        }
    }
}

/// A refusal to move text to where other people would see it.
#[derive(Debug)]
pub struct VisibilityChange(String);

impl std::fmt::Display for VisibilityChange {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for VisibilityChange {}

/// Refuses to move text between these files unless the same people see both.
pub(super) fn ensure_same(repo: &Repo, from: &Path, to: &Path) -> Result<(), VisibilityChange> {
    let (old, new) = (Visibility::of(repo, from), Visibility::of(repo, to));
    if old == new {
        return Ok(());
    }
    let (from, to) = (repo.display(from), repo.display(to));
    let cure = match (old, new) {
        (Visibility::Private, _) => format!("Make git ignore {to}"),
        (_, Visibility::Private) => {
            format!("Stop ignoring {to} (`git check-ignore -v` shows the rule)")
        }
        _ => "Keep both in one repository".to_owned(),
    };
    Err(VisibilityChange(format!(
        "text would move from {from}, {}, to {to}, {}, so nothing was changed. {cure}",
        old.phrase(),
        new.phrase()
    )))
}
