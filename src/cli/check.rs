//! `evolve-md check`.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::{Outcome, progress};
use crate::checks::{self, CHECKS, Request};
use crate::env::Env;
use crate::finding::{Report, Severity};
use crate::fix;
use crate::project::{Project, Source};
use crate::report::{self, ci, diff, terminal};
use crate::text::{count, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A directory of the project [default: the current one], or Markdown files to check instead
    #[arg(value_name = "DIR | FILE")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Exit with status 1 on a finding of this severity or worse
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = FailOn::Error)]
    fail_on: FailOn,

    /// Also show what is suspicious but unproved
    #[arg(long)]
    hints: bool,

    /// Report only what the changes since this revision broke or added
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Apply the fixes that are certain, then report what is left
    #[arg(long)]
    fix: bool,

    /// Print what --fix would change, and change nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Advice,
    Never,
}

impl FailOn {
    fn covers(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity <= Severity::Error,
            Self::Warning => severity <= Severity::Warning,
            Self::Advice => true,
            Self::Never => false,
        }
    }
}

/// One fix can uncover another, as when a file that is renamed starts to load.
const FIX_ROUNDS: usize = 4;

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let mut checked = Checked::new(env, args)?;
    let mut stderr = String::new();
    for _ in (0..FIX_ROUNDS).filter(|_| args.fix && !args.diff) {
        let changes = fix::plan(&checked.project, &checked.report.findings)?;
        if changes.is_empty() {
            break;
        }
        let repo = checked.project.repo();
        changes.apply(repo.root())?;
        for change in changes.0.iter().filter(|change| change.after.is_some()) {
            stderr += &format!("Fixed {}.\n", printable(&repo.display(&change.path)));
        }
        checked = Checked::new(env, args)?;
    }
    let Checked { project, report, .. } = &checked;
    let stdout = match args.format {
        _ if args.diff => {
            let changes = fix::plan(project, &report.findings)?;
            stderr += &format!("{} would change.\n", count(changes.0.len(), "file"));
            diff::render(project.repo(), &changes)
        }
        Format::Text => terminal::render(
            report,
            checked.files.as_ref().map_or_else(|| project.files().len(), Vec::len),
        ),
        Format::Json => report::json(report),
        Format::Sarif => ci::sarif(report),
        Format::Github => ci::github(report),
    };
    let fails = report.findings.iter().any(|finding| args.fail_on.covers(finding.severity));
    // The process is about to end, and freeing a large history takes a tenth of the run.
    std::mem::forget(checked);
    Ok(Outcome { stdout, stderr, status: 0 }.failing_if(fails))
}

struct Checked {
    project: Project,
    /// The files that were named, if any were.
    files: Option<Vec<Rc<Source>>>,
    report: Report,
}

impl Checked {
    fn new(env: &Env, args: &Args) -> Result<Self> {
        let paths: Vec<PathBuf> = args.paths.iter().map(|path| env.locate(path)).collect();
        let (project, files) = match paths.as_slice() {
            [] => (super::open(env), None),
            [dir] if dir.is_dir() => (Project::open(env, dir), None),
            [first, ..] => {
                let here = super::open(env);
                let is_here = first.starts_with(here.repo().root());
                let project = if is_here {
                    here
                } else {
                    Project::open(env, first.parent().unwrap_or(first))
                };
                let files = named_files(&project, &paths)?;
                (project, Some(files))
            }
        };
        let base = match &args.since {
            Some(revision) => {
                let git = project.repo().git().context("--since needs git")?;
                Some(project.at(git.fork_point(git.resolve(revision)?)))
            }
            None => None,
        };
        let request = Request {
            files: files.clone(),
            hints: args.hints,
            base: base.as_ref(),
            subjects: None,
        };
        let report = progress::during("checking", || checks::run(&project, &request));
        Ok(Self { project, files, report })
    }
}

fn named_files(project: &Project, paths: &[PathBuf]) -> Result<Vec<Rc<Source>>> {
    let mut files: Vec<Rc<Source>> = Vec::new();
    for path in paths {
        let shown = project.repo().display(path);
        ensure!(!path.is_dir(), "{shown} is a directory; name one directory, or only files");
        ensure!(
            path.starts_with(project.repo().root()),
            "{shown} is in another project; check it separately"
        );
        let Some(file) = project.loader.source(path) else {
            let cause = project.loader.unreadable().pop().map(|(_, _, error)| error.to_string());
            bail!(
                "cannot read {shown}: {}",
                cause.as_deref().unwrap_or("there is no such file or directory")
            );
        };
        ensure!(file.is_markdown(), "{shown} is not a Markdown file");
        if files.iter().all(|other| other.path != file.path) {
            files.push(file);
        }
    }
    Ok(files)
}

pub fn list() -> Outcome {
    let rows = CHECKS
        .iter()
        .map(|check| format!("{:<17} {:<8} {}\n", check.id, check.severity.name(), check.about));
    rows.collect::<String>().into()
}
