//! `evolve-md review`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Outcome, progress};
use crate::checked::{self, Options};
use crate::env::Env;
use crate::project::{Project, Reading, Writer};
use crate::repo::Layout;
use crate::report::review as render;
use crate::review::queue::Queue;
use crate::review::{EVIDENCE_DIR, intake, since};
use crate::store::parse_json;
use crate::text::{count, printable};

#[derive(clap::Args)]
pub struct Args {
    /// One Markdown file [default: the instruction files]
    file: Option<PathBuf>,
    /// List only the statements that the changes since this revision may have made false
    #[arg(long, value_name = "REV", conflicts_with = "prune")]
    since: Option<String>,
    /// Print every statement that waits, as JSON
    #[arg(long, group = "mode")]
    json: bool,
    /// Read verdicts as JSON from standard input, check their evidence, and store them
    #[arg(long, group = "mode")]
    record: bool,
    /// Delete the verdicts whose statements are gone, or that newer ones replace
    #[arg(long, group = "mode", conflicts_with = "file")]
    prune: bool,
}

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let paths = Vec::from_iter(args.file.iter().map(|file| env.locate(file)));
    let start = Options { paths: &paths, ..Options::default() }.start(env);
    if args.record || args.prune {
        let input = args.record.then(read_verdicts).transpose()?;
        let writer = Writer::wait(env, &Layout::find(env, &start));
        let project = writer.project();
        let Some(input) = input else {
            let removed = intake::prune(&writer, &project)?;
            let names: String = removed.iter().map(|name| printable(name) + "\n").collect();
            return Ok(format!("{names}Removed {}.\n", count(removed.len(), "verdict")).into());
        };
        let files = [project.readings(), &named(&project, &paths)?].concat();
        return Ok(receipt(intake::record(&writer, &project, &files, &input)?));
    }
    let project = Project::open(env, &start);
    let files = match args.file {
        Some(_) => named(&project, &paths)?,
        None => project.files().iter().map(|file| file.source.clone().into()).collect(),
    };
    let base = args.since.as_ref().map(|it| project.repo().base_for(it)).transpose()?;
    let queue = progress::during("reading", || match base {
        Some(base) => since::queue(&project, &files, base),
        None => Queue::ranked(&project, &files),
    });
    if base.is_some() && !args.json && queue.waiting.is_empty() && queue.problems.is_empty() {
        return Ok("Nothing to review: the changes touch no open statement.\n".to_owned().into());
    }
    let render = if args.json { render::json } else { render::batch };
    Ok(render(project.repo(), &queue).into())
}

fn named(project: &Project, paths: &[PathBuf]) -> Result<Vec<Reading>> {
    Ok(checked::named_files(project, paths)?.into_iter().map(Reading::from).collect())
}

fn read_verdicts() -> Result<intake::Submission> {
    parse_json(&super::read_input()?)
        .context(r#"the input has to be {"verdicts": [{"id", "verdict", "reason", "evidence"}]}"#)
}

fn receipt(result: Result<intake::Receipt, Vec<String>>) -> Outcome {
    match result {
        Ok(receipt) => {
            let sharing = if receipt.is_private {
                "Git ignores that directory, so they serve only you, in this checkout."
            } else {
                "Git will share them once they are committed."
            };
            format!("Recorded {} in {EVIDENCE_DIR}. {sharing}\n", count(receipt.stored, "verdict"))
                .into()
        }
        Err(faults) => {
            let lines: String =
                faults.iter().map(|fault| format!("rejected {}\n", printable(fault))).collect();
            Outcome { stderr: lines, status: 3, ..Outcome::default() }
        }
    }
}
