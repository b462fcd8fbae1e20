//! The statements that the changes since a commit may have made false, likeliest first.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::ledger::{Ledger, Reviewed, Standing};
use super::queue::{Lead, Queue, Waiting};
use super::record::Judgement;
use super::touch::{self, Age, Watchlist};
use crate::project::{Project, Reading};
use crate::repo::{Change, CommitId, History, Known, Repo, Unknown, When};
use crate::store::last_modified;

pub struct Touched {
    pub waiting: Vec<Waiting>,
    /// What could not be compared.
    pub problems: Vec<String>,
}

/// Only the touched statements wait. The coverage is of them all.
pub fn queue(project: &Project, files: &[Reading], base: Option<CommitId>) -> Queue {
    let mut queue = Queue { waiting: Vec::new(), ..Queue::unranked(project, files) };
    if let Some(base) = base {
        let touched = touched(project.repo(), files, base);
        queue.waiting = touched.waiting;
        queue.problems.extend(touched.problems);
    }
    queue
}

pub fn touched(repo: &Repo, files: &[Reading], base: CommitId) -> Touched {
    let mut problems = Vec::new();
    let mut or_none = |listed: Known<BTreeSet<String>>| {
        listed.unwrap_or_else(|why| {
            problems.push(why.to_string());
            BTreeSet::new()
        })
    };
    let uncommitted = or_none(repo.uncommitted_changes());
    let committed = or_none(repo.committed_changes(base, repo.head().unwrap_or(base)));
    let changed = &committed | &uncommitted;
    if changed.is_empty() {
        return Touched { waiting: Vec::new(), problems };
    }

    let mut statements = Ledger::of(repo, files).statements;
    statements.retain(|one| touch::is_watched(one.file(), &one.statement));
    let watchlist = Watchlist::of(repo, statements.iter().map(|it| (it.file(), &it.statement)));
    let change = Change { before: base, after: When::Now };
    let mut diffs = Vec::new();
    for path in &changed {
        match repo.file_diff(change, path) {
            Ok(diff) => diffs.extend(diff),
            // A sparse checkout or a partial clone has left it out.
            Err(Unknown::Unseen(_)) => {}
            Err(why) => problems.push(why.to_string()),
        }
    }
    touch::follow_renames(&mut diffs);

    let (history, mut age) = (History::new(repo), Age::at(repo, base));
    let mut unlisted: HashMap<usize, Reviewed> = statements.into_iter().enumerate().collect();
    let mut waiting = lapsed(&mut unlisted, &changed);
    for touch in watchlist.touched(&diffs) {
        let Some(one) = unlisted.remove(&touch.index) else { continue };
        let path = touch.diff.moved_to.as_ref().unwrap_or(&touch.diff.path);
        let is_open = match one.standing {
            Standing::Judged(Judgement::False | Judgement::NoClaim, _) => false,
            _ => !was_judged_since(&history, &one, path, uncommitted.contains(path)),
        };
        if is_open && age.is_old(&one.file().name, &one.wording) {
            let mut one = Waiting::about(one, touch.describe(), lead(path));
            one.changes = touch.excerpt();
            waiting.push(one);
        }
    }
    history.save();
    let mut ids = HashSet::new();
    waiting.retain(|one| ids.insert((one.statement.id.clone(), one.statement.file().name.clone())));
    Touched { waiting, problems }
}

fn lead(path: &str) -> Lead {
    Lead { path: path.to_owned(), changed_in: None }
}

/// Takes out the statements whose evidence was in a changed file, and is gone.
fn lapsed(statements: &mut HashMap<usize, Reviewed>, changed: &BTreeSet<String>) -> Vec<Waiting> {
    let lapse_of = |one: &Reviewed| match &one.standing {
        Standing::Lapsed(lapse) => {
            let path = lapse.evidence.path.as_ref().filter(|path| changed.contains(*path))?;
            Some((format!("its evidence has changed: {}", lapse.account), lead(path)))
        }
        _ => None,
    };
    let mut found: Vec<_> = statements.extract_if(|_, one| lapse_of(one).is_some()).collect();
    found.sort_by_key(|(index, _)| *index);
    let wait = |(_, one)| lapse_of(&one).map(|(why, lead)| Waiting::about(one, why, lead));
    found.into_iter().filter_map(wait).collect()
}

/// Whether the statement's verdict was given on a file as it is now.
fn was_judged_since(history: &History, one: &Reviewed, path: &str, is_uncommitted: bool) -> bool {
    let (repo, Some(record)) = (history.repo, &one.record) else { return false };
    let modified = last_modified(&repo.absolute(path));
    if modified.is_some_and(|modified| modified < record.recorded) {
        return true;
    }
    // A checkout gives every file a new time, so ask the commit that added the verdict.
    let is_same = || -> Known<bool> {
        let has_record = |commit| history.files(When::At(commit)).has(&record.path);
        let (Some(trail), Some(head)) = (history.since(&has_record)?, repo.head()) else {
            return Ok(false);
        };
        Ok(history.content_id(history.oldest(&trail)?, path)? == history.content_id(head, path)?)
    };
    // Where history does not say, the statement is listed once more.
    !is_uncommitted && is_same() == Ok(true)
}
