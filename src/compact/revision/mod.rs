//! Compares the instructions at two revisions, and grades each.

pub mod moves;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result};

use crate::base::finding::{Finding, Report, Severity};
use crate::base::paths;
use crate::check::{self, Request, Since, Subject};
use crate::markdown::link_path;
use crate::project::cost::Weight;
use crate::project::{Project, Source};
use moves::MovedText;

/// One revision's instruction files and findings.
pub struct Revision {
    pub label: String,
    /// By name, with credentials masked and lines ending in LF.
    pub texts: HashMap<String, String>,
    /// Of the instruction files that load at launch.
    pub launch: Weight,
    pub report: Report,
    project: Project,
}

pub struct ChangedFile<'a> {
    pub file: &'a str,
    pub texts: [&'a str; 2],
    /// False for a skill, a linked document or an archive.
    pub is_instructions: bool,
    /// The indices of the lines that moved out of the first text, and into the second.
    pub moved: [HashSet<usize>; 2],
}

impl<'a> ChangedFile<'a> {
    fn new(file: &'a str, texts: [&'a str; 2], is_instructions: bool) -> Self {
        Self { file, texts, is_instructions, moved: Default::default() }
    }
}

/// Two revisions, the earlier first.
pub struct Comparison {
    pub old: Revision,
    pub new: Revision,
    /// The old and new text of each other file that text may have moved to or from.
    others: BTreeMap<String, [String; 2]>,
}

impl Comparison {
    pub fn new(old: Revision, new: Revision) -> Self {
        let sides = [&old, &new];
        let mut names: BTreeSet<String> = sides.iter().flat_map(|it| it.other_files()).collect();
        names.retain(|name| sides.iter().all(|side| !side.texts.contains_key(name)));
        let read = |name: String| (name.clone(), sides.map(|side| side.read(&name)));
        let others = names.into_iter().map(read).collect();
        Self { old, new, others }
    }

    /// The instruction files that changed, then any others that are part of a move; and the moves.
    pub fn changes(&self) -> (Vec<ChangedFile<'_>>, Vec<MovedText<'_>>) {
        let sides = [&self.old, &self.new];
        let names: BTreeSet<&String> = sides.iter().flat_map(|side| side.texts.keys()).collect();
        let mut files = Vec::new();
        for file in names {
            let texts = sides.map(|side| side.texts.get(file).map_or("", String::as_str));
            files.push(ChangedFile::new(file, texts, true));
        }
        for (file, [old, new]) in &self.others {
            files.push(ChangedFile::new(file, [old, new], false));
        }
        files.retain(|file| file.texts[0] != file.texts[1]);
        let moves = moves::find(&mut files);
        files.retain(|file| file.is_instructions || file.moved.iter().any(|it| !it.is_empty()));
        (files, moves)
    }
}

impl Revision {
    pub fn at(project: &Project, revision: &str) -> Result<Self> {
        let git = project.repo().git().context("diff needs git")?;
        let commit = git.resolve(revision)?;
        let date = git.date(commit).map(|date| format!(" ({date})")).unwrap_or_default();
        Ok(Self::of(project.at(commit), format!("{:.7}{date}", commit.to_string())))
    }

    /// Leaves out the files that git ignores, since no commit has them.
    pub fn of(project: Project, label: String) -> Self {
        let repo = project.repo();
        let subjects = Some(Subject::OF_FILES);
        let mut report = check::run(&project, &Request { subjects, ..Request::default() });
        report.findings.retain(|finding| !repo.keeps_private(&repo.located(&finding.file)));
        let is_shared = |source: &Source| !repo.keeps_private(&source.path);
        let shared = project.files().iter().map(|file| &file.source).filter(|it| is_shared(it));
        let texts = shared.map(|source| (source.name.clone(), plain_text(source))).collect();
        let at_launch =
            project.launch().iter().filter(|it| project.owns(it) && is_shared(&it.source));
        let launch =
            Weight::sum_of(at_launch.map(|file| Weight::of(&file.source.doc.visible_text())));
        Self { label, texts, launch, report, project }
    }

    /// The other files that an agent loads or is pointed to, including archives, which no check reads.
    fn other_files(&self) -> Vec<String> {
        let project = &self.project;
        let mut names: Vec<_> =
            project.agent_files().iter().map(|it| it.source.name.clone()).collect();
        for file in project.files().iter().map(|file| &file.source) {
            let targets = file.doc.outline.links.iter().map(|link| file.doc.slice(&link.target));
            let linked = targets.filter_map(|target| paths::join(file.dir(), link_path(target)?));
            names.extend(linked.filter(|name| paths::is_markdown(name)));
        }
        let archives = project.log_file().map(|log| project.archives(&log)).unwrap_or_default();
        names.extend(archives.iter().map(|archive| archive.name.clone()));
        names
    }

    /// Empty for a file that is absent, ignored or outside the project.
    fn read(&self, name: &str) -> String {
        let repo = self.project.repo();
        let source = self.project.loader.source(&repo.absolute(name));
        source
            .filter(|it| it.path.starts_with(repo.root()) && !repo.keeps_private(&it.path))
            .filter(|it| it.name == name)
            .map_or_else(String::new, |source| plain_text(&source))
    }

    pub fn findings_not_in(&self, other: &Self) -> Vec<&Finding> {
        let since = Since { base: &other.project, now: &self.project };
        since.new_findings(&other.report.findings, &self.report.findings)
    }
}

fn plain_text(source: &Source) -> String {
    source.doc.text().trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// A warning is one point.
pub const ERROR_POINTS: usize = 3;
/// Each grade, with the most points that earn it.
pub const GRADES: [(char, usize); 4] = [('A', 0), ('B', 2), ('C', 5), ('D', 11)];
pub const WORST_GRADE: char = 'F';

pub fn points(report: &Report) -> usize {
    ERROR_POINTS * report.count(Severity::Error) + report.count(Severity::Warning)
}

pub fn grade(report: &Report) -> char {
    let points = points(report);
    GRADES.iter().find(|(_, most)| points <= *most).map_or(WORST_GRADE, |(letter, _)| *letter)
}
