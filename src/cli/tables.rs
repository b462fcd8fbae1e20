//! `evolve-md tables`.

use std::path::PathBuf;

use anyhow::Result;

use super::{CommandOutput, dropped, open};
use crate::base::env::Env;
use crate::base::text::{count, printable};
use crate::output::diff;
use crate::tables::files::{self, Regeneration};

#[derive(clap::Args)]
pub struct TablesArgs {
    /// The file to fill [default: the project's files that have markers, else your own CLAUDE.md]
    file: Option<PathBuf>,

    /// Change nothing; print what is out of date, and exit with status 1 if anything is
    #[arg(long)]
    check: bool,

    /// Add the tables that the file lacks and that would have rows, and say what they cost
    #[arg(long)]
    init: bool,
}

pub fn run(env: &Env, args: &TablesArgs) -> Result<CommandOutput> {
    let here = open(env);
    let mut outcome = CommandOutput::default();
    let targets = files::targets(&here, args.file.as_deref(), args.init)?;
    // A table that one of several files lacks may be in another.
    let adds_markers = args.init && targets.len() == 1;
    for path in targets {
        let regenerate = if args.check { Regeneration::plan } else { Regeneration::apply };
        let planned = regenerate(&here, &path, adds_markers)?;
        let name = printable(&here.repo().display(&path));
        let cost = planned
            .added_tokens
            .map(|tokens| format!("about {} each time {name} loads", count(tokens, "token")));
        if !planned.has_tables {
            outcome.stdout +=
                &format!("There are no skills or MCP servers to list, so {name} gets no table.\n");
        } else if planned.changes.is_empty() {
            outcome.stdout += &format!("The tables in {name} are up to date.\n");
        } else if args.check {
            outcome.stdout += &diff::render(planned.project.repo(), &planned.changes);
            outcome.stderr += &match cost {
                Some(cost) => format!("The new tables would cost {cost}.\n"),
                None => format!(
                    "The tables in {name} are out of date; `evolve-md tables` regenerates them.\n"
                ),
            };
            outcome.status = 1;
        } else {
            outcome.stdout += &format!("Regenerated the tables in {name}.\n");
            outcome.stdout.extend(cost.map(|cost| format!("The new tables will cost {cost}.\n")));
            outcome.stdout += &dropped("They no longer have", &planned.changes.dropped_lines());
        }
    }
    Ok(outcome)
}
