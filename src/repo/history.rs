//! The commits that led to the state in view, and searches along them.
//!
//! Blame can take a minute on one file. Bisecting the first-parent chain takes a few dozen
//! lookups, and both sides of its answer have been read. Where the answer is a merge, the search
//! goes on in the branch that was merged.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use git2::Oid;
use once_cell::unsync::OnceCell;

use super::ahead::Ahead;
use super::files::{Change, Known, Unknown, When};
use super::objects::Node;
use super::steps::Steps;
use super::{CommitId, Git, Repo};
use crate::base::finding::Evidence;
use crate::base::store::{Cache, decode};

const SHALLOW: &str = "shallow clone; run `git fetch --unshallow`, or in CI set `fetch-depth: 0`";
const PARTIAL: &str = "this clone lacks some of its history; run `git fetch --refetch --no-filter`";
/// Merges within merges that a search enters.
const MERGE_DEPTH: usize = 16;
/// Commits of a merged branch that are searched. Past them, the merge itself is named.
const BRANCH_LIMIT: usize = 300;

/// A path through history, as runs of first parents. Each run is given by its newest commit.
#[derive(Clone, Debug, Default)]
pub struct Trail(Vec<(CommitId, usize)>);

impl Trail {
    fn length(&self) -> usize {
        self.0.iter().map(|(_, length)| length).sum()
    }
}

pub type Test<'t> = &'t dyn Fn(CommitId) -> Known<bool>;

/// Everything is read on first use.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub repo: &'a Repo,
    pub(super) known: &'a HistoryData,
    /// How many commits back it looks for removed paths.
    pub(super) depth: usize,
}

/// What has been read of a repository's history. It lasts as long as the `Repo`.
#[derive(Default)]
pub(super) struct HistoryData {
    ahead: RefCell<Option<Ahead>>,
    steps: OnceCell<RefCell<Steps>>,
    /// The first parents of each commit that a search has started from, as far as they were needed.
    chains: RefCell<HashMap<CommitId, Chain>>,
    texts: RefCell<HashMap<Oid, Rc<str>>>,
    gap: RefCell<Option<&'static str>>,
}

struct Chain {
    commits: Vec<CommitId>,
    is_whole: bool,
}

impl<'a> History<'a> {
    pub fn new(repo: &'a Repo) -> Self {
        Self { repo, known: &repo.past, depth: u32::MAX as usize }
    }

    /// The same, but blind to the paths that were removed more than `depth` commits ago.
    pub fn within(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    pub(super) fn git(&self) -> Known<&'a Git> {
        self.repo.git().map_err(|error| Unknown::Gap(error.to_string()))
    }

    pub fn in_time(&self) -> Known<()> {
        if self.repo.env.deadline.passed() { Err(Unknown::OutOfTime) } else { Ok(()) }
    }

    /// Records that an object is missing, as in a partial clone, and returns the error for it.
    pub(super) fn lacking(&self) -> Unknown {
        self.known.gap.borrow_mut().get_or_insert(PARTIAL);
        Unknown::Gap(PARTIAL.to_owned())
    }

    /// Why history is incomplete, and how to complete it.
    pub fn gap(&self) -> Option<String> {
        match self.repo.git() {
            Err(error) => Some(error.to_string()),
            Ok(git) if git.repository.is_shallow() => Some(SHALLOW.to_owned()),
            Ok(_) => self.known.gap.borrow().map(str::to_owned),
        }
    }

    fn steps(&self) -> Known<&RefCell<Steps>> {
        let git = self.git()?;
        let load = || {
            let read_ahead = self.known.ahead.take().and_then(|mut ahead| ahead.finish());
            RefCell::new(
                read_ahead.unwrap_or_else(|| Steps::load(self.cache(git), &git.repository)),
            )
        };
        Ok(self.known.steps.get_or_init(load))
    }

    fn cache(&self, git: &Git) -> Cache {
        Cache::of(&self.repo.env, git.repository.commondir())
    }

    /// Starts to read in the background what is likely to be asked for.
    pub fn read_ahead(&self) {
        let is_begun = self.known.steps.get().is_some() || self.known.ahead.borrow().is_some();
        if !is_begun && let (Ok(git), Some(head)) = (self.git(), self.repo.head()) {
            self.known.ahead.replace(Ahead::start(self.cache(git), git, head));
        }
    }

    /// Keeps what has been read for the next run.
    pub fn save(&self) {
        if let Some(steps) = self.known.steps.get() {
            steps.borrow_mut().save();
        }
    }

    /// With what each commit of a first-parent chain removed.
    pub(super) fn compared(&self, chain: &[CommitId]) -> Known<Ref<'_, Steps>> {
        let steps = self.steps()?;
        let is_whole = steps.borrow_mut().compare(self.git()?, chain, &self.repo.env.deadline);
        self.in_time()?;
        if !is_whole {
            self.lacking();
        }
        Ok(steps.borrow())
    }

    /// The commit so many first parents back from `tip`; `None` past the oldest.
    pub fn ancestor(&self, tip: CommitId, distance: usize) -> Known<Option<CommitId>> {
        let mut chains = self.known.chains.borrow_mut();
        let chain = chains.entry(tip).or_insert(Chain { commits: vec![tip], is_whole: false });
        while chain.commits.len() <= distance && !chain.is_whole {
            self.in_time()?;
            let oldest = chain.commits[chain.commits.len() - 1];
            match self.steps()?.borrow_mut().first_parent(&self.git()?.repository, oldest) {
                Ok(Some(parent)) => chain.commits.push(parent),
                Ok(None) => chain.is_whole = true,
                Err(_) => {
                    self.lacking();
                    chain.is_whole = true;
                }
            }
        }
        Ok(chain.commits.get(distance).copied())
    }

    /// The first-parent chain of the head commit, newest first, as far as this history goes.
    pub fn main_line(&self) -> Known<Vec<CommitId>> {
        let Some(head) = self.repo.head() else { return Ok(Vec::new()) };
        self.ancestor(head, self.depth)?;
        Ok(self.known.chains.borrow()[&head].commits.iter().take(self.depth + 1).copied().collect())
    }

    fn other_parents(&self, commit: CommitId, than: Option<CommitId>) -> Known<Vec<CommitId>> {
        let commit = self.git()?.repository.find_commit(commit).map_err(|_| self.lacking())?;
        Ok(commit.parent_ids().filter(|parent| Some(*parent) != than).collect())
    }

    /// How many commits in a row, from `tip` back, pass a test that `tip` passes.
    pub fn run_length(&self, tip: CommitId, passes: Test) -> Known<usize> {
        let test = |distance| self.ancestor(tip, distance)?.map_or(Ok(false), passes);
        let (mut inside, mut probe) = (0, 1);
        while test(probe)? {
            (inside, probe) = (probe, probe * 4);
        }
        Ok(last_where(inside, probe, test)? + 1)
    }

    /// The trail back to the commit since which a test has been true. `None` if it is false at the
    /// head commit.
    pub fn since(&self, is_so: Test) -> Known<Option<Trail>> {
        let Some(mut tip) = self.repo.head() else { return Ok(None) };
        if !is_so(tip)? {
            return Ok(None);
        }
        let mut trail = Trail::default();
        'merges: while trail.0.len() < MERGE_DEPTH {
            let length = self.run_length(tip, is_so)?;
            trail.0.push((tip, length));
            let first_parent = self.ancestor(tip, length)?;
            for parent in self.other_parents(self.oldest(&trail)?, first_parent)? {
                if is_so(parent)? {
                    tip = parent;
                    continue 'merges;
                }
            }
            break;
        }
        Ok(Some(trail))
    }

    fn step(&self, trail: &Trail, mut position: usize) -> Known<CommitId> {
        for (tip, length) in &trail.0 {
            if position < *length {
                return self.ancestor(*tip, position)?.ok_or_else(|| self.lacking());
            }
            position -= length;
        }
        Err(self.lacking())
    }

    pub fn oldest(&self, trail: &Trail) -> Known<CommitId> {
        self.step(trail, trail.length() - 1)
    }

    /// The change that made a test false, given that it is true at a trail's oldest commit and
    /// false now.
    pub fn end_of(&self, trail: &Trail, holds: Test) -> Known<Change> {
        let newest = self.step(trail, 0)?;
        if holds(newest)? {
            return Ok(Change { before: newest, after: When::Now });
        }
        let fails = |position| Ok(!holds(self.step(trail, position)?)?);
        let last = last_where(0, trail.length() - 1, fails)?;
        let after = When::At(self.step(trail, last)?);
        self.culprit(Change { before: self.step(trail, last + 1)?, after }, holds)
    }

    /// The newest change on the main line that made a test false. Commits are sampled at growing
    /// distances, so a short period in which it was true may be missed.
    pub fn last_end(&self, holds: Test) -> Known<Option<Change>> {
        let chain = self.main_line()?;
        if chain.is_empty() || holds(chain[0])? {
            return Ok(None);
        }
        let mut without = 0;
        while without + 1 < chain.len() {
            let next = (without + 1 + without / 3).min(chain.len() - 1);
            if holds(chain[next])? {
                let last = last_where(without, next, |at| Ok(!holds(chain[at])?))?;
                return Ok(Some(Change { before: chain[last + 1], after: When::At(chain[last]) }));
            }
            without = next;
        }
        Ok(None)
    }

    /// If a change is a merge, the commit of the merged branch that made the test false.
    pub fn culprit(&self, mut change: Change, holds: Test) -> Known<Change> {
        for _ in 0..MERGE_DEPTH {
            match self.in_merged_branch(change, holds)? {
                Some(inner) => change = inner,
                None => break,
            }
        }
        Ok(change)
    }

    fn in_merged_branch(&self, change: Change, holds: Test) -> Known<Option<Change>> {
        let When::At(merge) = change.after else { return Ok(None) };
        for tip in self.other_parents(merge, Some(change.before))? {
            if holds(tip)? {
                continue;
            }
            // Bisection needs one transition, and the branch may have two, so read each commit.
            for distance in 0..BRANCH_LIMIT {
                let pair = (self.ancestor(tip, distance)?, self.ancestor(tip, distance + 1)?);
                let (Some(after), Some(before)) = pair else { break };
                if holds(before)? {
                    return Ok(Some(Change { before, after: When::At(after) }));
                }
            }
        }
        Ok(None)
    }

    /// What a commit has at a path.
    pub(super) fn node(&self, commit: CommitId, path: &str) -> Known<Option<Node>> {
        self.in_time()?;
        self.git()?.node_at(commit, path).map_err(|_| self.lacking())
    }

    /// A file's text, decoded as the client decodes it.
    pub(super) fn blob_text(&self, id: Oid) -> Known<Rc<str>> {
        if let Some(text) = self.known.texts.borrow().get(&id) {
            return Ok(Rc::clone(text));
        }
        let git = self.git()?;
        let Some(bytes) = git.blob(id) else {
            return Err(if git.has(id) {
                Unknown::Vague("a file too large to read")
            } else {
                self.lacking()
            });
        };
        let text = Rc::from(decode(&bytes).trim_start_matches('\u{feff}'));
        self.known.texts.borrow_mut().insert(id, Rc::clone(&text));
        Ok(text)
    }

    /// The id of the file or directory that a commit has at a path.
    pub fn content_id(&self, commit: CommitId, path: &str) -> Known<Option<Oid>> {
        Ok(self.node(commit, path)?.map(|node| node.id))
    }

    /// The version of a file that a commit has. Equal versions have equal ids.
    pub fn version(&self, commit: CommitId, path: &str) -> Known<Option<(Oid, Rc<str>)>> {
        match self.node(commit, path)? {
            Some(node) if node.is_file() => Ok(Some((node.id, self.blob_text(node.id)?))),
            _ => Ok(None),
        }
    }

    pub fn evidence(&self, change: Change) -> Evidence {
        let When::At(commit) = change.after else {
            return Evidence { uncommitted: true, ..Evidence::default() };
        };
        let date = self.repo.git().ok().and_then(|git| git.date(commit));
        Evidence {
            commit: Some(commit.to_string()),
            date: date.map(|date| date.to_string()),
            ..Evidence::default()
        }
    }
}

/// Bisects between a position where a test is true and a later one where it is not.
fn last_where(mut yes: usize, mut no: usize, test: impl Fn(usize) -> Known<bool>) -> Known<usize> {
    while yes + 1 < no {
        let middle = yes.midpoint(no);
        if test(middle)? { yes = middle } else { no = middle }
    }
    Ok(yes)
}
