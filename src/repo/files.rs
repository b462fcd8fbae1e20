//! The project's files at one moment, as the oracles see them.

use std::rc::Rc;

use super::git::CommitId;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::{clip, quote};

/// An answer, or why there can be none. What cannot be seen is never taken to be absent.
pub type Known<T> = Result<T, Unknown>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// This path is ignored, in a submodule, left out of a sparse checkout or outside the project.
    Unseen(String),
    /// The text or the tool leaves room for several meanings; why.
    Vague(&'static str),
    /// This file cannot be read or parsed; why.
    Unreadable(String, String),
    /// Part of the history or of the listing is missing; why, and the cure.
    Gap(String),
    OutOfTime,
}

impl std::fmt::Display for Unknown {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Unseen(path) => write!(
                out,
                "{} is ignored, outside the project, or not checked out here",
                quote(path)
            ),
            Self::Vague(why) => out.write_str(why),
            Self::Unreadable(path, why) => {
                write!(out, "{} {}; fix it", quote(path), clip(why, 160))
            }
            Self::Gap(why) => out.write_str(why),
            Self::OutOfTime => {
                out.write_str("ran out of time; the next run goes on, or run `evolve-md check`")
            }
        }
    }
}

/// Paths, each with its kind.
pub type Listing = Rc<[(String, Kind)]>;

/// When the files are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum When {
    /// The state that is being checked.
    Now,
    At(CommitId),
}

/// One commit against a parent, or the work tree against its head commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub before: CommitId,
    pub after: When,
}

/// Paths are from the project's root.
pub trait Files {
    fn when(&self) -> When;

    fn kind(&self, path: &str) -> Known<Option<Kind>>;

    /// Without a BOM. `None` when there is no such file.
    fn text(&self, path: &str) -> Known<Option<Rc<str>>>;

    /// The paths in a directory, in order; none if there is no such directory.
    fn children(&self, dir: &str) -> Known<Listing>;

    /// The wanted ones of the visible paths whose last segment is `name`, in any letter case.
    fn find(&self, name: &str, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<(String, Kind)>>;

    /// The visible files that `is_wanted`, in order. This looks at every path, unlike `find`.
    fn matching(&self, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<String>>;

    /// Whether a regular file has the execute bit.
    fn is_executable(&self, path: &str) -> Known<bool> {
        Err(Unknown::Unseen(path.to_owned()))
    }

    fn has(&self, path: &str) -> Known<bool> {
        Ok(self.kind(path)?.is_some())
    }

    fn named(&self, name: &str) -> Known<Vec<(String, Kind)>> {
        self.find(name, &|_| true)
    }

    /// The visible paths that end in the whole segments of `tail`.
    fn ending_with(&self, tail: &str) -> Known<Vec<String>> {
        let found = self.find(paths::name(tail), &|path| paths::ends_with(path, tail))?;
        Ok(found.into_iter().map(|(path, _)| path).collect())
    }
}

/// Files held in memory, for tests of what reads them.
#[derive(Default)]
pub struct MemoryFiles(std::collections::BTreeMap<String, Option<Rc<str>>>);

impl MemoryFiles {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let mut entries = std::collections::BTreeMap::new();
        for (path, text) in files {
            let dirs = paths::parents(path).filter(|dir| !dir.is_empty());
            entries.extend(dirs.map(|dir| (dir.to_owned(), None)));
            entries.insert((*path).to_owned(), Some(Rc::from(*text)));
        }
        Self(entries)
    }

    fn entries(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, Kind)> {
        let wanted = self.0.iter().filter(|(path, _)| is_wanted(path));
        wanted
            .map(|(path, text)| (path.clone(), if text.is_some() { Kind::File } else { Kind::Dir }))
            .collect()
    }
}

impl Files for MemoryFiles {
    fn when(&self) -> When {
        When::Now
    }

    fn kind(&self, path: &str) -> Known<Option<Kind>> {
        Ok(match self.0.get(path) {
            Some(Some(_)) => Some(Kind::File),
            None if !path.is_empty() => None,
            _ => Some(Kind::Dir),
        })
    }

    fn text(&self, path: &str) -> Known<Option<Rc<str>>> {
        Ok(self.0.get(path).cloned().flatten())
    }

    fn children(&self, dir: &str) -> Known<Listing> {
        Ok(self.entries(|path| paths::parent(path) == dir).into())
    }

    fn find(&self, name: &str, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<(String, Kind)>> {
        Ok(self.entries(|path| paths::name(path).eq_ignore_ascii_case(name) && is_wanted(path)))
    }

    fn matching(&self, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<String>> {
        let files = self.entries(is_wanted).into_iter().filter(|(_, kind)| *kind == Kind::File);
        Ok(files.map(|(path, _)| path).collect())
    }
}
