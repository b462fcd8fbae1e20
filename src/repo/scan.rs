//! Which of some names no file holds today. One pass answers for all, and can be resumed.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Repo;
use super::declarations::{is_prose, is_source};
use super::files::{Known, Unknown};
use super::git::in_parallel;
use super::mentions::is_remark;
use super::words::{FEW_NAMES, Finder};
use crate::base::paths;
use crate::base::store::{Cache, MIB, decode, digest, read_text_file};

const FILE_LIMIT: u64 = 4 * MIB;
/// A saved report quotes the names that are gone, and would vouch for them in the next run.
const REPORT_MARK: &[u8] = b"missing-symbol";
const CACHE_NAME: &str = "scan";

/// What one pass over today's files found.
pub(super) struct Scan {
    /// The names that no code holds, in the order given.
    pub absent: Vec<String>,
}

/// A pass that ran out of time.
#[derive(Serialize, Deserialize)]
struct Progress {
    /// A digest of the names and of the list of files.
    task: String,
    began: SystemTime,
    files_read: usize,
    found: Vec<bool>,
}

impl Progress {
    /// The stored one, if no file that it has read has changed since. Otherwise a new one.
    fn resume(repo: &Repo, search: Search, files: &[&str]) -> Self {
        let task = digest(&(search, files));
        let is_current = |old: &Self| {
            let is_unchanged = |path: &&str| {
                let modified = repo.disk.metadata(&repo.absolute(path)).map(|it| it.modified());
                matches!(modified, Some(Ok(time)) if time < old.began)
            };
            old.task == task
                && repo.is_work_tree()
                && files[..old.files_read].iter().all(is_unchanged)
        };
        let stored = Cache::of(&repo.env, repo.root()).load(CACHE_NAME).filter(is_current);
        stored.unwrap_or_else(|| Self {
            task,
            began: repo.env.began(),
            files_read: 0,
            found: vec![false; search.names.len()],
        })
    }
}

/// The files that can hold a name, likeliest first. Prose cannot: it is what goes stale.
fn code_files(repo: &Repo) -> Vec<&str> {
    let mut files: Vec<&str> = repo.tree().files_below("").filter(|path| !is_prose(path)).collect();
    files.sort_by_cached_key(|path| (!is_source(path), path.matches('/').count()));
    files
}

/// What a pass looks for.
#[derive(Clone, Copy, Hash)]
pub(super) struct Search<'a> {
    pub names: &'a [String],
    /// A name in a comment or a test's title is found too.
    pub counts_remarks: bool,
}

/// What earlier passes over the same files found.
#[derive(Default)]
pub(super) struct Sightings {
    /// Whether the code holds a name, by the name and whether remarks count.
    names: RefCell<HashMap<(String, bool), bool>>,
    /// Every file that can hold a name is a witness.
    are_witnessed: Cell<bool>,
}

impl Repo {
    /// Makes the result depend on every file that was searched for names, as "it is nowhere" does.
    pub fn witness_code(&self) {
        let Sightings { names, are_witnessed } = &self.sightings;
        let was_searched = !names.borrow().is_empty();
        if self.disk.keeps_witnesses() && was_searched && !are_witnessed.replace(true) {
            for path in self.tree().files_below("").filter(|path| !is_prose(path)) {
                self.disk.witness_late(&self.absolute(path), self.env.began());
            }
        }
    }
}

/// Reads the files only for what has not been looked for before.
pub(super) fn scan(repo: &Repo, search: Search) -> Known<Scan> {
    let mut held = repo.sightings.names.borrow_mut();
    let key = |name: &String| (name.clone(), search.counts_remarks);
    let names: Vec<String> =
        search.names.iter().filter(|name| !held.contains_key(&key(name))).cloned().collect();
    if !names.is_empty() {
        let found = pass(repo, Search { names: &names, ..search })?;
        held.extend(names.iter().map(|name| (key(name), true)));
        held.extend(found.absent.iter().map(|name| (key(name), false)));
    }
    Ok(Scan { absent: search.names.iter().filter(|name| !held[&key(name)]).cloned().collect() })
}

fn pass(repo: &Repo, search: Search) -> Known<Scan> {
    let Search { names, counts_remarks } = search;
    if let Some(gap) = repo.tree().gap {
        return Err(Unknown::Gap(gap.to_owned()));
    }
    if repo.tree().is_sparse {
        let gap = "sparse checkout, so not all code is here; run `git sparse-checkout disable`";
        return Err(Unknown::Gap(gap.to_owned()));
    }
    let (finder, files) = (Finder::new(names), code_files(repo));
    let progress = Progress::resume(repo, search, &files);
    let found: Vec<AtomicBool> = progress.found.iter().copied().map(AtomicBool::new).collect();
    let next = AtomicUsize::new(progress.files_read);
    let missing = AtomicUsize::new(progress.found.iter().filter(|found| !**found).count());
    let (root, deadline) = (repo.root(), &repo.env.deadline);
    let tracked = (!repo.is_work_tree()).then(|| repo.committed());
    let unreadable = std::sync::OnceLock::new();
    let holders = in_parallel(files.len() / 64, || {
        let store = tracked.and_then(|_| git2::Repository::open(root).ok());
        let read = |path: &str| match tracked.zip(store.as_ref()) {
            Some((tracked, store)) => {
                let blob = tracked.get(path).map(|node| store.find_blob(node.id)).transpose();
                blob.map(|blob| blob.map(|it| it.content().to_vec())).map_err(std::io::Error::other)
            }
            None => read_text_file(&root.join(path), FILE_LIMIT),
        };
        let mut holders = Vec::new();
        while missing.load(Relaxed) > 0 && !deadline.passed() {
            let Some(path) = files.get(next.fetch_add(1, Relaxed)) else { break };
            let is_code = is_source(path);
            if !is_code && missing.load(Relaxed) == 0 {
                break;
            }
            let bytes = match read(path) {
                Ok(Some(bytes)) => bytes,
                Err(error) if is_code => {
                    unreadable.get_or_init(|| (*path, error));
                    continue;
                }
                Ok(None) | Err(_) => continue,
            };
            let may_occur = |(name, found): (&String, &AtomicBool)| {
                !found.load(Relaxed) && memchr::memmem::find(&bytes, name.as_bytes()).is_some()
            };
            if missing.load(Relaxed) <= FEW_NAMES && !names.iter().zip(&found).any(may_occur) {
                continue;
            }
            if !is_code && memchr::memmem::find(&bytes, REPORT_MARK).is_some() {
                continue;
            }
            let text = decode(&bytes);
            for (index, span) in finder.find(text.as_bytes()) {
                if found[index].load(Relaxed) {
                    continue;
                }
                // A script's comments are often the help for its flags.
                let is_anywhere = counts_remarks || !is_code || names[index].starts_with('-');
                let counts = is_anywhere || !is_remark(path, &text, &span);
                if counts && !found[index].swap(true, Relaxed) {
                    missing.fetch_sub(1, Relaxed);
                    holders.push(*path);
                }
            }
        }
        holders
    });
    holders.iter().for_each(|path| repo.disk.witness(&repo.absolute(path)));
    if missing.into_inner() == 0 {
        return Ok(Scan { absent: Vec::new() });
    }
    if let Some((path, error)) = unreadable.into_inner() {
        return Err(Unknown::Unreadable(path.to_owned(), format!("cannot be read ({error})")));
    }
    if deadline.passed() {
        let found = found.into_iter().map(AtomicBool::into_inner).collect();
        let progress =
            Progress { found, files_read: next.into_inner().min(files.len()), ..progress };
        Cache::of(&repo.env, repo.root()).save(CACHE_NAME, &progress);
        return Err(Unknown::OutOfTime);
    }
    let stems: HashSet<&str> =
        repo.tree().index.items().iter().map(|(path, _)| paths::stem(path)).collect();
    let absent = names
        .iter()
        .zip(found)
        .filter(|(name, found)| !found.load(Relaxed) && !stems.contains(name.as_str()));
    Ok(Scan { absent: absent.map(|(name, _)| name.clone()).collect() })
}
