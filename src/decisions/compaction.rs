//! One compaction, from the state that it began in to the last that it is known to have made.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::Book;
use crate::client::Project;
use crate::store::{Change, Changes, Shelf};
use crate::text::quote;

const OPEN: &str = "compaction.json";
/// What the last undo took away, so that not even that is lost.
const UNDONE: &str = "undone.json";
const SECONDS_OPEN: i64 = 24 * 60 * 60;

#[derive(Serialize, Deserialize)]
pub struct Compaction {
    began: i64,
    head: Option<String>,
    is_verified: bool,
    /// The log's file first. `before` is how each began, and `after` how the compaction left it.
    files: Vec<Change>,
}

fn shelf(project: &Project) -> Shelf {
    Shelf::state(project.env(), project.repo().root())
}

impl Compaction {
    pub fn last(project: &Project) -> Option<Self> {
        shelf(project).load::<Self>(OPEN).filter(|last| !last.files.is_empty())
    }

    /// The compaction under way, or a new one. A commit, a day, or an edit after a successful
    /// verification ends one.
    pub fn resume(project: &Project, book: &Book) -> Self {
        let (now, head) =
            (project.env().now.as_second(), project.repo().head().map(|head| head.to_string()));
        let is_open = |last: &Self| {
            let is_untouched = last.files[0].after == book.change.before;
            last.files[0].path == book.change.path
                && last.head == head
                && now - last.began < SECONDS_OPEN
                && (!last.is_verified || is_untouched)
        };
        Self::last(project).filter(is_open).unwrap_or(Self {
            began: now,
            head,
            is_verified: false,
            files: vec![book.change.clone()],
        })
    }

    pub fn path(&self) -> &PathBuf {
        &self.files[0].path
    }

    pub fn starting_text(&self) -> &str {
        self.files[0].before.as_deref().unwrap_or_default()
    }

    /// Counts changes as the compaction's own. Call it before making them.
    pub fn include(&mut self, changes: &Changes) {
        for change in &changes.0 {
            self.is_verified = false;
            match self.files.iter_mut().find(|file| file.path == change.path) {
                Some(file) => file.after.clone_from(&change.after),
                None => self.files.push(change.clone()),
            }
        }
    }

    /// Counts the file as it stands as the compaction's result.
    pub fn conclude(&mut self, text: &str, is_whole: bool) {
        self.files[0].after = Some(text.to_owned());
        self.is_verified = is_whole;
    }

    /// Whether it could be stored.
    pub fn save(&self, project: &Project) -> bool {
        shelf(project).save(OPEN, self)
    }

    /// The changes that restore the starting state: the log first, and then the archives lose their copies.
    pub fn undo(project: &Project) -> Result<Changes> {
        let last = Self::last(project)
            .context("no compaction has begun here, so there is nothing to undo")?;
        let mut changes = Changes::default();
        for file in &last.files {
            let now = Change::open(&file.path)?;
            let known: HashSet<&str> = [&file.before, &file.after]
                .into_iter()
                .flatten()
                .flat_map(|text| text.lines())
                .collect();
            if let Some(line) =
                now.text().lines().find(|line| !line.trim().is_empty() && !known.contains(line))
            {
                bail!(
                    "{} has been edited since, and undoing would discard {}; nothing was changed. If that edit is part of the compaction, run `evolve-md compact --verify` first",
                    project.repo().display(&file.path),
                    quote(line)
                );
            }
            changes.push(Change { after: file.before.clone(), ..now });
        }
        if !changes.is_empty() {
            shelf(project).save(UNDONE, &changes.0);
        }
        Ok(changes)
    }

    pub fn forget(project: &Project) {
        shelf(project).remove(OPEN);
    }
}
