//! Every file and directory that the project has now and git does not ignore.

use std::cell::RefCell;
use std::collections::HashMap;

use super::files::Listing;
use super::objects::Mode;
use super::{DirKind, PathIndex, Repo};
use crate::base::paths;
use crate::base::store::Kind;

const ENTRY_LIMIT: usize = 1_000_000;

#[derive(Debug)]
pub struct Tree {
    /// Sorted by path.
    pub index: PathIndex<Kind>,
    /// Submodules, nested repositories and other directories whose contents are unknown.
    opaque: Vec<String>,
    /// Ignored files, and the tops of ignored directories.
    pub ignored: PathIndex<Kind>,
    /// Why the listing is incomplete, if it is.
    pub gap: Option<&'static str>,
    /// Committed files are listed though they are not on disk.
    pub is_sparse: bool,
    listings: RefCell<HashMap<String, Listing>>,
}

#[derive(Default)]
struct Walk {
    nodes: Vec<(String, Kind)>,
    opaque: Vec<String>,
    ignored: Vec<(String, Kind)>,
    gap: Option<&'static str>,
}

impl Tree {
    pub(super) fn read(repo: &Repo) -> Self {
        let is_sparse = repo.is_work_tree() && repo.git().is_ok_and(|git| git.settings.is_sparse);
        let mut listing = if repo.is_work_tree() { walk(repo) } else { Walk::default() };
        for (path, node) in repo.committed().iter() {
            listing.opaque.extend((node.mode == Mode::Submodule).then(|| path.to_owned()));
            if is_sparse || !repo.is_work_tree() || node.mode == Mode::Submodule {
                listing.nodes.push((path.to_owned(), node.mode.into()));
            }
        }
        let Walk { mut nodes, mut opaque, ignored, gap } = listing;
        nodes.sort_by(|a, b| a.0.cmp(&b.0));
        nodes.dedup_by(|a, b| a.0 == b.0);
        opaque.sort_unstable();
        Self {
            index: PathIndex::new(nodes),
            opaque,
            ignored: PathIndex::new(ignored),
            gap,
            is_sparse,
            listings: RefCell::default(),
        }
    }

    pub fn kind(&self, path: &str) -> Option<Kind> {
        let items = self.index.items();
        let found = items.binary_search_by(|(other, _)| other.as_str().cmp(path)).ok();
        found.map(|position| items[position].1).or(path.is_empty().then_some(Kind::Dir))
    }

    pub fn has(&self, path: &str) -> bool {
        self.kind(path).is_some()
    }

    /// Everything below a directory, at any depth.
    pub fn below(&self, dir: &str) -> &[(String, Kind)] {
        let (items, prefix) = (self.index.items(), paths::child(dir, ""));
        let rest = &items[items.partition_point(|(path, _)| *path < prefix)..];
        &rest[..rest.partition_point(|(path, _)| path.starts_with(&prefix))]
    }

    pub fn files_below(&self, dir: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.below(dir)
            .iter()
            .filter(|(_, kind)| *kind == Kind::File)
            .map(|(path, _)| path.as_str())
    }

    pub fn children(&self, dir: &str) -> impl Iterator<Item = &(String, Kind)> + use<'_> {
        let name_start = paths::child(dir, "").len();
        self.below(dir).iter().filter(move |(path, _)| !path[name_start..].contains('/'))
    }

    /// `children`, for a directory that is asked about again and again.
    pub fn listing(&self, dir: &str) -> Listing {
        let mut listings = self.listings.borrow_mut();
        listings
            .entry(dir.to_owned())
            .or_insert_with(|| self.children(dir).cloned().collect())
            .clone()
    }

    /// Whether `path` lies in a directory whose contents are unknown.
    pub fn is_opaque(&self, path: &str) -> bool {
        paths::parents(path)
            .any(|dir| self.opaque.binary_search_by(|other| other.as_str().cmp(dir)).is_ok())
    }
}

impl From<Mode> for Kind {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::File => Self::File,
            Mode::Link => Self::Link,
            Mode::Dir | Mode::Submodule => Self::Dir,
        }
    }
}

fn walk(repo: &Repo) -> Walk {
    let mut listing = Walk::default();
    let mut pending = std::collections::VecDeque::from([String::new()]);
    while let Some(dir) = pending.pop_front() {
        if repo.env.deadline.passed() {
            listing.gap = Some("ran out of time listing the files; run `evolve-md check`");
            break;
        }
        if listing.nodes.len() > ENTRY_LIMIT {
            listing.gap = Some("more than 1,000,000 files; add the generated ones to .gitignore");
            break;
        }
        let is_own = |entries: &Vec<(String, Kind)>| {
            dir.is_empty() || entries.iter().all(|(name, _)| name != ".git")
        };
        let Some(entries) = repo.disk.list(&repo.absolute(&dir)).filter(is_own) else {
            listing.opaque.push(dir);
            continue;
        };
        for (name, kind) in entries.into_iter().filter(|(name, _)| name != ".git") {
            let path = paths::child(&dir, &name);
            let is_tracked = repo.is_tracked(&path);
            if listing.nodes.len() % 1024 == 0 && repo.env.deadline.passed() {
                pending.push_front(dir);
                break;
            }
            if !is_tracked && repo.is_ignored(&path, kind == Kind::Dir) {
                listing.ignored.push((path, kind));
                continue;
            }
            match kind {
                Kind::Dir if is_tracked || !DirKind::of(&name).is_generated() => {
                    pending.push_back(path.clone())
                }
                Kind::Dir | Kind::Link => listing.opaque.push(path.clone()),
                _ => {}
            }
            listing.nodes.push((path, kind));
        }
    }
    listing
}
