//! Which names the code holds now, and which it once declared.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use aho_corasick::AhoCorasick;
use git2::Oid;

use super::declarations::{declares, is_prose, is_source};
use super::git::in_parallel;
use super::objects::Mode;
use super::{Moment, Repo};
use crate::paths;
use crate::store::{Cache, MIB, read_bounded};
use crate::text::is_word_char;

const FILE_LIMIT: u64 = 4 * MIB;
/// Up to this many names, one vectorised search for each beats the automaton's single pass.
const FEW_NAMES: usize = 24;
/// A saved report quotes the names that are gone, and would vouch for them in the next run.
const REPORT_MARK: &[u8] = b"missing-symbol";
/// How far back to look for a name whose citation has no date.
const RECENT_COMMITS: usize = 100;

/// A file that declared a name.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub path: String,
    pub at: Moment,
}

/// One version of a file.
struct Blob {
    id: Oid,
    place: Declaration,
}

impl Repo {
    /// The files that can hold a name. Prose cannot: it is what goes stale.
    fn code_files(&self) -> Vec<&str> {
        let mut files: Vec<&str> =
            self.tree().files_below("").filter(|path| !is_prose(path)).collect();
        files.sort_by_cached_key(|path| (!is_source(path), path.matches('/').count()));
        files
    }

    /// Makes the result depend on every file, as "it is nowhere" does.
    pub fn witness_code(&self) {
        self.code_files().iter().for_each(|path| self.disk.witness(&self.absolute(path)));
    }

    /// Whether some file holds each name, found in one pass; `None` when time ran out.
    pub fn holds(&self, names: &[&str]) -> Option<Vec<bool>> {
        let (finder, files) = (finder(names)?, self.code_files());
        let found: Vec<AtomicBool> = names.iter().map(|_| AtomicBool::new(false)).collect();
        let (next, missing) = (AtomicUsize::new(0), AtomicUsize::new(names.len()));
        let (root, deadline) = (self.root(), self.env.deadline);
        let tracked = (!self.is_work_tree()).then(|| self.tracked());
        let holders = in_parallel(files.len() / 64, || {
            let store = tracked.and_then(|_| git2::Repository::open(root).ok());
            let read = |path: &str| match tracked.zip(store.as_ref()) {
                Some((tracked, store)) => {
                    Some(store.find_blob(tracked.get(path)?.id).ok()?.content().to_vec())
                }
                None => read_bounded(&root.join(path), FILE_LIMIT).ok(),
            };
            let mut holders = Vec::new();
            while let Some(path) = files.get(next.fetch_add(1, Relaxed)) {
                if missing.load(Relaxed) == 0 || deadline.passed() {
                    break;
                }
                let bytes = read(path).unwrap_or_default();
                let may_occur = |(name, found): (&&str, &AtomicBool)| {
                    !found.load(Relaxed) && memchr::memmem::find(&bytes, name.as_bytes()).is_some()
                };
                if missing.load(Relaxed) <= FEW_NAMES && !names.iter().zip(&found).any(may_occur) {
                    continue;
                }
                if !is_source(path) && memchr::memmem::find(&bytes, REPORT_MARK).is_some() {
                    continue;
                }
                for (index, _) in whole_words(&finder, &bytes) {
                    if !found[index].swap(true, Relaxed) {
                        missing.fetch_sub(1, Relaxed);
                        holders.push(*path);
                    }
                }
            }
            holders
        });
        holders.iter().for_each(|path| self.disk.witness(&self.absolute(path)));
        let is_whole = missing.into_inner() == 0 || !deadline.passed();
        let stems: HashSet<&str> =
            self.tree().index.items().iter().map(|(path, _)| paths::stem(path)).collect();
        let held = found
            .into_iter()
            .zip(names)
            .map(|(found, name)| found.into_inner() || stems.contains(name));
        is_whole.then(|| held.collect())
    }

    /// Where each name, which is nowhere now, was declared. It comes with the moment since
    /// which it has been cited.
    pub fn declarations(&self, names: &[(&str, Moment)]) -> HashMap<String, Declaration> {
        let all: Vec<&str> = names.iter().map(|(name, _)| *name).collect();
        let mut likely = self.changed_in_work_tree();
        likely.extend(self.removed_namesakes(&all));
        let mut found = self.search(&all, &likely);

        let mut by_citation: BTreeMap<Moment, Vec<&str>> = BTreeMap::new();
        for (name, since) in names.iter().filter(|(name, _)| !found.contains_key(*name)) {
            by_citation.entry(*since).or_default().push(name);
        }
        if let Some(undated) = by_citation.remove(&0) {
            let steps = 1..self.history().oldest().min(RECENT_COMMITS + 1);
            let recent: Vec<Blob> = steps.flat_map(|at| self.replaced(at + 1, at)).collect();
            found.extend(self.search(&undated, &recent));
        }
        found.extend(self.declared_when_cited(by_citation));
        found
    }

    /// What a commit declared never changes, so the answers are cached for good.
    fn declared_when_cited(
        &self,
        groups: BTreeMap<Moment, Vec<&str>>,
    ) -> Vec<(String, Declaration)> {
        let cache = Cache::of(&self.env, self.root());
        let mut known: HashMap<String, Option<String>> =
            cache.load("declarations").unwrap_or_default();
        let (before, mut found) = (known.len(), Vec::new());
        for (at, names) in groups {
            let Some(commit) = self.history().commit(at) else { continue };
            let key = |name: &str| format!("{commit} {name}");
            let new: Vec<&str> =
                names.iter().copied().filter(|name| !known.contains_key(&key(name))).collect();
            if !new.is_empty() {
                let mut answers = self.search(&new, &self.replaced(at, 1));
                let is_whole = !self.env.deadline.passed() && !self.lacks_objects.get();
                for name in new {
                    let path = answers.remove(name).map(|place| place.path);
                    known.extend((is_whole || path.is_some()).then(|| (key(name), path)));
                }
            }
            let declared = |name: &str| {
                Some((name.to_owned(), Declaration { path: known.get(&key(name))?.clone()?, at }))
            };
            found.extend(names.into_iter().filter_map(declared));
        }
        if known.len() > before {
            cache.save("declarations", &known);
        }
        found
    }

    /// The source files of one commit that a later one does not have unchanged.
    fn replaced(&self, at: Moment, later: Moment) -> Vec<Blob> {
        let mut blobs = Vec::new();
        let commits = (self.history().commit(at), self.history().commit(later));
        let compared = self.git().map(|git| {
            git.compare(commits, &mut |path, old, _| {
                let source = old.filter(|old| old.mode == Mode::File && is_source(path));
                blobs.extend(source.map(|old| Blob {
                    id: old.id,
                    place: Declaration { path: path.to_owned(), at },
                }));
                old.is_some()
            })
        });
        self.lacks_objects.set(self.lacks_objects.get() || matches!(compared, Ok(Err(_))));
        blobs
    }

    /// The head commit's version of each source file that has changed since.
    fn changed_in_work_tree(&self) -> Vec<Blob> {
        let Some(git) = self.git().ok().filter(|_| self.is_work_tree()) else { return Vec::new() };
        let every_file = || self.tracked().iter().map(|(path, _)| path.to_owned()).collect();
        let changed = git.changed_paths().unwrap_or_else(every_file);
        let blob = |path: String| {
            Some(Blob { id: self.tracked().get(&path)?.id, place: Declaration { path, at: 1 } })
        };
        changed.into_iter().filter(|path| is_source(path)).filter_map(blob).collect()
    }

    /// The last version of each removed file that was called after one of the names.
    fn removed_namesakes(&self, names: &[&str]) -> Vec<Blob> {
        let mut wanted: HashSet<&str> = names.iter().copied().collect();
        let removed = self.history().removals.items().iter();
        let namesakes =
            removed.filter(|(path, _)| is_source(path) && wanted.remove(paths::stem(path)));
        let blob = |path: &str, at| {
            Some(Blob {
                id: self.object_at(at, path)?,
                place: Declaration { path: path.to_owned(), at },
            })
        };
        namesakes.filter_map(|(path, removal)| blob(path, removal.at + 1)).collect()
    }

    /// For each name, the first of the blobs that declares it.
    fn search(&self, names: &[&str], blobs: &[Blob]) -> HashMap<String, Declaration> {
        let (Ok(git), Some(finder)) = (self.git(), finder(names)) else {
            return HashMap::new();
        };
        let (next, lacks_one, deadline) =
            (AtomicUsize::new(0), AtomicBool::new(false), self.env.deadline);
        let mut hits = git.in_parallel(blobs.len() / 64, |repository| {
            let mine = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut hits = Vec::new();
            for position in mine.take_while(|at| *at < blobs.len() && !deadline.passed()) {
                let Ok(blob) = repository.find_blob(blobs[position].id) else {
                    lacks_one.store(true, Relaxed);
                    continue;
                };
                let declared = whole_words(&finder, blob.content())
                    .filter(|(_, span)| declares(blob.content(), span));
                hits.extend(declared.map(|(index, _)| (position, index)));
            }
            hits
        });
        self.lacks_objects.set(self.lacks_objects.get() || lacks_one.into_inner());
        hits.sort_unstable_by(|a, b| b.cmp(a));
        hits.into_iter()
            .map(|(position, index)| (names[index].to_owned(), blobs[position].place.clone()))
            .collect()
    }
}

fn finder(names: &[&str]) -> Option<AhoCorasick> {
    // A table is twice as fast, and small enough for any real file's names.
    let kind = (names.len() < 1000).then_some(aho_corasick::AhoCorasickKind::DFA);
    AhoCorasick::builder().kind(kind).build(names).ok()
}

/// Each name's index and place, where it is not part of a longer word.
fn whole_words<'a>(
    finder: &'a AhoCorasick,
    text: &'a [u8],
) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> + 'a {
    let joins = |at: Option<usize>| {
        at.and_then(|at| text.get(at)).is_some_and(|&byte| is_word_char(byte.into()))
    };
    finder
        .find_overlapping_iter(text)
        .filter(move |hit| !joins(hit.start().checked_sub(1)) && !joins(Some(hit.end())))
        .map(|hit| (hit.pattern().as_usize(), hit.range()))
}
