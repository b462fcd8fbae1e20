//! The statements that changes may have made false: those since a commit, or since a verdict.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::ledger::{ReviewStatus, Reviewed};
use super::record::{self, EVIDENCE_DIR, Header, Judgement};
use super::touch::{self, DiffLine, StatementAge, Touch, Watchlist};
use super::watch::EvidenceChecker;
use crate::base::paths;
use crate::base::store;
use crate::repo::{Change, CommitId, FileDiff, History, Known, Repo, Unknown, When};

/// Uncommitted files that a recording remembers. Any others count as changed after it.
const UNCOMMITTED_LIMIT: usize = 200;

/// Why a statement is touched.
pub struct TouchReason {
    pub why: String,
    pub path: String,
    /// The relevant lines of that file's diff.
    pub lines: Vec<DiffLine>,
}

#[derive(Default)]
pub struct TouchedSet {
    /// Pairs of a statement's index and the reason, likeliest false first.
    pub causes: Vec<(usize, TouchReason)>,
    /// What could not be compared.
    pub problems: Vec<String>,
}

impl From<&Touch<'_>> for TouchReason {
    fn from(touch: &Touch) -> Self {
        let path = touch.diff.moved_to.as_ref().unwrap_or(&touch.diff.path);
        Self { why: touch.describe(), path: path.clone(), lines: touch.excerpt() }
    }
}

/// The statements touched since `base` that are older than the changes, and not judged after them.
pub fn commit(repo: &Repo, statements: &[Reviewed], base: CommitId) -> TouchedSet {
    let mut touched = TouchedSet::default();
    let uncommitted = touched.or_none(repo.uncommitted_changes());
    let diffs = touched.diffs(repo, base, &uncommitted, &[]);
    if diffs.is_empty() {
        return touched;
    }
    touched.causes.extend(with_stale_evidence(statements, &diffs));
    let (history, mut age) = (History::new(repo), StatementAge::at(repo, base));
    let checker = EvidenceChecker::new(&history);
    let (indices, watchlist) = watchlist(repo, statements);
    for touch in watchlist.touched(&diffs) {
        let (index, cause) = (indices[touch.index], TouchReason::from(&touch));
        let one = &statements[index];
        let is_open = match (&one.status, &one.record) {
            (ReviewStatus::Judged(Judgement::False | Judgement::NoClaim), _) => false,
            // Where history does not say, the statement is listed once more.
            (_, Some(record)) => was_judged_on(&checker, &record.header, &cause.path) != Ok(true),
            (_, None) => true,
        };
        if is_open && age.is_old(&one.file().name, &one.wording) {
            touched.causes.push((index, cause));
        }
    }
    history.save();
    let mut seen = HashSet::new();
    touched.causes.retain(|(index, _)| {
        let one = &statements[*index];
        one.number.is_some() && seen.insert((&one.id, &one.file().name))
    });
    touched
}

/// The statements whose verdict has no quote, and that a change has touched since that verdict.
pub fn verdicts(repo: &Repo, statements: &[Reviewed]) -> TouchedSet {
    let (mut touched, history) = (TouchedSet::default(), History::new(repo));
    let checker = EvidenceChecker::new(&history);
    let mut by_state: BTreeMap<(CommitId, &[String]), HashSet<usize>> = BTreeMap::new();
    for (index, one) in statements.iter().enumerate() {
        let Some(record) = one.record.as_ref().filter(|it| it.is_unquoted()) else { continue };
        if let Some(base) = touched.or_none(checker.baseline(&record.header)) {
            if record.header.head.as_ref().is_some_and(|head| *head != base.to_string()) {
                // In a shallow clone, the substitute commit may be much later.
                touched.or_none(history.gap().map_or(Ok(()), |gap| Err(Unknown::Gap(gap))));
            }
            by_state.entry((base, &record.header.uncommitted)).or_default().insert(index);
        }
    }
    history.save();
    if by_state.is_empty() {
        return touched;
    }
    let (uncommitted, mut watched) = (touched.or_none(repo.uncommitted_changes()), None);
    for ((base, seen), own) in by_state {
        let diffs = touched.diffs(repo, base, &uncommitted, seen);
        if diffs.is_empty() {
            continue;
        }
        let (indices, watchlist) = watched.get_or_insert_with(|| watchlist(repo, statements));
        for touch in watchlist.touched(&diffs).iter().filter(|it| own.contains(&indices[it.index]))
        {
            touched.causes.push((indices[touch.index], touch.into()));
        }
    }
    touched
}

/// The state of the code that a reader is given.
pub struct Checkout {
    pub head: Option<CommitId>,
    /// A fingerprint of each file that differs from the head commit.
    pub uncommitted: Vec<String>,
}

impl Checkout {
    pub fn now(repo: &Repo) -> Self {
        let Some(head) = repo.head() else { return Self { head: None, uncommitted: Vec::new() } };
        let change = Change { before: head, after: When::Now };
        // A file that is left out here only has its statements asked about again.
        let paths = repo.uncommitted_changes().unwrap_or_default();
        let others = paths.iter().filter(|path| paths::below(EVIDENCE_DIR, path).is_none());
        let diffs = others.filter_map(|path| repo.file_diff(change, path).ok().flatten());
        let fingerprints = diffs.map(|diff| fingerprint(&diff.path, diff.new.as_deref()));
        Self { head: Some(head), uncommitted: fingerprints.take(UNCOMMITTED_LIMIT).collect() }
    }

    /// Names this state in an end mark, since the code may change before the answer is recorded.
    pub fn mark(&self) -> Option<String> {
        Some(format!("{:.10} {}", self.head?.to_string(), self.checksum()))
    }

    /// The state that a mark names. Uncommitted files that have changed since count as unseen.
    pub fn marked(repo: &Repo, mark: Option<&str>) -> Self {
        let now = Self::now(repo);
        let Some((head, checksum)) = mark.and_then(|mark| mark.split_once(' ')) else { return now };
        let head = repo.git().and_then(|git| git.resolve(head)).ok().or(now.head);
        let uncommitted = if checksum == now.checksum() { now.uncommitted } else { Vec::new() };
        Self { head, uncommitted }
    }

    fn checksum(&self) -> String {
        format!("{:.4}", store::fingerprint(&self.uncommitted.concat()))
    }
}

fn fingerprint(path: &str, text: Option<&str>) -> String {
    record::checksum(&text.map_or(path.to_owned(), |text| format!("{path}\n{text}")))
}

/// Whether some verdicts were given on a file as it is now.
fn was_judged_on(checker: &EvidenceChecker, header: &Header, path: &str) -> Known<bool> {
    let Some(before) = checker.baseline(header)? else { return Ok(false) };
    let diff = checker.history.repo.file_diff(Change { before, after: When::Now }, path)?;
    Ok(diff.is_none_or(|diff| {
        let [old, new] = [&diff.old, &diff.new].map(|text| fingerprint(path, text.as_deref()));
        old == new || header.uncommitted.contains(&new)
    }))
}

/// The watchlist, and the index in `statements` of each statement on it.
fn watchlist(repo: &Repo, statements: &[Reviewed]) -> (Vec<usize>, Watchlist<'static>) {
    let is_watched =
        |at: &usize| touch::is_watched(statements[*at].file(), &statements[*at].statement);
    let indices: Vec<usize> = (0..statements.len()).filter(is_watched).collect();
    let watched = indices.iter().map(|at| (statements[*at].file(), &statements[*at].statement));
    let watchlist = Watchlist::of(repo, watched);
    (indices, watchlist)
}

/// The statements whose evidence was in a changed file, and is gone.
fn with_stale_evidence(statements: &[Reviewed], diffs: &[FileDiff]) -> Vec<(usize, TouchReason)> {
    let changed: HashSet<&String> = diffs.iter().map(|diff| &diff.path).collect();
    let cause = |(index, one): (usize, &Reviewed)| {
        let ReviewStatus::Stale(stale) = &one.status else { return None };
        let path = stale.evidence.path.as_ref().filter(|path| changed.contains(path))?;
        Some((index, TouchReason { why: stale.why(), path: path.clone(), lines: Vec::new() }))
    };
    statements.iter().enumerate().filter_map(cause).collect()
}

impl TouchedSet {
    fn or_none<T: Default>(&mut self, result: Known<T>) -> T {
        result.unwrap_or_else(|why| {
            if !self.problems.contains(&why.to_string()) {
                self.problems.push(why.to_string());
            }
            T::default()
        })
    }

    /// The diffs from `base` to the work tree, except for files whose fingerprints are in `seen`.
    fn diffs(
        &mut self,
        repo: &Repo,
        base: CommitId,
        uncommitted: &BTreeSet<String>,
        seen: &[String],
    ) -> Vec<FileDiff> {
        let committed = self.or_none(repo.committed_changes(base, repo.head().unwrap_or(base)));
        let mut diffs = Vec::new();
        for path in committed.union(uncommitted) {
            match repo.file_diff(Change { before: base, after: When::Now }, path) {
                // A sparse checkout or a partial clone has left it out.
                Err(Unknown::Unseen(_)) => {}
                diff => diffs.extend(self.or_none(diff)),
            }
        }
        if !seen.is_empty() {
            diffs.retain(|diff| !seen.contains(&fingerprint(&diff.path, diff.new.as_deref())));
        }
        touch::follow_renames(&mut diffs);
        diffs
    }
}
