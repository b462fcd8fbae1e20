//! `evolve-md tables`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Outcome, dropped, open};
use crate::env::Env;
use crate::report::diff;
use crate::tables::files::{self, Regeneration};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// The file to fill [default: the project's files that have markers, else your own CLAUDE.md]
    file: Option<PathBuf>,

    /// Change nothing; print what is out of date, and exit with status 1 if anything is
    #[arg(long)]
    check: bool,

    /// Add the markers to a file that has none
    #[arg(long, conflicts_with = "check")]
    init: bool,
}

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let here = open(env);
    let mut outcome = Outcome::default();
    for path in files::targets(&here, args.file.as_deref(), args.init)? {
        let regenerate = if args.check { Regeneration::plan } else { Regeneration::apply };
        let planned = regenerate(&here, &path, args.init)?;
        let name = printable(&here.repo().display(&path));
        if planned.changes.is_empty() {
            outcome.stdout += &format!("The tables in {name} are up to date.\n");
        } else if args.check {
            outcome.stdout += &diff::render(planned.project.repo(), &planned.changes);
            outcome.stderr += &format!(
                "The tables in {name} are out of date; `evolve-md tables` regenerates them.\n"
            );
            outcome.status = 1;
        } else {
            outcome.stdout += &format!("Regenerated the tables in {name}.\n");
            outcome.stdout += &dropped("They no longer have", &planned.changes.dropped_lines());
        }
    }
    Ok(outcome)
}
