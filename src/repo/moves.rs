//! Where a removed path went, through any number of moves.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use git2::{ObjectType, Oid};

use super::files::{Change, Known, Unknown, When};
use super::history::History;
use super::objects::{Mode, Node};
use super::renames::{Exchange, is_same_kind};
use crate::store::CONFIG_LIMIT;

/// New files in the work tree that are read in search of a removed one.
const UNTRACKED_LIMIT: usize = 2000;
const MOVE_LIMIT: usize = 32;

#[derive(Debug)]
pub enum Fate {
    /// With today's name.
    Moved(String),
    /// Split or rewritten as it moved. Most of it is here.
    PartlyMoved(String),
    Deleted,
    /// Moved, and then deleted by this change, if that is known.
    DeletedLater(Option<Change>),
}

#[derive(Default)]
pub struct Moves(RefCell<HashMap<Change, Rc<Exchange<Oid>>>>);

impl Moves {
    /// What became of a path that `change` removed.
    pub fn fate(&self, history: &History, path: &str, is_dir: bool, change: Change) -> Known<Fate> {
        let fate = self.follow(history, path, is_dir, change)?;
        // A branch may move a file twice. Its merge shows both steps as one.
        if !matches!(fate, Fate::Moved(_) | Fate::PartlyMoved(_))
            && let Some(merge) = history.removals()?.of(path).next()
            && merge.change != change
            && let moved @ Fate::Moved(_) = self.follow(history, path, is_dir, merge.change)?
        {
            return Ok(moved);
        }
        Ok(fate)
    }

    fn follow(&self, history: &History, path: &str, is_dir: bool, first: Change) -> Known<Fate> {
        let removals = history.removals()?;
        let age = removals.of(path).find(|removal| removal.change == first).map(|it| it.age);
        let (mut path, mut change, mut age) = (path.to_owned(), first, age.unwrap_or(usize::MAX));
        let mut is_whole = true;
        for _ in 0..MOVE_LIMIT {
            let Some((new, is_all)) = self.moved(history, &path, is_dir, change)? else { break };
            is_whole &= is_all;
            if history.repo.tree().has(&new) {
                return Ok(if is_whole { Fate::Moved(new) } else { Fate::PartlyMoved(new) });
            }
            let Some(next) = removals.of(&new).filter(|next| next.age < age).last() else {
                return Ok(Fate::DeletedLater(None));
            };
            (path, change, age) = (new, next.change, next.age);
        }
        Ok(if change == first { Fate::Deleted } else { Fate::DeletedLater(Some(change)) })
    }

    fn moved(
        &self,
        history: &History,
        path: &str,
        is_dir: bool,
        change: Change,
    ) -> Known<Option<(String, bool)>> {
        let known = self.0.borrow().get(&change).cloned();
        let exchange = match (known, change.after) {
            (Some(exchange), _) => exchange,
            (None, When::At(after)) => Rc::new(committed(history, change.before, after)?),
            (None, When::Now) => Rc::new(uncommitted(history)?),
        };
        self.0.borrow_mut().insert(change, Rc::clone(&exchange));
        let read = |path: &str, id: Oid| {
            history.in_time()?;
            let is_stored = change.after != When::Now || history.git()?.has(id);
            let text = if is_stored {
                history.blob_text(id).ok()
            } else {
                history.repo.text(path).map(Rc::from)
            };
            // A file that cannot be read is like no other, and can still be found by its id.
            Ok(text.unwrap_or_else(|| id.to_string().into()))
        };
        let new =
            if is_dir { exchange.moved_dir(path, &read) } else { exchange.moved_file(path, &read) };
        Ok(new?.map(|new| (new.path.to_owned(), new.is_whole)))
    }
}

fn committed(history: &History, before: Oid, after: Oid) -> Known<Exchange<Oid>> {
    let (mut removed, mut added) = (BTreeMap::new(), Vec::new());
    let file = |node: Option<Node>| node.filter(|node| node.mode != Mode::Dir).map(|node| node.id);
    let compared = history.git()?.compare((Some(before), Some(after)), &mut |path, old, new| {
        match (file(old), file(new)) {
            (Some(id), None) => drop(removed.insert(path.to_owned(), id)),
            (None, Some(id)) => added.push((path.to_owned(), id)),
            _ => {}
        }
        true
    });
    compared.map_err(|_| history.lacking())?;
    Ok(Exchange::new(removed, added))
}

fn uncommitted(history: &History) -> Known<Exchange<Oid>> {
    let (repo, format) = (history.repo, history.git()?.repository.object_format());
    let gone = history.removals()?.items().iter().take_while(|(_, gone)| gone.age == 0);
    let files = gone.filter(|(_, gone)| !gone.is_dir);
    let removed: BTreeMap<String, Oid> = files
        .filter_map(|(path, _)| Some((path.clone(), repo.committed().get(path)?.id)))
        .collect();
    // A work tree may hold gigabytes of untracked data, so only what could be one of these is read.
    let may_be_one = |new: &&str| {
        repo.committed().get(new).is_none()
            && (removed.len() > 100 || removed.keys().any(|old| is_same_kind(old, new)))
    };
    let mut added = Vec::new();
    for path in repo.tree().files_below("").filter(may_be_one).take(UNTRACKED_LIMIT) {
        history.in_time()?;
        let Ok(bytes) = repo.read(&repo.absolute(path), CONFIG_LIMIT) else { continue };
        let hash = |bytes: &[u8]| Oid::hash_object_ext(ObjectType::Blob, bytes, format);
        let mut id = hash(&bytes).map_err(|error| Unknown::Gap(error.to_string()))?;
        // Git may have checked out with CRLF what it stores with LF.
        if let Ok(text) = str::from_utf8(&bytes)
            && text.contains("\r\n")
            && let Ok(stored) = hash(text.replace("\r\n", "\n").as_bytes())
            && removed.values().any(|old| *old == stored)
        {
            id = stored;
        }
        added.push((path.to_owned(), id));
    }
    Ok(Exchange::new(removed, added))
}
