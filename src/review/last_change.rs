//! The commit that last changed a lead, if that was after its statement was written.

use std::collections::HashMap;
use std::rc::Rc;

use super::notes::Notes;
use super::queue::Waiting;
use crate::proof::Wordings;
use crate::repo::{CommitId, History, Known, Repo};

/// By the statement's id and the lead's path.
pub type LastChanges<'a> = HashMap<(&'a str, &'a str), CommitId>;

pub fn of<'a>(repo: &Repo, waiting: &'a [Waiting], notes: &'a [Notes]) -> Known<LastChanges<'a>> {
    let (history, mut found) = (History::new(repo), HashMap::new());
    let Some(head) = repo.head() else { return Ok(found) };
    let first_with = |is_so: &dyn Fn(CommitId) -> Known<bool>| {
        history.since(is_so)?.map(|trail| history.oldest(&trail)).transpose()
    };
    let last_line = |one: &'a Waiting| {
        let text = one.statement.file().doc.slice(&one.statement.statement.span);
        text.lines().last().unwrap_or("").trim()
    };
    let source = |one: &Waiting| Rc::clone(&one.statement.agent_file.source);
    let all: Vec<(&Waiting, &Notes)> = waiting.iter().zip(notes).collect();
    let mut by_path: HashMap<&str, Option<CommitId>> = HashMap::new();
    for group in all.chunk_by(|a, b| Rc::ptr_eq(&source(a.0), &source(b.0))) {
        let lines = group.iter().map(|(one, _)| last_line(one)).collect();
        let wordings = Wordings::new(&history, group[0].0.statement.file(), lines);
        for (one, notes) in group.iter().filter(|(_, notes)| !notes.leads.is_empty()) {
            let Some(written) = first_with(&|commit| wordings.was_said(last_line(one), commit))?
            else {
                continue;
            };
            for path in &notes.leads {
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
