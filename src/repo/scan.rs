//! Finds which of some names occur nowhere in today's code.
//!
//! What each version of a file holds is cached, so after an edit only the edited file is read, and
//! a search that ran out of time goes on where it stopped.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::Repo;
use super::files::{Known, Unknown};
use super::kinds::{is_prose, is_source};
use super::mentions::is_comment;
use super::words::Finder;
use crate::base::paths;
use crate::base::store::{Cache, MIB, decode, hash, read_text_file, settled_stamp};
use crate::base::threads;

const FILE_LIMIT: u64 = 4 * MIB;
/// A saved report quotes the names that are gone, which must not count as uses of them.
const REPORT_MARK: &[u8] = b"missing-symbol";
/// Files for each of which another thread is worth starting.
const FILES_PER_THREAD: usize = 64;

/// Names one version of a file: a hash of its blob id, or of its metadata on the disk.
type Version = u64;

#[derive(Default, Serialize, Deserialize)]
struct WordCache {
    /// For each name that was found, the file and the version that hold it.
    holders: HashMap<String, (String, Version)>,
    absent: BTreeSet<String>,
    /// The versions that hold none of the absent names.
    searched: HashSet<Version>,
}

/// What this run has found.
#[derive(Default)]
pub(super) struct ScanResults {
    is_held: RefCell<HashMap<String, bool>>,
    is_tracked: Cell<bool>,
}

impl Repo {
    /// Those of the names that no file holds, in their order. Prose, comments and the titles of
    /// tests do not count. `cache_name` keeps unrelated searches from displacing each other.
    pub(super) fn absent_names(&self, names: &[String], cache_name: &str) -> Known<Vec<String>> {
        let mut is_held = self.scanned.is_held.borrow_mut();
        let new: Vec<&str> =
            names.iter().filter(|name| !is_held.contains_key(*name)).map(String::as_str).collect();
        if !new.is_empty() {
            let absent = search(self, &new, cache_name)?;
            is_held.extend(new.iter().map(|name| ((*name).to_owned(), !absent.contains(*name))));
        }
        Ok(names.iter().filter(|name| !is_held[*name]).cloned().collect())
    }

    /// Makes the cached result depend on every file of code, if some name was found in none.
    pub fn depend_on_code(&self) {
        let ScanResults { is_held, is_tracked } = &self.scanned;
        let has_absent = || is_held.borrow().values().any(|is_held| !is_held);
        if self.disk.tracks_dependencies() && !is_tracked.get() && has_absent() {
            is_tracked.set(true);
            for path in code_files(self) {
                self.disk.depend_on_since(&self.absolute(path), self.env.began());
            }
        }
    }
}

/// The files that can hold a name, likeliest first.
fn code_files(repo: &Repo) -> Vec<&str> {
    let mut files: Vec<&str> = repo.tree().files_below("").filter(|path| !is_prose(path)).collect();
    files.sort_by_cached_key(|path| (!is_source(path), path.matches('/').count()));
    files
}

fn search(repo: &Repo, names: &[&str], cache_name: &str) -> Known<BTreeSet<String>> {
    if let Some(gap) = repo.tree().gap {
        return Err(Unknown::Gap(gap.to_owned()));
    }
    if repo.tree().is_sparse {
        let gap = "sparse checkout, so not all code is here; run `git sparse-checkout disable`";
        return Err(Unknown::Gap(gap.to_owned()));
    }
    let cache = Cache::of(&repo.env, repo.root());
    let cache_name = format!("{cache_name}{}", if repo.is_work_tree() { "" } else { "-committed" });
    let old: WordCache = cache.load(&cache_name).unwrap_or_default();
    let code = Code::of(repo);

    // A file that is named after it, such as a component's, holds a name too.
    let stems: HashSet<&str> =
        repo.tree().index.items().iter().map(|(path, _)| paths::stem(path)).collect();
    let mut new = WordCache::default();
    for name in names.iter().filter(|name| !stems.contains(*name)) {
        match old.holders.get(*name) {
            Some((path, version))
                if code.version(path) == Some(*version) && repo.tree().has(path) =>
            {
                new.holders.insert((*name).to_owned(), (path.clone(), *version));
                repo.disk.depend_on_since(&repo.absolute(path), repo.env.began());
            }
            _ => drop(new.absent.insert((*name).to_owned())),
        }
    }
    if new.absent.is_empty() {
        return Ok(new.absent);
    }

    // The unchanged files are read last, and only for a name that they were not searched for.
    let (unchanged, changed) = code.split(code_files(repo), &old.searched);
    let mut outcome = code.search(repo, &changed, &mut new);
    let is_new_name = !new.absent.is_subset(&old.absent);
    if !is_new_name {
        new.searched.extend(unchanged.iter().map(|(_, version)| version));
    } else if outcome.is_ok() {
        let paths: Vec<&str> = unchanged.iter().map(|(path, _)| *path).collect();
        outcome = code.search(repo, &paths, &mut new);
    }
    if is_new_name || !changed.is_empty() {
        cache.save(&cache_name, &new);
    }
    outcome.map(|()| new.absent)
}

/// The files in view, in a form that threads can share.
struct Code<'a> {
    root: &'a std::path::Path,
    /// The commit in view. `None` for the work tree.
    commit: Option<&'a super::objects::Committed>,
    deadline: &'a crate::base::env::Deadline,
}

/// A file that has been read, with the names that were first found in it.
struct Searched<'a> {
    path: &'a str,
    version: Option<Version>,
    found: Vec<usize>,
}

impl<'a> Code<'a> {
    fn of(repo: &'a Repo) -> Self {
        let commit = (!repo.is_work_tree()).then(|| repo.committed());
        Self { root: repo.root(), commit, deadline: &repo.env.deadline }
    }

    /// `None` for a file that has changed so lately that it could change again unnoticed.
    fn version(&self, path: &str) -> Option<Version> {
        match self.commit {
            Some(commit) => Some(hash(&(path, commit.get(path)?.id))),
            None => Some(hash(&(path, settled_stamp(&self.root.join(path))?))),
        }
    }

    /// The files whose version is among the known ones, and the others.
    fn split(
        &self,
        files: Vec<&'a str>,
        known: &HashSet<Version>,
    ) -> (Vec<(&'a str, Version)>, Vec<&'a str>) {
        if known.is_empty() {
            return (Vec::new(), files);
        }
        let versions = threads::map(&files, FILES_PER_THREAD, |path| self.version(path));
        let (mut unchanged, mut changed) = (Vec::new(), Vec::new());
        for (path, version) in files.into_iter().zip(versions) {
            match version.filter(|version| known.contains(version)) {
                Some(version) => unchanged.push((path, version)),
                None => changed.push(path),
            }
        }
        (unchanged, changed)
    }

    /// Reads files until none of the cache's absent names is left, and notes there what it finds.
    fn search(&self, repo: &Repo, files: &[&'a str], cache: &mut WordCache) -> Known<()> {
        let names: Vec<String> = cache.absent.iter().cloned().collect();
        let wanted = Wanted::new(&names);
        let (next, unreadable) = (AtomicUsize::new(0), OnceLock::new());
        let all = threads::run(files.len() / FILES_PER_THREAD, || {
            let store = self.commit.map(|_| git2::Repository::open(self.root));
            let mut searched = Vec::new();
            while wanted.left.load(Relaxed) > 0 && !self.deadline.passed() {
                let Some(path) = files.get(next.fetch_add(1, Relaxed)) else { break };
                let version = self.version(path);
                match self.read(path, store.as_ref()) {
                    Ok(bytes) => {
                        let found = wanted.take(path, &bytes.unwrap_or_default());
                        searched.push(Searched { path, version, found });
                    }
                    Err(error) if is_source(path) => drop(unreadable.set((*path, error))),
                    Err(_) => {}
                }
            }
            searched
        });
        for Searched { path, version, found } in all {
            cache.searched.extend(version);
            for name in found.into_iter().map(|index| &names[index]) {
                cache.absent.remove(name);
                cache.holders.extend(version.map(|it| (name.clone(), (path.to_owned(), it))));
                repo.disk.depend_on_since(&repo.absolute(path), repo.env.began());
            }
        }
        if cache.absent.is_empty() {
            Ok(())
        } else if let Some((path, error)) = unreadable.into_inner() {
            Err(Unknown::Unreadable(path.to_owned(), format!("cannot be read ({error})")))
        } else if next.into_inner() < files.len() {
            Err(Unknown::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// `None` for a file that is binary or too large.
    fn read(
        &self,
        path: &str,
        store: Option<&Result<git2::Repository, git2::Error>>,
    ) -> std::io::Result<Option<Vec<u8>>> {
        let Some((commit, store)) = self.commit.zip(store) else {
            return read_text_file(&self.root.join(path), FILE_LIMIT);
        };
        let Some(node) = commit.get(path) else { return Ok(None) };
        let store = store.as_ref().map_err(|error| std::io::Error::other(error.to_string()))?;
        let blob = store.find_blob(node.id).map_err(std::io::Error::other)?;
        Ok(Some(blob.content().to_vec()))
    }
}

/// The names of a search, which threads tick off as they find them.
struct Wanted<'a> {
    names: &'a [String],
    finder: Finder,
    is_found: Vec<AtomicBool>,
    left: AtomicUsize,
}

impl<'a> Wanted<'a> {
    fn new(names: &'a [String]) -> Self {
        let is_found = names.iter().map(|_| AtomicBool::new(false)).collect();
        Self { names, finder: Finder::new(names), is_found, left: AtomicUsize::new(names.len()) }
    }

    /// Ticks off the names that a file holds, and returns their indices.
    fn take(&self, path: &str, bytes: &[u8]) -> Vec<usize> {
        let is_wanted = |index: usize| !self.is_found[index].load(Relaxed);
        let (mut found, is_code) = (Vec::new(), is_source(path));
        let find = |text: &[u8]| self.finder.find_among(text, self.left.load(Relaxed), &is_wanted);
        let mut places = find(bytes);
        if places.is_empty() || !is_code && memchr::memmem::find(bytes, REPORT_MARK).is_some() {
            return found;
        }
        let text = decode(bytes);
        // Replacing invalid bytes shifts the offsets.
        if text.len() != bytes.len() {
            places = find(text.as_bytes());
        }
        for (index, span) in places {
            // A script's comments are often the help for its flags.
            let counts_anywhere = !is_code || self.names[index].starts_with('-');
            if is_wanted(index)
                && (counts_anywhere || !is_comment(path, &text, &span))
                && !self.is_found[index].swap(true, Relaxed)
            {
                self.left.fetch_sub(1, Relaxed);
                found.push(index);
            }
        }
        found
    }
}
