//! Which names the code holds now, and which it once declared. Every question is answered for
//! all cited names at once, since the cost is in reading the files.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use git2::Oid;
use once_cell::unsync::OnceCell;

use super::declarations::{declares, is_source};
use super::files::{Change, Known, Unknown, When};
use super::git::CommitId;
use super::history::History;
use super::objects::Mode;
use super::scan::{Scan, Search, scan};
use super::words::Finder;
use crate::base::store::{Cache, decode, digest};

const CACHE_NAME: &str = "declared";
/// The versions that a run had read when its time was up.
const UNFINISHED: &str = "declarations-unfinished";

/// One version of a file.
type Blob = (Oid, String);

pub struct Symbols<'a> {
    history: &'a History<'a>,
    names: Vec<String>,
    scan: OnceCell<Known<Scan>>,
    /// The absent names, by their index, that each version of a file declares.
    declared: RefCell<HashMap<Oid, Vec<usize>>>,
    /// The file that declared a name at a commit, by `COMMIT NAME`. That never changes.
    answers: OnceCell<RefCell<HashMap<String, Option<String>>>>,
    has_news: std::cell::Cell<bool>,
    /// Of the absent names.
    finder: OnceCell<Finder>,
    /// The source files that differ from the head commit.
    changed: OnceCell<Vec<String>>,
}

impl<'a> Symbols<'a> {
    pub fn new(history: &'a History<'a>, mut names: Vec<String>) -> Self {
        names.sort_unstable();
        names.dedup();
        Self {
            history,
            names,
            scan: OnceCell::new(),
            declared: RefCell::default(),
            answers: OnceCell::new(),
            has_news: false.into(),
            finder: OnceCell::new(),
            changed: OnceCell::new(),
        }
    }

    fn cache(&self) -> Cache {
        Cache::of(&self.history.repo.env, self.history.repo.root())
    }

    /// Keeps what has been found for the next run.
    pub fn save(&self) {
        if let (true, Some(answers)) = (self.has_news.take(), self.answers.get()) {
            self.cache().save(CACHE_NAME, &*answers.borrow());
        }
        let declared = self.declared.borrow();
        if let (Some(Ok(Scan { absent, .. })), Err(_)) = (self.scan.get(), self.history.in_time())
            && !declared.is_empty()
        {
            let read: Vec<_> = declared.iter().map(|(id, names)| (id.as_bytes(), names)).collect();
            self.cache().save(UNFINISHED, &(digest(absent), read));
        }
    }

    fn scan(&self) -> Known<&Scan> {
        let search = Search { names: &self.names, counts_remarks: false };
        let done = self.scan.get_or_init(|| scan(self.history.repo, search));
        done.as_ref().map_err(Unknown::clone)
    }

    /// In order.
    fn absent(&self) -> Known<&[String]> {
        Ok(&self.scan()?.absent)
    }

    /// Whether the code or a remark in it has one of some names. This takes a pass of its own.
    pub fn holds_any(&self, names: &[String]) -> Known<bool> {
        let search = Search { names, counts_remarks: true };
        Ok(scan(self.history.repo, search)?.absent.len() < names.len())
    }

    /// Whether some file that is not prose holds the name now.
    pub fn is_held(&self, name: &str) -> Known<bool> {
        Ok(self.absent()?.binary_search_by(|other| other.as_str().cmp(name)).is_err())
    }

    /// Makes the result depend on every file, as "it is nowhere" does.
    pub fn witness_code(&self) {
        self.history.repo.witness_code();
    }

    /// The file in which a commit declared a name that is nowhere now.
    pub fn declared_at(&self, commit: CommitId, name: &str) -> Known<Option<String>> {
        let Some(head) = self.history.repo.head() else { return Ok(None) };
        let answers = self
            .answers
            .get_or_init(|| RefCell::new(self.cache().load(CACHE_NAME).unwrap_or_default()));
        let key = |name: &str| format!("{commit} {name}");
        if let Some(answer) = answers.borrow().get(&key(name)) {
            return Ok(answer.clone());
        }
        // A file that is the same today does not have the name.
        let mut blobs = self.replaced(commit, head)?;
        for path in self.changed_in_work_tree()? {
            blobs.extend(self.history.node(commit, &path)?.map(|node| (node.id, path)));
        }
        let found = self.search(&blobs)?;
        let mut answers = answers.borrow_mut();
        for (index, name) in self.absent()?.iter().enumerate() {
            answers.insert(key(name), found.get(&index).map(|path| (*path).to_owned()));
        }
        self.has_news.set(true);
        Ok(answers.get(&key(name)).cloned().flatten())
    }

    /// The file that declared a name before a change, among those that the change touched.
    pub fn declared_before(&self, change: Change, name: &str) -> Known<Option<String>> {
        let When::At(after) = change.after else { return self.declared_at(change.before, name) };
        self.declarer(&self.replaced(change.before, after)?, name)
    }

    /// The file that declared a name after a change, among those that the change touched.
    pub fn declared_after(&self, change: Change, name: &str) -> Known<Option<String>> {
        let When::At(after) = change.after else { return Ok(None) };
        self.declarer(&self.replaced(after, change.before)?, name)
    }

    /// Whether a commit's version of a file declares a name.
    pub fn is_declared_in(&self, commit: CommitId, path: &str, name: &str) -> Known<bool> {
        let node =
            self.history.node(commit, path)?.filter(|node| node.is_file() && is_source(path));
        let blobs = Vec::from_iter(node.map(|node| (node.id, path.to_owned())));
        Ok(self.declarer(&blobs, name)?.is_some())
    }

    fn declarer(&self, blobs: &[Blob], name: &str) -> Known<Option<String>> {
        let Ok(index) = self.absent()?.binary_search_by(|other| other.as_str().cmp(name)) else {
            return Ok(None);
        };
        Ok(self.search(blobs)?.get(&index).map(|path| (*path).to_owned()))
    }

    /// The source files of one commit that another does not have unchanged.
    fn replaced(&self, commit: CommitId, other: CommitId) -> Known<Vec<Blob>> {
        let mut blobs = Vec::new();
        let compared =
            self.history.git()?.compare((Some(commit), Some(other)), &mut |path, old, _| {
                if let Some(old) = old
                    && old.mode == Mode::File
                    && is_source(path)
                {
                    blobs.push((old.id, path.to_owned()));
                }
                old.is_some()
            });
        compared.map_err(|_| self.history.lacking())?;
        Ok(blobs)
    }

    fn changed_in_work_tree(&self) -> Known<Vec<String>> {
        let (repo, git) = (self.history.repo, self.history.git()?);
        if !repo.is_work_tree() {
            return Ok(Vec::new());
        }
        let read = || {
            let every_file = || repo.committed().iter().map(|(path, _)| path.to_owned()).collect();
            let mut changed = git.changed_paths().unwrap_or_else(every_file);
            changed.retain(|path| is_source(path));
            changed
        };
        Ok(self.changed.get_or_init(read).clone())
    }

    /// For each absent name, by its index, the first of the blobs that declares it.
    fn search<'b>(&self, blobs: &'b [Blob]) -> Known<HashMap<usize, &'b str>> {
        let mut declared = self.declared.borrow_mut();
        if declared.is_empty()
            && !blobs.is_empty()
            && let Some((task, read)) = self.cache().load::<(String, Vec<(Vec<u8>, _)>)>(UNFINISHED)
            && task == digest(&self.absent()?)
        {
            let with_id = |(id, names): (Vec<u8>, _)| Some((Oid::from_bytes(&id).ok()?, names));
            declared.extend(read.into_iter().filter_map(with_id));
        }
        let new: Vec<Oid> =
            blobs.iter().map(|(id, _)| *id).filter(|id| !declared.contains_key(id)).collect();
        if !new.is_empty() {
            let absent = self.absent()?;
            let finder = self.finder.get_or_init(|| Finder::new(absent));
            let (next, deadline) = (AtomicUsize::new(0), &self.history.repo.env.deadline);
            let read = self.history.git()?.in_parallel(new.len() / 64, |repository| {
                let mine = std::iter::from_fn(|| new.get(next.fetch_add(1, Relaxed)));
                let scan = |id: &Oid| {
                    let blob = repository.find_blob(*id).ok()?;
                    let text = decode(blob.content());
                    let hits = finder.find(text.as_bytes()).into_iter();
                    let names = hits.filter(|(_, span)| declares(&text, span));
                    Some((*id, names.map(|(index, _)| index).collect()))
                };
                mine.take_while(|_| !deadline.passed()).filter_map(scan).collect()
            });
            declared.extend(read);
            self.history.in_time()?;
        }
        let mut found = HashMap::new();
        for (id, path) in blobs {
            for index in declared.get(id).ok_or_else(|| self.history.lacking())? {
                found.entry(*index).or_insert(path.as_str());
            }
        }
        Ok(found)
    }
}
