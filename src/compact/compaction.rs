//! The saved state of a compaction: its files as they began and as it left them, for verify and undo.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::units::normalize;
use crate::base::store::{Changes, FileChange, State};
use crate::base::text::quote;
use crate::project::{OpenFile, Project, Writer};

const OPEN: &str = "compaction.json";
/// A backup of what the last undo removed.
const UNDONE: &str = "undone.json";
const SECONDS_OPEN: i64 = 24 * 60 * 60;

#[derive(Serialize, Deserialize)]
pub struct Compaction {
    began: i64,
    head: Option<String>,
    /// `None` in a state that version 0.1 stored.
    branch: Option<String>,
    is_verified: bool,
    /// The files that were compacted after the first.
    #[serde(default)]
    later_sources: Vec<PathBuf>,
    /// The first compacted file comes first.
    /// `before` is how each began, and `after` how the compaction left it.
    files: Vec<FileChange>,
    /// The lines that were added to these files other than by `compact` or `archive`.
    edits: BTreeMap<String, LineOrigin>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum LineOrigin {
    /// Not known to belong to the compaction.
    Unclaimed,
    /// Present at a verification, so part of the compaction: a merged entry or a graduated rule.
    Claimed,
    /// Written by `note` or `fold`, so never part of the compaction.
    Noted,
}

pub struct Undo {
    /// The log and the other sources come before the files that lose their copies.
    pub changes: Changes,
    /// The lines that were written by hand for the compaction, and that the undo removes.
    pub withdrawn: Vec<String>,
}

fn known_lines(file: &FileChange) -> HashSet<&str> {
    [&file.before, &file.after].into_iter().flatten().flat_map(|text| text.lines()).collect()
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

fn head(project: &Project) -> Option<String> {
    project.repo().head().map(|head| head.to_string())
}

fn branch(project: &Project) -> String {
    let name = project.repo().git().ok().and_then(|git| git.branch());
    name.unwrap_or_else(|| "HEAD".to_owned())
}

fn state(project: &Project) -> State {
    State::of(project.env(), project.repo().root())
}

impl Compaction {
    pub fn last(project: &Project) -> Option<Self> {
        state(project).load::<Self>(OPEN).filter(|last| !last.files.is_empty())
    }

    pub fn is_on_this_branch(&self, project: &Project) -> bool {
        self.branch.as_ref().is_none_or(|own| *own == branch(project))
    }

    /// Refuses if the branch or the commit has changed since it began, or a day has passed.
    fn ensure_current(&self, project: &Project) -> Result<()> {
        ensure!(
            self.is_on_this_branch(project),
            "the compaction began on {}, so nothing was changed; switch back to undo it",
            quote(self.branch.as_deref().unwrap_or_default())
        );
        ensure!(
            self.head == head(project),
            "a commit has ended the compaction, so nothing was changed; take it back with `git revert` or `git restore`"
        );
        ensure!(
            project.env().now.as_second() - self.began < SECONDS_OPEN,
            "the compaction began over a day ago and has ended, so nothing was changed; take it back with `git restore`"
        );
        Ok(())
    }

    /// The compaction under way, with this file in it, or a new one. A commit, another branch, a
    /// day, or an edit after a successful verification ends one.
    pub fn resume(project: &Project, file: &OpenFile) -> Self {
        let is_untouched =
            |own: &FileChange| FileChange::open(&own.path).is_ok_and(|now| now.before == own.after);
        let is_open = |last: &Self| {
            last.ensure_current(project).is_ok()
                && (!last.is_verified || last.sources().all(is_untouched))
        };
        let mut compaction = Self::last(project).filter(is_open).unwrap_or(Self {
            began: project.env().now.as_second(),
            head: head(project),
            branch: Some(branch(project)),
            is_verified: false,
            later_sources: Vec::new(),
            files: Vec::new(),
            edits: BTreeMap::new(),
        });
        if compaction.files.iter().all(|own| own.path != file.change.path) {
            compaction.files.push(file.change.clone());
        }
        if compaction.sources().all(|own| own.path != file.change.path) {
            compaction.later_sources.push(file.change.path.clone());
        }
        compaction
    }

    /// The files that text may have left.
    pub fn sources(&self) -> impl Iterator<Item = &FileChange> {
        let is_source = |file: &&FileChange| {
            file.path == self.files[0].path
                || self.later_sources.contains(&file.path)
                || file.after.is_none()
        };
        self.files.iter().filter(is_source)
    }

    /// Makes changes as a step of the compaction. Returns whether an undo will be possible.
    pub fn apply(
        writer: &Writer,
        project: &Project,
        file: &OpenFile,
        changes: &Changes,
    ) -> Result<bool> {
        writer.validate(changes)?;
        let mut compaction = Self::resume(project, file);
        compaction.include(changes);
        let is_saved = compaction.save(project);
        writer.apply(changes)?;
        Ok(is_saved)
    }

    /// Records changes as part of the compaction. Call it before applying them.
    fn include(&mut self, changes: &Changes) {
        for change in changes.effective() {
            self.is_verified = false;
            match self.files.iter_mut().find(|file| file.path == change.path) {
                Some(file) => {
                    let before = change.before.as_deref().unwrap_or_default();
                    Self::record_edits(&mut self.edits, file, before);
                    file.after.clone_from(&change.after);
                }
                None => self.files.push(change.clone()),
            }
        }
    }

    fn record_edits(edits: &mut BTreeMap<String, LineOrigin>, file: &FileChange, text: &str) {
        let known = known_lines(file);
        for line in filled_lines(text).filter(|line| !known.contains(line)) {
            edits.entry(line.to_owned()).or_insert(LineOrigin::Unclaimed);
        }
    }

    /// Marks a new entry, so that an undo refuses to discard it.
    pub fn protect_entry(project: &Project, entry: &str) {
        if let Some(mut last) = Self::last(project) {
            last.edits.insert(entry.to_owned(), LineOrigin::Noted);
            last.save(project);
        }
    }

    /// Records the verified files' present text as the compaction's result.
    pub fn record_result(&mut self, results: &[FileChange], is_lossless: bool) {
        for file in &mut self.files {
            if let Some(now) = results.iter().find(|now| now.path == file.path) {
                Self::record_edits(&mut self.edits, file, now.text());
                file.after.clone_from(&now.before);
            }
        }
        let unclaimed = self.edits.values_mut().filter(|edited| **edited == LineOrigin::Unclaimed);
        unclaimed.for_each(|edited| *edited = LineOrigin::Claimed);
        self.is_verified = is_lossless;
    }

    /// Whether it could be stored.
    pub fn save(&self, project: &Project) -> bool {
        state(project).save(OPEN, self)
    }

    /// Plans the return to the starting state.
    pub fn undo(project: &Project) -> Result<Undo> {
        let last = Self::last(project)
            .context("no compaction has begun here, so there is nothing to undo")?;
        last.ensure_current(project)?;
        let (mut changes, mut withdrawn) = (Changes::default(), Vec::new());
        // A later step may have struck a new line, or archived it with its links adjusted.
        let reworded: HashMap<String, &LineOrigin> =
            last.edits.iter().map(|(line, edited)| (normalize(line), edited)).collect();
        let starting_texts = last.sources().filter_map(|file| file.before.as_deref());
        let at_start: HashSet<String> =
            starting_texts.flat_map(filled_lines).map(normalize).collect();
        let origin = |line: &str| {
            let words = normalize(line);
            let is_old = at_start.contains(&words);
            last.edits.get(line).or(if is_old { None } else { reworded.get(&words).copied() })
        };
        for file in &last.files {
            let (now, known) = (FileChange::open(&file.path)?, known_lines(file));
            for line in filled_lines(now.text()) {
                let remedy = match origin(line) {
                    None if known.contains(line) => continue,
                    Some(LineOrigin::Claimed) => {
                        withdrawn.push(line.to_owned());
                        continue;
                    }
                    Some(LineOrigin::Noted) => "Take that entry out, undo, and note it again",
                    // `--verify` takes in only the edits to a source.
                    _ if last.sources().all(|source| source.path != file.path) => {
                        "Take that edit back first"
                    }
                    _ => {
                        "If that edit is part of the compaction, run `evolve-md compact --verify` first"
                    }
                };
                bail!(
                    "{} has been edited since, and undoing would discard {}; nothing was changed. {remedy}",
                    project.repo().display(&file.path),
                    quote(line)
                );
            }
            changes.push(FileChange { after: file.before.clone(), ..now });
        }
        // Sources first, so that an interruption cannot lose text.
        changes.0.sort_by_key(|change| last.sources().all(|source| source.path != change.path));
        if !changes.is_empty() {
            state(project).save(UNDONE, &changes.0);
        }
        Ok(Undo { changes, withdrawn })
    }

    pub fn forget(project: &Project) {
        state(project).remove(OPEN);
    }
}
