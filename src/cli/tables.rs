//! `evolve-md tables`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Outcome, open_for_writing};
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
    let (here, _lock) = open_for_writing(env);
    let mut outcome = Outcome::default();
    for path in files::targets(&here, args.file.as_deref(), args.init)? {
        let planned = Regeneration::plan(&here, &path, args.init)?;
        let name = printable(&here.repo().display(&path));
        if planned.changes.is_empty() {
            outcome.stdout += &format!("The tables in {name} are up to date.\n");
        } else if args.check {
            let project = planned.elsewhere.as_ref().unwrap_or(&here);
            outcome.stdout += &diff::render(project.repo(), &planned.changes);
            outcome.stderr += &format!(
                "The tables in {name} are out of date; `evolve-md tables` regenerates them.\n"
            );
            outcome.status = 1;
        } else {
            planned.apply()?;
            outcome.stdout += &format!("Regenerated the tables in {name}.\n");
        }
    }
    Ok(outcome)
}
