//! `evolve-md check`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::{Outcome, dropped, progress};
use crate::checked::{Checked, Options};
use crate::checks::CHECKS;
use crate::env::Env;
use crate::explanation::Explanation;
use crate::finding::Severity;
use crate::fix::{self, Fixes};
use crate::report::{ci, diff, explanation, json, terminal};
use crate::store::Changes;
use crate::text::{count, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A directory whose files to check, or Markdown files [default: the whole project]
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

    /// Also say how many statements are proved, confirmed by a review, and unreviewed
    #[arg(long)]
    coverage: bool,
    /// Report only what the changes since this revision broke or added
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Apply the safe fixes, then report what is left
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

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let options = Options { paths: &args.paths, hints: args.hints, since: args.since.as_deref() };
    let (checked, fixes) = progress::during("checking", || {
        if args.fix && !args.diff {
            fix::apply(env, &options)
        } else {
            Ok((Checked::run(env, &options)?, Fixes::default()))
        }
    })?;
    let mut stderr = String::new();
    for (name, lines) in &fixes.written {
        stderr += &format!("Fixed {}.\n{}", printable(name), dropped("It had", lines));
    }
    for (name, error) in &fixes.refused {
        stderr += &printable(&format!("error: cannot fix {name}: {error:#}"));
        stderr += "\n";
    }
    let Checked { project, report, .. } = &checked;
    let coverage = args.coverage.then(|| checked.coverage());
    let stdout = match args.format {
        _ if args.diff => {
            let steps = fix::plan(project, &report.findings)?;
            let changes = Changes(steps.into_iter().flat_map(|step| step.0).collect());
            stderr += &format!("{} would change.\n", count(changes.0.len(), "file"));
            diff::render(project.repo(), &changes)
        }
        Format::Text => {
            let known = coverage.map(|known| crate::report::review::coverage(&known) + ".\n");
            terminal::render(report, checked.file_count()) + &known.unwrap_or_default()
        }
        Format::Json => json::check(report, coverage.as_ref()),
        Format::Sarif => ci::sarif(report),
        Format::Github => ci::github(report),
    };
    let fails = report.findings.iter().any(|finding| args.fail_on.covers(finding.severity));
    // The process is about to end, and freeing a large history takes a tenth of the run.
    std::mem::forget(checked);
    let status = if fixes.refused.is_empty() { u8::from(fails) } else { 2 };
    Ok(Outcome { stdout, stderr, status })
}

pub fn list() -> Outcome {
    let rows = CHECKS
        .iter()
        .map(|check| format!("{:<17} {:<8} {}\n", check.id, check.severity.name(), check.about));
    rows.collect::<String>().into()
}

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// A line of a Markdown file, such as CLAUDE.md:12
    #[arg(value_name = "FILE:LINE")]
    place: String,
}

pub fn explain(env: &Env, args: &ExplainArgs) -> Result<Outcome> {
    let (file, line) = file_and_line(&args.place).with_context(|| {
        format!("{} names no line; write it like CLAUDE.md:12", printable(&args.place))
    })?;
    let explained = progress::during("checking", || Explanation::of(env, file.as_ref(), line))?;
    Ok(explanation::render(&explained).into())
}

/// A column after the line, as findings print it, is allowed.
fn file_and_line(place: &str) -> Option<(&str, usize)> {
    let split = |text| {
        let (rest, number) = str::rsplit_once(text, ':')?;
        Some((rest, number.parse().ok()?))
    };
    let last = split(place)?;
    Some(split(last.0).unwrap_or(last))
}
