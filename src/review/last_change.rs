//! The commit that last changed a lead, if that was after its statement was written.

use std::collections::HashMap;

use super::queue::Waiting;
use crate::proof::Wordings;
use crate::repo::{CommitId, History, Known, Repo};

/// By the statement's id and the lead's path.
pub type LastChanges<'a> = HashMap<(&'a str, &'a str), CommitId>;

pub fn of<'a>(repo: &Repo, waiting: &'a [Waiting]) -> Known<LastChanges<'a>> {
    let (history, mut found) = (History::new(repo), HashMap::new());
    let Some(head) = repo.head() else { return Ok(found) };
    let first_with = |is_so: &dyn Fn(CommitId) -> Known<bool>| {
        history.since(is_so)?.map(|trail| history.oldest(&trail)).transpose()
    };
    let last_line = |one: &'a Waiting| {
        let text = one.statement.file().doc.slice(&one.statement.statement.span);
        text.lines().last().unwrap_or("").trim()
    };
    let mut by_path: HashMap<&str, Option<CommitId>> = HashMap::new();
    for group in waiting.chunk_by(|a, b| a.statement.shares_file_with(&b.statement)) {
        let lines = group.iter().map(last_line).collect();
        let wordings = Wordings::new(&history, group[0].statement.file(), lines);
        for one in group.iter().filter(|one| !one.notes.leads.is_empty()) {
            let Some(written) = first_with(&|commit| wordings.was_said(last_line(one), commit))?
            else {
                continue;
            };
            for path in &one.notes.leads {
                let today = history.content_id(head, path)?;
                if history.content_id(written, path)? == today {
                    continue;
                }
                if !by_path.contains_key(path.as_str()) {
                    let is_same = |commit| Ok(history.content_id(commit, path)? == today);
                    by_path.insert(path, first_with(&is_same)?);
                }
                let key = (one.statement.id.as_str(), path.as_str());
                found.extend(by_path[path.as_str()].map(|commit| (key, commit)));
            }
        }
    }
    history.save();
    Ok(found)
}
