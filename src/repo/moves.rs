//! Where a removed path went. A move is claimed only when one candidate stands out.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use git2::{ObjectType, Oid};

use super::objects::{Mode, Node};
use super::{Moment, Removal, Repo};
use crate::paths;
use crate::store::CONFIG_LIMIT;

/// Git's own threshold for a rename.
const LEAST_SIMILARITY: f64 = 0.5;
/// Added files that are read in search of an edited copy.
const CANDIDATE_LIMIT: usize = 200;
const UNTRACKED_LIMIT: usize = 5000;
/// Files that vote on where their directory went.
const VOTERS: usize = 15;

#[derive(Debug)]
pub enum Fate {
    /// With today's name.
    Moved(String),
    Deleted,
    /// Moved, and then deleted under this last name.
    DeletedLater(String, Removal),
}

impl Fate {
    pub fn successor(&self) -> Option<&str> {
        match self {
            Self::Moved(new) => Some(new),
            Self::Deleted | Self::DeletedLater(..) => None,
        }
    }
}

/// The files that one change removed and added.
#[derive(Default)]
struct Exchange {
    removed: BTreeMap<String, Oid>,
    /// Sorted by content, so that copies are found without a scan.
    added: Vec<(String, Oid)>,
}

impl Exchange {
    fn copies_of(&self, id: Oid) -> &[(String, Oid)] {
        let rest = &self.added[self.added.partition_point(|(_, other)| *other < id)..];
        &rest[..rest.partition_point(|(_, other)| *other == id)]
    }
}

#[derive(Default)]
pub(super) struct Exchanges(RefCell<HashMap<Moment, Rc<Exchange>>>);

impl Repo {
    /// Follows a removed path through any number of moves.
    pub fn fate(&self, path: &str, first: Removal) -> Fate {
        let (mut path, mut removal) = (path.to_owned(), first);
        while let Some(new) = self.moved(&path, removal) {
            if self.tree().has(&new) {
                return Fate::Moved(new);
            }
            let Some(next) = self.history().of(&new).filter(|next| next.at < removal.at).last()
            else {
                break;
            };
            (path, removal) = (new, next);
        }
        if removal.at == first.at { Fate::Deleted } else { Fate::DeletedLater(path, removal) }
    }

    fn moved(&self, path: &str, removal: Removal) -> Option<String> {
        let exchange = self.exchange(removal.at);
        match removal.is_dir {
            true => self.moved_dir(&exchange, path, removal.at),
            false => self.moved_file(&exchange, path, removal.at, true).map(str::to_owned),
        }
    }

    fn exchange(&self, at: Moment) -> Rc<Exchange> {
        let read = || {
            let mut exchange = if at == 0 { self.uncommitted() } else { self.committed(at) };
            exchange.added.sort_by_key(|(_, id)| *id);
            Rc::new(exchange)
        };
        Rc::clone(self.exchanges.0.borrow_mut().entry(at).or_insert_with(read))
    }

    fn committed(&self, at: Moment) -> Exchange {
        let mut exchange = Exchange::default();
        let commits = (self.history().commit(at + 1), self.history().commit(at));
        let file = |node: Node| (node.mode != Mode::Dir).then_some((node.id, node.mode));
        let mut note = |path: &str, old: Option<Node>, new: Option<Node>| {
            match (old.and_then(file), new.and_then(file)) {
                (Some((id, _)), None) => drop(exchange.removed.insert(path.to_owned(), id)),
                (None, Some((id, _))) => exchange.added.push((path.to_owned(), id)),
                _ => {}
            }
            true
        };
        let is_whole = self.git().is_ok_and(|git| git.compare(commits, &mut note).is_ok());
        if is_whole { exchange } else { Exchange::default() }
    }

    fn uncommitted(&self) -> Exchange {
        let gone = self.history().removals.items().iter().take_while(|(_, gone)| gone.at == 0);
        let files = gone.filter(|(_, gone)| !gone.is_dir);
        let removed =
            files.filter_map(|(path, _)| Some((path.clone(), self.tracked().get(path)?.id)));
        let new = self.tree().files_below("").filter(|path| !self.is_tracked(path));
        let hashed = |path: &str| {
            let bytes = self.read(&self.absolute(path), 4 * CONFIG_LIMIT).ok()?;
            Some((path.to_owned(), Oid::hash_object(ObjectType::Blob, &bytes).ok()?))
        };
        Exchange {
            removed: removed.collect(),
            added: new.take(UNTRACKED_LIMIT).filter_map(hashed).collect(),
        }
    }

    fn moved_file<'a>(
        &self,
        exchange: &'a Exchange,
        path: &str,
        at: Moment,
        may_rename: bool,
    ) -> Option<&'a str> {
        let id = *exchange.removed.get(path)?;
        let text = self.text_at(at + 1, path).unwrap_or_default();
        // All empty files are alike, and so say nothing.
        let may_rename =
            may_rename && (!text.trim().is_empty() || text.is_empty() && !is_empty(id));
        let among = |files: &'a [(String, Oid)]| {
            let ranked = files.iter().map(|(new, _)| (shared_tail(path, new), new.as_str()));
            ranked.filter(|(shared, _)| may_rename || *shared > 0)
        };
        let mut scored: Vec<(f64, &str)> =
            among(exchange.copies_of(id)).map(|(shared, new)| (shared as f64, new)).collect();
        if scored.is_empty() {
            let mut candidates: Vec<_> =
                among(&exchange.added).filter(|(_, new)| is_same_kind(path, new)).collect();
            candidates.sort_unstable_by_key(|&(shared, new)| (std::cmp::Reverse(shared), new));
            let lines = distinct_lines(&text);
            for (shared, new) in candidates.into_iter().take(CANDIDATE_LIMIT) {
                let other = self.text_at(at, new).unwrap_or_default();
                let score = similarity(&lines, &distinct_lines(&other));
                scored.extend((score >= LEAST_SIMILARITY).then_some((score + shared as f64, new)));
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (best, runner_up) = (scored.first()?, scored.get(1));
        // Of twins that were removed together, only one with the same name is known to have moved.
        let has_twin = || exchange.removed.iter().any(|(other, twin)| *twin == id && other != path);
        let stands_out = runner_up.is_none_or(|next| best.0 - next.0 > 0.1);
        (stands_out && (shared_tail(path, best.1) > 0 || !has_twin())).then_some(best.1)
    }

    fn moved_dir(&self, exchange: &Exchange, dir: &str, at: Moment) -> Option<String> {
        let prefix = paths::child(dir, "");
        let from_prefix = exchange.removed.range(prefix.clone()..).map(|(path, _)| path);
        let files: Vec<&String> =
            from_prefix.take_while(|path| path.starts_with(&prefix)).collect();
        let voters: Vec<_> = files.iter().step_by(files.len().div_ceil(VOTERS).max(1)).collect();
        let mut votes: HashMap<&str, usize> = HashMap::new();
        for file in &voters {
            let new = self.moved_file(exchange, file, at, false);
            if let Some(new_dir) = new.and_then(|new| new.strip_suffix(&file[dir.len()..])) {
                *votes.entry(new_dir).or_default() += 1;
            }
        }
        let winner = votes.into_iter().find(|(_, votes)| votes * 2 > voters.len());
        winner.map(|(new_dir, _)| new_dir.to_owned())
    }
}

fn is_empty(id: Oid) -> bool {
    Oid::hash_object(ObjectType::Blob, b"") == Ok(id)
}

/// How many trailing segments two paths share.
fn shared_tail(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

fn is_same_kind(old: &str, new: &str) -> bool {
    paths::extension(old) == paths::extension(new) || paths::stem(old) == paths::stem(new)
}

fn distinct_lines(text: &str) -> HashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// The share of the larger text's bytes that lies in lines which both have.
fn similarity(a: &HashSet<&str>, b: &HashSet<&str>) -> f64 {
    let bytes =
        |lines: &mut dyn Iterator<Item = &&str>| lines.map(|line| line.len()).sum::<usize>();
    let larger = bytes(&mut a.iter()).max(bytes(&mut b.iter())).max(1);
    bytes(&mut a.intersection(b)) as f64 / larger as f64
}
