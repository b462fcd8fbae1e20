//! Where a removed path went, through any number of moves.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use git2::{ObjectType, Oid};

use super::files::{Change, Known, Unknown, When};
use super::history::History;
use super::objects::{Mode, Node};
use super::renames::{RenameCandidates, is_same_kind, keeps_most_of};
use crate::base::paths;
use crate::base::store::CONFIG_LIMIT;

/// New files in the work tree that are read in search of a removed one.
const UNTRACKED_LIMIT: usize = 2000;
const MOVE_LIMIT: usize = 32;
/// Commits before a directory's move that may belong to the same reorganisation.
const REORGANISATION: usize = 20;
/// Entries that had left a directory, and are followed to see where.
const DEPARTURE_LIMIT: usize = 16;

#[derive(Debug)]
pub enum Fate {
    /// With today's name.
    Moved(String),
    /// It moved here, and was split or rewritten then or since.
    PartlyMoved(String),
    Deleted,
    /// Moved, and then deleted by this change, if that is known.
    DeletedLater(Option<Change>),
}

#[derive(Default)]
pub struct Moves(RefCell<HashMap<Change, Rc<RenameCandidates<Oid>>>>);

impl Moves {
    /// What became of a path that `change` removed.
    pub fn fate(&self, history: &History, path: &str, is_dir: bool, change: Change) -> Known<Fate> {
        let fate = self.follow(history, path, is_dir, change)?;
        // A branch may move a file twice. Its merge shows both steps as one.
        if !matches!(fate, Fate::Moved(_) | Fate::PartlyMoved(_))
            && let Some(merge) = history.removals_of(path)?.first()
            && merge.change != change
            && let moved @ Fate::Moved(_) = self.follow(history, path, is_dir, merge.change)?
        {
            return Ok(moved);
        }
        Ok(fate)
    }

    fn follow(&self, history: &History, old: &str, is_dir: bool, first: Change) -> Known<Fate> {
        let age = history.removals_of(old)?.iter().find(|it| it.change == first).map(|it| it.age);
        let (mut path, mut change, mut age) = (old.to_owned(), first, age.unwrap_or(usize::MAX));
        let mut is_whole = true;
        for _ in 0..MOVE_LIMIT {
            let Some((new, is_all)) = self.moved(history, &path, is_dir, change)? else { break };
            is_whole &= is_all;
            if history.repo.tree().has(&new) {
                if is_whole && is_dir {
                    is_whole = !self.was_dispersed(history, old, first, &new)?;
                } else if is_whole {
                    is_whole = is_still_there(history, old, first, &new)?;
                }
                return Ok(if is_whole { Fate::Moved(new) } else { Fate::PartlyMoved(new) });
            }
            let Some(next) = history.removals_of(&new)?.into_iter().rfind(|next| next.age < age)
            else {
                return Ok(Fate::DeletedLater(None));
            };
            (path, change, age) = (new, next.change, next.age);
        }
        Ok(if change == first { Fate::Deleted } else { Fate::DeletedLater(Some(change)) })
    }

    /// Whether other parts of a directory went elsewhere, shortly before `last` moved the rest.
    fn was_dispersed(&self, history: &History, dir: &str, last: Change, new: &str) -> Known<bool> {
        let Some(age) = history.removals_of(dir)?.first().map(|it| it.age) else {
            return Ok(false);
        };
        let entries = history.removals_matching(&|path| paths::parent(path) == dir)?;
        let recent = age..=age + REORGANISATION;
        let departures =
            entries.iter().filter(|(_, it)| recent.contains(&it.age) && it.change != last);
        for (path, removal) in departures.take(DEPARTURE_LIMIT) {
            if let Some((went, _)) = self.moved(history, path, removal.is_dir, removal.change)?
                && paths::below(dir, &went).is_none()
                && paths::below(new, &went).is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn moved(
        &self,
        history: &History,
        path: &str,
        is_dir: bool,
        change: Change,
    ) -> Known<Option<(String, bool)>> {
        let known = self.0.borrow().get(&change).cloned();
        let candidates = match (known, change.after) {
            (Some(candidates), _) => candidates,
            (None, When::At(after)) => Rc::new(committed(history, change.before, after)?),
            (None, When::Now) => Rc::new(uncommitted(history)?),
        };
        self.0.borrow_mut().insert(change, Rc::clone(&candidates));
        let read = |path: &str, id: Oid| {
            history.in_time()?;
            let is_stored = change.after != When::Now || history.git()?.has(id);
            let text = if is_stored {
                history.blob_text(id).ok()
            } else {
                history.repo.text(path).map(Rc::from)
            };
            // An unreadable file has no similarity to any other, but can still be matched by its
            // id.
            Ok(text.unwrap_or_else(|| id.to_string().into()))
        };
        let new = if is_dir {
            candidates.moved_dir(path, &read)
        } else {
            candidates.moved_file(path, &read)
        };
        Ok(new?.map(|new| (new.path.to_owned(), new.is_whole)))
    }
}

/// A file that moved whole may have been emptied into others since.
fn is_still_there(history: &History, old: &str, first: Change, new: &str) -> Known<bool> {
    if let (Some(then), Some(head)) = (history.content_id(first.before, old)?, history.repo.head())
        && history.content_id(head, new)? == Some(then)
    {
        return Ok(true);
    }
    match (history.version(first.before, old)?, history.repo.text(new)) {
        (Some((_, then)), Some(now)) => Ok(keeps_most_of(&then, &now)),
        // A link, or a file too large to compare, was matched by its id.
        _ => Ok(true),
    }
}

fn committed(history: &History, before: Oid, after: Oid) -> Known<RenameCandidates<Oid>> {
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
    Ok(RenameCandidates::new(removed, added))
}

fn uncommitted(history: &History) -> Known<RenameCandidates<Oid>> {
    let (repo, format) = (history.repo, history.git()?.repository.object_format());
    let gone = history.within(0).removals_matching(&|_| true)?;
    let files = gone.iter().filter(|(_, gone)| !gone.is_dir);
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
    Ok(RenameCandidates::new(removed, added))
}
