//! Reading files the same way from the work tree and from a commit. Paths outside the
//! project always come from the disk.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Repo;
use super::objects::Mode;
use crate::base::paths;
use crate::base::store::{CONFIG_LIMIT, Kind};

const LINK_HOPS: usize = 16;

impl Repo {
    /// `path` from the root, when it is to be looked up in the pinned commit.
    fn in_commit(&self, path: &Path) -> Option<String> {
        self.pinned.and_then(|_| self.relative(path))
    }

    /// The path behind every link; `None` when nothing is there.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut path = path.to_owned();
        for _ in 0..LINK_HOPS {
            let Some(inside) = self.in_commit(&path) else { return self.disk.real_path(&path) };
            let mut prefixes = paths::parents(&inside).chain([inside.as_str()]);
            let link = prefixes
                .find_map(|at| Some((at, self.node(at).filter(|node| node.mode == Mode::Link)?)));
            let Some((at, node)) = link else {
                return (inside.is_empty() || self.node(&inside).is_some()).then_some(path);
            };
            let target = String::from_utf8_lossy(&self.git().ok()?.blob(node.id)?).into_owned();
            path = paths::normalize(
                &self.absolute(paths::parent(at)).join(target + &inside[at.len()..]),
            );
        }
        None
    }

    /// Where a symbolic link points, whether or not anything is there.
    pub fn link_target(&self, link: &Path) -> Option<PathBuf> {
        let dir = self.real_path(link.parent()?)?;
        let link = dir.join(link.file_name()?);
        let target = match self.in_commit(&link) {
            Some(inside) => {
                let node = self.node(&inside).filter(|node| node.mode == Mode::Link)?;
                String::from_utf8_lossy(&self.git().ok()?.blob(node.id)?).into_owned().into()
            }
            None => self.disk.link_target(&link)?,
        };
        Some(paths::normalize(&dir.join(target)))
    }

    /// What is at `path`, behind any links.
    pub fn kind(&self, path: &Path) -> Option<Kind> {
        let real = if self.is_work_tree() { path.to_owned() } else { self.real_path(path)? };
        match self.in_commit(&real) {
            Some(inside) if inside.is_empty() => Some(Kind::Dir),
            Some(inside) => Some(self.node(&inside)?.mode.into()),
            None => self.disk.kind(&real),
        }
    }

    pub fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let real = if self.is_work_tree() {
            path.to_owned()
        } else {
            self.real_path(path).ok_or(ErrorKind::NotFound)?
        };
        let Some(inside) = self.in_commit(&real) else { return self.disk.read(&real, limit) };
        let blob = || self.git().ok()?.blob(self.node(&inside)?.id);
        blob()
            .filter(|bytes| bytes.len() as u64 <= limit)
            .ok_or_else(|| io::Error::other("too large, or not in this clone"))
    }

    /// A directory's entries by name.
    pub fn list(&self, dir: &Path) -> Vec<(String, Kind)> {
        let real = if self.is_work_tree() { Some(dir.to_owned()) } else { self.real_path(dir) };
        let Some(real) = real else { return Vec::new() };
        match self.in_commit(&real) {
            Some(inside) => self.list_committed(&inside).unwrap_or_default(),
            None => self.disk.list(&real).unwrap_or_default(),
        }
    }

    fn list_committed(&self, dir: &str) -> Option<Vec<(String, Kind)>> {
        self.note_listing(dir);
        let git = self.git().ok()?;
        let node = git.node_at(self.pinned?, dir).ok()?.filter(|node| node.mode == Mode::Dir)?;
        let mut entries = git.entries_of(node.id).ok()?;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Some(entries.into_iter().map(|(name, mode)| (name, mode.into())).collect())
    }

    /// A manifest or other small file, by its path from the root.
    pub fn text(&self, path: &str) -> Option<String> {
        let bytes = self.read(&self.absolute(path), CONFIG_LIMIT).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
    }

    /// The size in bytes of a file, by its path from the root.
    pub fn size(&self, path: &str) -> Option<usize> {
        if self.is_work_tree() {
            return Some(self.disk.metadata(&self.absolute(path))?.len() as usize);
        }
        let odb = self.git().ok()?.repository.odb().ok()?;
        Some(odb.read_header(self.node(path)?.id).ok()?.0)
    }

    /// The Markdown files in a directory of the project, by their paths from the root.
    pub fn markdown_in(&self, dir: &str) -> Vec<String> {
        let names = self.list(&self.absolute(dir)).into_iter();
        names
            .filter(|(name, kind)| *kind == Kind::File && name.ends_with(".md"))
            .map(|(name, _)| paths::child(dir, &name))
            .collect()
    }
}
