//! Folds the stored verdicts into one file, without those that nothing can use any more.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::{Result, anyhow, bail};

use super::record::{self, EVIDENCE_DIR, Entry, Header, LOCAL_DIR, Section, fingerprint};
use super::watch::Watch;
use crate::base::paths;
use crate::base::store::{INSTRUCTION_LIMIT, decode};
use crate::markdown::claims::statements;
use crate::project::{Project, Writer};
use crate::repo::{History, Known};

#[derive(Default)]
pub struct Pruned {
    /// How many verdicts were removed.
    pub removed: usize,
    /// The files that were deleted, and those that hold the verdicts now.
    pub deleted: Vec<String>,
    pub kept: Vec<String>,
    /// The files that were left alone, and why.
    pub problems: Vec<String>,
}

pub fn prune(writer: &Writer, project: &Project) -> Result<Pruned> {
    let repo = project.repo();
    let (sections, problems) = record::read_all(repo);
    let mut pruned = Pruned { problems, ..Pruned::default() };
    if sections.is_empty() {
        return Ok(pruned);
    }
    let (said, history) = (said(project, &sections)?, History::new(repo));
    let watch = Watch::new(&history);
    for dir in [EVIDENCE_DIR, LOCAL_DIR] {
        // A private verdict does not replace a shared one, which others still need.
        let own: Vec<&Section> =
            sections.iter().filter(|it| paths::parent(&it.header.path) == dir).collect();
        let mut folded = Vec::new();
        for section in live(&own, &said) {
            fold_in(&mut folded, upgraded(&watch, section).map_err(|why| anyhow!("{why}"))?);
        }
        let size = |section: &Section| section.entries.len() + section.header.read.len();
        pruned.removed +=
            own.iter().copied().map(size).sum::<usize>() - folded.iter().map(size).sum::<usize>();
        // Written first, so that an interruption leaves every verdict in some file.
        let kept = record::write(writer, dir, &folded)?;
        for path in BTreeSet::from_iter(own.iter().map(|section| &section.header.path)) {
            if kept.as_ref() != Some(path) {
                writer.discard(&repo.absolute(path))?;
                pruned.deleted.push(path.clone());
            }
        }
        pruned.kept.extend(kept);
    }
    Ok(pruned)
}

/// The fingerprints of the statements in every file that a verdict may be for, under any agent.
fn said(project: &Project, sections: &[Section]) -> Result<HashSet<String>> {
    let (repo, tree) = (project.repo(), project.repo().tree());
    if let Some(gap) = tree.gap {
        bail!("{gap}");
    }
    if tree.is_sparse {
        bail!("this sparse checkout may lack files that verdicts are for; prune in a whole one");
    }
    let ignored = tree.ignored.items().iter().map(|(path, _)| path.as_str());
    let names: BTreeSet<&str> = (tree.files_below("").chain(ignored))
        .chain(sections.iter().map(|section| section.header.file.as_str()))
        .filter(|name| paths::is_markdown(name))
        .chain(project.agent_files().iter().map(|it| it.source.name.as_str()))
        .collect();
    let mut said = HashSet::new();
    for name in names.into_iter().filter(|name| repo.absolute(name).is_file()) {
        match repo.read(&repo.absolute(name), INSTRUCTION_LIMIT) {
            Ok(bytes) => {
                said.extend(statements::wordings(&decode(&bytes)).iter().map(|it| fingerprint(it)))
            }
            // It cannot have been reviewed.
            Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => {}
            Err(error) => bail!("cannot read {name}, which verdicts may be for: {error}"),
        }
    }
    Ok(said)
}

/// The sections with only the newest verdict on each statement that some file still has.
fn live(sections: &[&Section], said: &HashSet<String>) -> Vec<Section> {
    let mut newest: HashMap<(String, &str), usize> = HashMap::new();
    for (index, section) in sections.iter().enumerate() {
        let keys = section.records().into_iter().map(|(key, _)| key);
        newest.extend(keys.map(|key| ((key, section.header.home.as_str()), index)));
    }
    let keep = |(index, section): (usize, &&Section)| {
        let header = &section.header;
        // Version 1 does not name the file, which may be in a directory that git ignores.
        let is_unplaced = header.file.is_empty() && paths::parent(&header.path) == LOCAL_DIR;
        let is_live = |key: &String| {
            (is_unplaced || said.contains(key))
                && newest[&(key.clone(), header.home.as_str())] == index
        };
        let is_used = |entry: &&Rc<Entry>| {
            is_live(&entry.fingerprint()) || entry.corrected.iter().any(is_live)
        };
        let read = header.read.iter().filter(|key| is_live(key)).cloned().collect();
        Section {
            header: Header { read, ..Header::clone(header) }.into(),
            entries: section.entries.iter().filter(is_used).cloned().collect(),
        }
    };
    let kept = sections.iter().enumerate().map(keep);
    kept.filter(|section| !section.entries.is_empty() || !section.header.read.is_empty()).collect()
}

/// With what only its old file's place in history could tell.
fn upgraded(watch: &Watch, section: Section) -> Known<Section> {
    let mut entries = Vec::new();
    for entry in &section.entries {
        let mut entry = Entry::clone(entry);
        for exhibit in &mut entry.evidence {
            exhibit.placement = watch.placement(&section.header, exhibit)?;
        }
        entries.push(entry.into());
    }
    let head = watch.baseline(&section.header)?.map(|commit| commit.to_string());
    let header = Header { version: record::VERSION, head, ..Header::clone(&section.header) };
    Ok(Section { header: header.into(), entries })
}

/// The files of version 1 that were recorded together share one header.
fn fold_in(folded: &mut Vec<Section>, section: Section) {
    let key = |it: &Header| (it.recorded, it.home.clone(), it.file.clone(), it.head.clone());
    let is_alike = |last: &&mut Section| {
        section.header.read.is_empty() && key(&last.header) == key(&section.header)
    };
    match folded.last_mut().filter(is_alike) {
        Some(last) => last.entries.extend(section.entries),
        None => folded.push(section),
    }
}
