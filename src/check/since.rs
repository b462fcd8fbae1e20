//! A project against an earlier state of it: which text has moved, and which findings are new.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::base::finding::Finding;
use crate::base::paths;
use crate::project::{Project, Source};

#[derive(Clone, Copy)]
pub struct Since<'a> {
    pub base: &'a Project,
    pub now: &'a Project,
}

impl Since<'_> {
    /// The lines that the file `from` has lost and the file `to` has gained.
    pub fn moved_lines(&self, from: &str, to: &str) -> Vec<String> {
        // Behind a link, the text is another file's.
        let read = |project: &Project, name: &str| {
            project.loader.source(&project.repo().located(name)).filter(|file| file.name == name)
        };
        let (from_then, from_now) = (read(self.base, from), read(self.now, from));
        let mut lost = surplus(&from_then, &from_now);
        if lost.is_empty() {
            return Vec::new();
        }
        let (to_then, to_now) = (read(self.base, to), read(self.now, to));
        let mut moved = Vec::new();
        for (line, gained) in surplus(&to_now, &to_then) {
            let count = lost.remove(line).unwrap_or(0).min(gained);
            moved.extend(std::iter::repeat_n(line.to_owned(), count));
        }
        moved
    }

    /// The files that held this one's text before: its own earlier version, and any that gave it lines.
    pub fn origins(&self, file: &Source) -> Vec<Rc<Source>> {
        let others = self.base.agent_files().iter().map(|agent_file| &agent_file.source);
        let donors = others.filter(|old| self.has_moved_text(&old.name, &file.name)).cloned();
        self.base.loader.source(&file.path).into_iter().chain(donors).collect()
    }

    fn has_moved_text(&self, from: &str, to: &str) -> bool {
        self.moved_lines(from, to).iter().any(|line| line.contains(char::is_alphanumeric))
    }

    /// The findings that `old` lacks. Each old finding cancels one new one: in the same file if it
    /// is still there, else in the file that its text moved to.
    pub fn new_findings<'f>(&self, old: &[Finding], new: &'f [Finding]) -> Vec<&'f Finding> {
        let mut unmatched = HashMap::<String, Vec<&Finding>>::new();
        old.iter().for_each(|it| unmatched.entry(it.identity()).or_default().push(it));
        let is_new = |finding: &&Finding| {
            unmatched.get_mut(&finding.identity()).and_then(Vec::pop).is_none()
        };
        let mut fresh: Vec<&Finding> = new.iter().filter(is_new).collect();

        let mut gone: Vec<&Finding> = unmatched.into_values().flatten().collect();
        gone.sort_by_key(|finding| (&finding.file, finding.span.start));
        let mut by_subject = HashMap::<(&str, String), Vec<usize>>::new();
        for (index, finding) in gone.iter().enumerate() {
            for subject in subjects(finding) {
                by_subject.entry((&finding.check, subject)).or_default().push(index);
            }
        }
        let mut taken = HashSet::new();
        fresh.retain(|finding| {
            let keys = subjects(finding).into_iter().map(|it| (finding.check.as_str(), it));
            let mut alike = keys.filter_map(|key| by_subject.get(&key)).flatten().copied();
            let origin = alike.find(|index| {
                !taken.contains(index)
                    && (!finding.is_whole_file
                        || self.has_moved_text(&gone[*index].file, &finding.file))
            });
            taken.extend(origin);
            origin.is_none()
        });
        fresh.retain(|finding| !self.predates_in_unseen_file(finding));
        fresh
    }

    /// The base commit lacks ignored files and submodules. If such a file's text is unchanged, its
    /// finding is new only if the evidence is newer than the base.
    fn predates_in_unseen_file(&self, finding: &Finding) -> bool {
        let repo = self.now.repo();
        let pinned = self.base.repo().submodule_commit(&finding.file);
        let is_same_submodule = pinned.is_some() && pinned == repo.submodule_commit(&finding.file);
        if !is_same_submodule && !repo.keeps_private(&repo.located(&finding.file)) {
            return false;
        }
        let evidence = finding.evidence.clone().unwrap_or_default();
        let is_in_base = |commit: String| {
            let (git, base) = (repo.git().ok()?, self.base.repo().head()?);
            Some(git.only_in(commit.parse().ok()?, base).is_empty())
        };
        !evidence.uncommitted && evidence.commit.and_then(is_in_base).unwrap_or(true)
    }
}

/// The lines that one file has more often than another, and by how many.
fn surplus<'a>(
    file: &'a Option<Rc<Source>>,
    other: &Option<Rc<Source>>,
) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::<&str, usize>::new();
    for line in file.iter().flat_map(|file| file.doc.lines()) {
        *counts.entry(line).or_default() += 1;
    }
    for line in other.iter().flat_map(|file| file.doc.lines()) {
        if let Some(count) = counts.get_mut(line) {
            *count = count.saturating_sub(1);
        }
    }
    counts.retain(|_, count| *count > 0);
    counts
}

/// What a finding is about, in whichever file it stands. A link that moves may be respelled.
fn subjects(finding: &Finding) -> Vec<String> {
    if finding.text == finding.file {
        return vec![String::new()];
    }
    let from_root = paths::join(paths::parent(&finding.file), &finding.text);
    [finding.text.clone()].into_iter().chain(from_root).collect()
}
