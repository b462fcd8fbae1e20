//! `evolve-md check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::{Outcome, progress};
use crate::checks::{self, CHECKS, Request};
use crate::client::Project;
use crate::env::Env;
use crate::finding::Severity;
use crate::report::{self, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A directory of the project [default: the current one]
    #[arg(value_name = "DIR")]
    dir: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Exit with status 1 on a finding of this severity or worse
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = FailOn::Error)]
    fail_on: FailOn,

    /// Also show what is suspicious but unproved
    #[arg(long)]
    hints: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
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
    let dir = env.locate(&args.dir.clone().unwrap_or_default());
    ensure!(dir.is_dir(), "{} is not a directory", dir.display());
    let project = Project::open(env, &dir);
    let request = Request { hints: args.hints, ..Request::default() };
    let report = progress::during("checking", || checks::run(&project, &request));
    let output = match args.format {
        Format::Text => terminal::render(&report, project.files().len()),
        Format::Json => report::json(&report),
    };
    Ok(Outcome::from(output)
        .failing_if(report.findings.iter().any(|finding| args.fail_on.covers(finding.severity))))
}

pub fn list() -> Outcome {
    let rows = CHECKS
        .iter()
        .map(|check| format!("{:<17} {:<8} {}\n", check.id, check.severity.name(), check.about));
    rows.collect::<String>().into()
}
