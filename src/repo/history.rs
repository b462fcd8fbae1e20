//! Every path that the first-parent history has removed.
//!
//! The cache is keyed by commit id, so a rebase, a branch switch or another work tree can
//! only leave it incomplete, never wrong.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use git2::{Odb, Oid};
use serde::{Deserialize, Serialize};

use super::objects::{self, Mode};
use super::{CommitId, Git, PathIndex, Repo};
use crate::env::Deadline;
use crate::store::Cache;

/// A place in history: 0 is the state in view, 1 its head commit, 2 that commit's parent.
pub type Moment = usize;

pub const OUT_OF_TIME: &str = "ran out of time; the next run goes on, or run `evolve-md check`";
const SHALLOW: &str = "shallow clone; run `git fetch --unshallow`, or in CI set `fetch-depth: 0`";
pub(super) const PARTIAL: &str =
    "this clone lacks some of its history; run `git fetch --refetch --no-filter`";

/// Commits that one thread takes at a time. Neighbours share most of their objects.
const BATCH: usize = 128;

#[derive(Clone, Copy, Debug)]
pub struct Removal {
    /// The first moment without the path.
    pub at: Moment,
    pub is_dir: bool,
}

pub struct History {
    /// From the head commit back.
    pub(super) chain: Vec<CommitId>,
    /// Newest first.
    pub removals: PathIndex<Removal>,
    /// Why there may be more to it, and the cure.
    pub gap: Option<String>,
}

type RawId = [u8; 20];

/// The tree of each commit that this run has read, which spares inflating it again.
type Trees = HashMap<CommitId, Oid>;

/// One commit against its first parent.
#[derive(Serialize, Deserialize)]
struct Step {
    parent: RawId,
    /// Paths, and whether each is a directory. `None` until the trees have been compared.
    removed: Option<Vec<(String, bool)>>,
}

impl History {
    pub(super) fn read(repo: &Repo) -> Self {
        let (git, head) = match (repo.git(), repo.head()) {
            (Ok(git), Some(head)) => (git, head),
            (git, _) => {
                let gap = git.err().map(|error| error.to_string());
                return Self { chain: Vec::new(), removals: PathIndex::new(Vec::new()), gap };
            }
        };
        let deadline = repo.env.deadline;
        let cache = Cache::of(&repo.env, git.repository.commondir());
        let mut steps: HashMap<RawId, Step> = cache.load("history").unwrap_or_default();
        let known = steps.len();
        let mut trees = Trees::new();
        let (chain, mut gap) = follow_parents(git, head, &mut steps, &mut trees, deadline);

        let is_due = |pair: &&[Oid]| steps[&raw(pair[0])].removed.is_none();
        let due: Vec<&[Oid]> = chain.windows(2).filter(is_due).collect();
        let compared = compare_all(git, &due, &trees, deadline);
        if compared.len() < due.len() {
            gap = gap.or(Some(if deadline.passed() { OUT_OF_TIME } else { PARTIAL }));
        }
        let has_news = steps.len() > known || !compared.is_empty();
        for (commit, removed) in compared {
            steps.entry(raw(commit)).and_modify(|step| step.removed = Some(removed));
        }
        if has_news {
            cache.save("history", &steps);
        }

        let mut removals = uncommitted(repo, git);
        for (index, commit) in chain[..chain.len() - 1].iter().enumerate() {
            let removed = steps.remove(&raw(*commit)).and_then(|step| step.removed);
            let placed = |(path, is_dir)| (path, Removal { at: index + 1, is_dir });
            removals.extend(removed.into_iter().flatten().map(placed));
        }
        Self { chain, removals: PathIndex::new(removals), gap: gap.map(str::to_owned) }
    }

    /// The commit at a moment; `None` for the state in view.
    pub fn commit(&self, moment: Moment) -> Option<CommitId> {
        self.chain.get(moment.checked_sub(1)?).copied()
    }

    pub fn oldest(&self) -> Moment {
        self.chain.len()
    }

    /// The removals of exactly this path.
    pub fn of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = Removal> + 'a {
        self.removals.named_like(path).filter(move |(gone, _)| gone == path).map(|found| found.1)
    }
}

fn raw(id: Oid) -> RawId {
    id.as_bytes().try_into().unwrap_or_default()
}

/// A commit without a parent is never cached: deepening a shallow clone gives it one.
fn follow_parents(
    git: &Git,
    head: CommitId,
    steps: &mut HashMap<RawId, Step>,
    trees: &mut Trees,
    deadline: Deadline,
) -> (Vec<CommitId>, Option<&'static str>) {
    let is_shallow = git.repository.is_shallow();
    let mut first_parent = |id| match is_shallow {
        // Only a full parse knows where a shallow clone is cut off.
        true => Ok(git.repository.find_commit(id)?.parent_id(0).ok()),
        false => objects::commit_header(&git.repository.odb()?, id).map(|(tree, parent)| {
            trees.insert(id, tree);
            parent
        }),
    };
    let mut chain = vec![head];
    loop {
        let id = chain[chain.len() - 1];
        let cached = steps.get(&raw(id)).filter(|_| !is_shallow);
        let parent = match cached.and_then(|step| Oid::from_bytes(&step.parent).ok()) {
            Some(parent) => parent,
            None if deadline.passed() => return (chain, Some(OUT_OF_TIME)),
            None => match first_parent(id) {
                Ok(Some(parent)) => parent,
                Ok(None) => return (chain, is_shallow.then_some(SHALLOW)),
                Err(_) => return (chain, Some(PARTIAL)),
            },
        };
        steps.entry(raw(id)).or_insert(Step { parent: raw(parent), removed: None });
        chain.push(parent);
    }
}

/// What each `[commit, parent]` removed, for as many as can be read in time.
fn compare_all(
    git: &Git,
    pairs: &[&[Oid]],
    trees: &Trees,
    deadline: Deadline,
) -> Vec<(Oid, Vec<(String, bool)>)> {
    let (next, batches) = (AtomicUsize::new(0), pairs.chunks(BATCH).collect::<Vec<_>>());
    git.in_parallel(batches.len(), |repository| {
        let Ok(odb) = repository.odb() else { return Vec::new() };
        let mine = std::iter::from_fn(|| batches.get(next.fetch_add(1, Ordering::Relaxed)));
        mine.flat_map(|batch| batch.iter())
            .take_while(|_| !deadline.passed())
            .filter_map(|pair| Some((pair[0], removed_by(&odb, pair, trees).ok()?)))
            .collect()
    })
}

fn removed_by(odb: &Odb, pair: &[Oid], trees: &Trees) -> Result<Vec<(String, bool)>, git2::Error> {
    let tree = |id| match trees.get(&id) {
        Some(tree) => Ok(Some(*tree)),
        None => objects::commit_header(odb, id).map(|(tree, _)| Some(tree)),
    };
    let mut removed = Vec::new();
    objects::compare(odb, (tree(pair[1])?, tree(pair[0])?), &mut |path, old, new| {
        if let (Some(old), None) = (old, new) {
            removed.push((path.to_owned(), matches!(old.mode, Mode::Dir | Mode::Submodule)));
        }
        old.is_some()
    })?;
    Ok(removed)
}

/// What the head commit has and the work tree lacks.
fn uncommitted(repo: &Repo, git: &Git) -> Vec<(String, Removal)> {
    let tree = repo.tree();
    let Some(odb) = git.repository.odb().ok().filter(|_| tree.gap.is_none()) else {
        return Vec::new();
    };
    let present: HashSet<&str> = tree.index.items().iter().map(|(path, _)| path.as_str()).collect();
    let mut gone: Vec<_> = repo
        .tracked()
        .iter()
        .filter(|(path, node)| {
            !present.contains(path) && !tree.is_opaque(path) && odb.exists(node.id)
        })
        .map(|(path, node)| (path.to_owned(), Removal { at: 0, is_dir: node.mode == Mode::Dir }))
        .collect();
    gone.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    gone
}
