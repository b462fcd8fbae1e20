//! The instructions at two revisions, compared.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};

use crate::checks::{self, Request, Subject};
use crate::finding::{Finding, Report, Severity};
use crate::project::Project;

/// One revision's instruction files and findings.
pub struct Revision {
    pub label: String,
    /// By name, with credentials masked and lines ending in LF.
    pub texts: HashMap<String, String>,
    pub report: Report,
}

pub struct Changed<'a> {
    pub file: &'a str,
    pub texts: [&'a str; 2],
    pub bytes: [usize; 2],
}

impl Revision {
    pub fn at(project: &Project, revision: &str) -> Result<Self> {
        let git = project.repo().git().context("diff needs git")?;
        let commit = git.resolve(revision)?;
        let date = git.date(commit).map(|date| format!(" ({date})")).unwrap_or_default();
        Ok(Self::of(&project.at(commit), format!("{:.7}{date}", commit.to_string())))
    }

    /// What git ignores is left out, since no commit has it.
    pub fn of(project: &Project, label: String) -> Self {
        let repo = project.repo();
        let subjects = Some(&[Subject::Claims, Subject::Text, Subject::Project][..]);
        let mut report = checks::run(project, &Request { subjects, ..Request::default() });
        report.findings.retain(|finding| !repo.keeps_private(&repo.located(&finding.file)));
        let shared = project
            .files()
            .iter()
            .map(|file| &file.source)
            .filter(|source| !repo.keeps_private(&source.path));
        let texts = shared.map(|source| {
            (
                source.name.clone(),
                source.doc.text().trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            )
        });
        Self { label, texts: texts.collect(), report }
    }

    pub fn changes_to<'a>(&'a self, later: &'a Self) -> Vec<Changed<'a>> {
        let names: BTreeSet<&String> = self.texts.keys().chain(later.texts.keys()).collect();
        let changed = names.into_iter().map(|file| {
            let texts = [self, later].map(|side| side.texts.get(file).map_or("", String::as_str));
            Changed { file, texts, bytes: texts.map(str::len) }
        });
        changed.filter(|changed| changed.texts[0] != changed.texts[1]).collect()
    }

    pub fn findings_not_in(&self, other: &Self) -> Vec<&Finding> {
        let mut is_new = other.report.newcomers();
        self.report.findings.iter().filter(|finding| is_new(finding)).collect()
    }
}

/// An error is three points and a warning one. No points is an A; up to 2, 5 and 11 are B, C and D.
pub fn grade(report: &Report) -> char {
    match 3 * report.count(Severity::Error) + report.count(Severity::Warning) {
        0 => 'A',
        1..=2 => 'B',
        3..=5 => 'C',
        6..=11 => 'D',
        _ => 'F',
    }
}
