//! Merges the stored verdicts into one file, and drops the obsolete ones.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::{Result, anyhow, bail};

use super::record::{self, EVIDENCE_DIR, Header, LOCAL_DIR, VerdictGroup, VerdictLine};
use super::watch::EvidenceChecker;
use crate::base::paths;
use crate::base::store::fingerprint;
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
    let (groups, problems) = record::read_all(repo);
    let mut pruned = Pruned { problems, ..Pruned::default() };
    if groups.is_empty() {
        return Ok(pruned);
    }
    let (present, history) = (present_statements(project, &groups)?, History::new(repo));
    let checker = EvidenceChecker::new(&history);
    for dir in [EVIDENCE_DIR, LOCAL_DIR] {
        // A private verdict does not replace a shared one, which others still need.
        let own: Vec<&VerdictGroup> =
            groups.iter().filter(|it| paths::parent(&it.header.path) == dir).collect();
        let mut folded = Vec::new();
        for group in live(&own, &present) {
            fold_in(&mut folded, upgraded(&checker, group).map_err(|why| anyhow!("{why}"))?);
        }
        let size = |group: &VerdictGroup| group.entries.len() + group.header.read.len();
        pruned.removed +=
            own.iter().copied().map(size).sum::<usize>() - folded.iter().map(size).sum::<usize>();
        // Written first, so that an interruption leaves every verdict in some file.
        let kept = record::write(writer, dir, &folded)?;
        for path in BTreeSet::from_iter(own.iter().map(|group| &group.header.path)) {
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
fn present_statements(project: &Project, groups: &[VerdictGroup]) -> Result<HashSet<String>> {
    let (repo, tree) = (project.repo(), project.repo().tree());
    if let Some(gap) = tree.gap {
        bail!("{gap}");
    }
    if tree.is_sparse {
        bail!("this sparse checkout may lack files that verdicts are for; prune in a whole one");
    }
    let ignored = tree.ignored.items().iter().map(|(path, _)| path.as_str());
    let names: BTreeSet<&str> = (tree.files_below("").chain(ignored))
        .chain(groups.iter().map(|group| group.header.file.as_str()))
        .filter(|name| paths::is_markdown(name))
        .chain(project.agent_files().iter().map(|it| it.source.name.as_str()))
        .collect();
    let mut present = HashSet::new();
    for name in names.into_iter().filter(|name| repo.absolute(name).is_file()) {
        match repo.read(&repo.absolute(name), INSTRUCTION_LIMIT) {
            Ok(bytes) => {
                let wordings = statements::wordings(&decode(&bytes));
                present.extend(wordings.iter().map(|it| fingerprint(it)));
            }
            // It cannot have been reviewed.
            Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => {}
            Err(error) => bail!("cannot read {name}, which verdicts may be for: {error}"),
        }
    }
    Ok(present)
}

/// The groups with only the newest verdict on each statement that some file still has.
fn live(groups: &[&VerdictGroup], present: &HashSet<String>) -> Vec<VerdictGroup> {
    let mut newest: HashMap<(String, &str), usize> = HashMap::new();
    for (index, group) in groups.iter().enumerate() {
        let keys = group.records().into_iter().map(|(key, _)| key);
        newest.extend(keys.map(|key| ((key, group.header.home.as_str()), index)));
    }
    let keep = |(index, group): (usize, &&VerdictGroup)| {
        let header = &group.header;
        // Version 1 does not name the file, which may be in a directory that git ignores.
        let is_unplaced = header.file.is_empty() && paths::parent(&header.path) == LOCAL_DIR;
        let is_live = |key: &String| {
            (is_unplaced || present.contains(key))
                && newest[&(key.clone(), header.home.as_str())] == index
        };
        let is_used = |entry: &&Rc<VerdictLine>| {
            is_live(&entry.fingerprint()) || entry.corrected.iter().any(is_live)
        };
        let read = header.read.iter().filter(|key| is_live(key)).cloned().collect();
        VerdictGroup {
            header: Header { read, ..Header::clone(header) }.into(),
            entries: group.entries.iter().filter(is_used).cloned().collect(),
        }
    };
    let kept = groups.iter().enumerate().map(keep);
    kept.filter(|group| !group.entries.is_empty() || !group.header.read.is_empty()).collect()
}

/// Converts to the current version, storing what version 1 looked up in history.
fn upgraded(checker: &EvidenceChecker, group: VerdictGroup) -> Known<VerdictGroup> {
    let mut entries = Vec::new();
    for entry in &group.entries {
        let mut entry = VerdictLine::clone(entry);
        for citation in &mut entry.evidence {
            citation.placement = checker.placement(&group.header, citation)?;
        }
        entries.push(entry.into());
    }
    let head = checker.baseline(&group.header)?.map(|commit| commit.to_string());
    let header = Header { version: record::VERSION, head, ..Header::clone(&group.header) };
    Ok(VerdictGroup { header: header.into(), entries })
}

/// The files of version 1 that were recorded together share one header.
fn fold_in(folded: &mut Vec<VerdictGroup>, group: VerdictGroup) {
    let key = |it: &Header| (it.recorded, it.home.clone(), it.file.clone(), it.head.clone());
    let is_alike = |last: &&mut VerdictGroup| {
        group.header.read.is_empty() && key(&last.header) == key(&group.header)
    };
    match folded.last_mut().filter(is_alike) {
        Some(last) => last.entries.extend(group.entries),
        None => folded.push(group),
    }
}
