//! What one `check` step found, and what became of each claim.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use evolving_claude_md::base::finding::{Finding, Report};
use evolving_claude_md::check::{self, Checked, Options, Subject};
use evolving_claude_md::project::{AgentFile, wiring};
use evolving_claude_md::proof::{ClaimResult, Proof, Prover};

use crate::project::Project;

#[derive(Default)]
pub struct Flags {
    hints: bool,
    all: bool,
    only: Vec<String>,
    paths: Vec<PathBuf>,
}

impl Flags {
    pub fn parse(words: &[String]) -> Result<Self> {
        let (mut flags, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            match word.as_str() {
                "--hints" => flags.hints = true,
                "--all" => flags.all = true,
                "--only" => {
                    let check = words.next().and_then(|id| check::find(id));
                    flags.only.push(check.context("no such check")?.id.to_owned());
                }
                path => flags.paths.push(path.into()),
            }
        }
        Ok(flags)
    }
}

pub struct Outcome<'a> {
    pub project: &'a Project,
    /// With labels in place of commit ids.
    pub report: Report,
    /// The files whose claims are checked.
    pub files: Vec<AgentFile>,
    pub claims: Vec<ClaimResult>,
    flags: &'a Flags,
    case_file: &'a str,
}

impl<'a> Outcome<'a> {
    pub fn of(project: &'a Project, flags: &'a Flags, case_file: &'a str) -> Result<Self> {
        let Flags { hints, only, paths, .. } = flags;
        let options = Options { paths, only, hints: *hints, ..Options::default() };
        let Checked { project: checked, files, mut report, .. } =
            Checked::run(&project.env(), &options)?;
        if *hints {
            let plain = Checked::run(&project.env(), &Options { hints: false, ..options })?;
            let firm = Vec::from_iter(report.findings.iter().filter(|it| !it.is_hint).map(message));
            let plain = Vec::from_iter(plain.report.findings.iter().map(message));
            ensure!(firm == plain, "with hints: {firm:#?}\nwithout: {plain:#?}");
        }
        for finding in &mut report.findings {
            finding.message = project.with_labels(&finding.message);
            if let Some(commit) = finding.evidence.as_mut().and_then(|it| it.commit.as_mut()) {
                *commit = project.with_labels(commit);
            }
        }
        let files: Vec<AgentFile> = match files {
            Some(named) => named.into_iter().map(AgentFile::from).collect(),
            None => [checked.agent_files(), &wiring::files(&checked)].concat(),
        };
        let claims = Prover::new(checked.repo(), true).judge(&files, &|_, _| true);
        Ok(Self { project, report, files, claims, flags, case_file })
    }

    /// Whether the step fails if it does not expect this finding.
    pub fn counts(&self, finding: &Finding) -> bool {
        level(finding) == "error"
            || level(finding) == "warning"
            || self.flags.all
            || !self.flags.only.is_empty()
            || finding.check == self.case_file
            || check::find(&finding.check).is_some_and(|it| it.subject == Subject::Claims)
    }

    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.report.findings.iter().filter(|it| self.counts(it)).map(message)
    }

    /// Everything that the step saw, for a failure's message.
    pub fn dump(&self) -> String {
        let findings = self.report.findings.iter().map(|it| {
            let Finding { file, line, check, text, message, .. } = it;
            format!("  {} {check} {text:?} in {file} line {line}{}: {message}", level(it), edit(it))
        });
        let claims = self.claims.iter().map(|it| {
            let (claim, file) = (it.claim(), &it.file);
            format!(
                "  claim {:?} {} {} kind {} in {} line {}: {}",
                file.doc.slice(&claim.span),
                proof(it),
                claim.stance.name(),
                claim.kind.name(),
                file.name,
                file.doc.line_number(claim.span.start),
                reason(it),
            )
        });
        let skipped =
            self.report.skipped.iter().map(|it| format!("  skipped {}: {}", it.check, it.reason));
        Vec::from_iter(findings.chain(claims).chain(skipped)).join("\n")
    }
}

pub fn level(finding: &Finding) -> &'static str {
    if finding.is_hint { "hint" } else { finding.severity.name() }
}

fn message(finding: &Finding) -> String {
    let Finding { file, line, column, check, message, .. } = finding;
    format!("{file}:{line}:{column}: {}[{check}]: {message}{}", level(finding), edit(finding))
}

fn edit(finding: &Finding) -> String {
    match (&finding.fix, &finding.suggestion) {
        (Some(fix), _) => format!(" [fix {:?}]", fix.replacement),
        (None, Some(suggestion)) => format!(" [suggests {:?}]", suggestion.replacement),
        (None, None) => String::new(),
    }
}

pub fn proof(result: &ClaimResult) -> &'static str {
    match result.proof {
        Proof::Holds => "holds",
        Proof::Unknown(_) => "unknown",
        Proof::WentStale(_) => "went-stale",
        Proof::NeverHeld(_) => "never-held",
    }
}

pub fn reason(result: &ClaimResult) -> String {
    match &result.proof {
        Proof::Unknown(why) => why.to_string(),
        _ => result.decision.reason.to_owned(),
    }
}
