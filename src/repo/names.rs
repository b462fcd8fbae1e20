//! Which names the code holds now, and which it once declared. Every question is answered for
//! all cited names at once, since the cost is in reading the files.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use git2::Oid;
use once_cell::unsync::OnceCell;

use super::declarations::declares;
use super::files::{Change, Known, Unknown, When};
use super::git::CommitId;
use super::history::History;
use super::kinds::is_source;
use super::objects::Mode;
use super::words::Finder;
use crate::base::store::{Cache, decode, digest, hash};

const CACHE_NAME: &str = "words-declared";
/// Blobs for each of which another thread is worth starting.
const BLOBS_PER_THREAD: usize = 16;

/// One version of a file.
type Blob = (Oid, String);
/// The absent names, by their index, that each blob declares. A blob is known by a hash of its id.
type Declarations = HashMap<u64, Vec<usize>>;
/// For each absent name, by its index, a file that declares it.
type Declarers = HashMap<usize, String>;

pub struct Names<'a> {
    history: History<'a>,
    cited: Vec<String>,
    absent: OnceCell<Known<Vec<String>>>,
    finder: OnceCell<Finder>,
    declarations: OnceCell<RefCell<Declarations>>,
    has_read_blobs: Cell<bool>,
    by_commit: RefCell<HashMap<CommitId, Rc<Declarers>>>,
    /// The source files that differ from the head commit.
    changed: OnceCell<Vec<String>>,
}

impl<'a> Names<'a> {
    pub fn new(history: History<'a>, mut cited: Vec<String>) -> Self {
        cited.sort_unstable();
        cited.dedup();
        Self {
            history,
            cited,
            absent: OnceCell::new(),
            finder: OnceCell::new(),
            declarations: OnceCell::new(),
            has_read_blobs: Cell::new(false),
            by_commit: RefCell::default(),
            changed: OnceCell::new(),
        }
    }

    fn cache(&self) -> Cache {
        Cache::of(&self.history.repo.env, self.history.repo.root())
    }

    /// Keeps what has been read for the next run.
    pub fn save(&self) {
        if self.has_read_blobs.take()
            && let (Ok(absent), Some(declarations)) = (self.absent(), self.declarations.get())
        {
            self.cache().save(CACHE_NAME, &(absent, &*declarations.borrow()));
        }
    }

    /// In order.
    fn absent(&self) -> Known<&[String]> {
        let search = || self.history.repo.absent_names(&self.cited, "words");
        self.absent.get_or_init(search).as_deref().map_err(Unknown::clone)
    }

    fn index_if_absent(&self, name: &str) -> Known<Option<usize>> {
        Ok(self.absent()?.binary_search_by(|other| other.as_str().cmp(name)).ok())
    }

    /// Whether the code holds a cited name now.
    pub fn is_held(&self, name: &str) -> Known<bool> {
        Ok(self.index_if_absent(name)?.is_none())
    }

    /// Whether it holds one of some other names. This takes a search of its own.
    pub fn holds_any(&self, names: &[String]) -> Known<bool> {
        let absent = self.history.repo.absent_names(names, &format!("words-{}", digest(&names)))?;
        Ok(absent.len() < names.len())
    }

    /// The file in which a commit declared a name that is nowhere now.
    pub fn declared_at(&self, commit: CommitId, name: &str) -> Known<Option<String>> {
        let (Some(head), Some(index)) = (self.history.repo.head(), self.index_if_absent(name)?)
        else {
            return Ok(None);
        };
        if let Some(declarers) = self.by_commit.borrow().get(&commit) {
            return Ok(declarers.get(&index).cloned());
        }
        // A file that is the same today does not have the name.
        let mut blobs = self.replaced(commit, head)?;
        for path in self.changed_in_work_tree()? {
            blobs.extend(self.history.node(commit, path)?.map(|node| (node.id, path.clone())));
        }
        let declarers = Rc::new(self.search(&blobs)?);
        self.by_commit.borrow_mut().insert(commit, Rc::clone(&declarers));
        Ok(declarers.get(&index).cloned())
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
        let Some(index) = self.index_if_absent(name)? else { return Ok(None) };
        Ok(self.search(blobs)?.remove(&index))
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

    fn changed_in_work_tree(&self) -> Known<&[String]> {
        let repo = self.history.repo;
        if !repo.is_work_tree() {
            return Ok(&[]);
        }
        let read = || {
            let changed = repo.uncommitted_changes()?.into_iter();
            Ok(changed.filter(|path| is_source(path) && repo.is_committed(path)).collect())
        };
        self.changed.get_or_try_init(read).map(Vec::as_slice)
    }

    /// What is cached holds only for the names that it was searched for.
    fn declarations(&self, absent: &[String]) -> RefMut<'_, Declarations> {
        let load = || match self.cache().load::<(Vec<String>, Declarations)>(CACHE_NAME) {
            Some((names, declarations)) if names == absent => RefCell::new(declarations),
            _ => RefCell::default(),
        };
        self.declarations.get_or_init(load).borrow_mut()
    }

    /// The first of the blobs that declares each absent name.
    fn search(&self, blobs: &[Blob]) -> Known<Declarers> {
        let absent = self.absent()?;
        let mut declarations = self.declarations(absent);
        let ids = blobs.iter().map(|(id, _)| *id);
        let unread: Vec<Oid> = ids.filter(|id| !declarations.contains_key(&hash(id))).collect();
        if !unread.is_empty() {
            let finder = self.finder.get_or_init(|| Finder::new(absent));
            let (next, deadline) = (AtomicUsize::new(0), &self.history.repo.env.deadline);
            let jobs = unread.len() / BLOBS_PER_THREAD;
            declarations.extend(self.history.git()?.in_parallel(jobs, |repository| {
                let own = std::iter::from_fn(|| unread.get(next.fetch_add(1, Relaxed)));
                let read = |id: &Oid| {
                    let blob = repository.find_blob(*id).ok()?;
                    let text = decode(blob.content());
                    let places = finder.find(text.as_bytes()).into_iter();
                    let declared = places.filter(|(_, span)| declares(&text, span));
                    Some((hash(id), declared.map(|(index, _)| index).collect()))
                };
                own.take_while(|_| !deadline.passed()).filter_map(read).collect()
            }));
            self.has_read_blobs.set(true);
            self.history.in_time()?;
        }
        let mut declarers = Declarers::new();
        for (id, path) in blobs {
            for index in declarations.get(&hash(id)).ok_or_else(|| self.history.lacking())? {
                declarers.entry(*index).or_insert_with(|| path.clone());
            }
        }
        Ok(declarers)
    }
}
