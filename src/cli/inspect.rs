//! The commands that show the instructions: `context`, `diff` and `report`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Outcome, json, open, progress};
use crate::checks::{self, Request};
use crate::env::Env;
use crate::project::cost::Costs;
use crate::report::{context, html, revision};
use crate::revision::Revision;
use crate::store::{Change, write_atomic};
use crate::text::printable;

#[derive(clap::Args)]
pub struct ContextArgs {
    /// Also show what touching this file or directory adds
    path: Option<PathBuf>,

    /// Print as JSON
    #[arg(long)]
    json: bool,
}

pub fn context(env: &Env, args: &ContextArgs) -> Result<Outcome> {
    let touched = args.path.as_ref().map(|path| env.locate(path));
    let costs = progress::during("reading", || Costs::of(&open(env), touched.as_deref()));
    Ok(if args.json { json(&costs)? } else { context::render(&costs) }.into())
}

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The earlier revision
    #[arg(value_name = "REV")]
    old: String,

    /// The later one [default: the work tree]
    #[arg(value_name = "REV")]
    new: Option<String>,

    /// Print the counts, grades and findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn diff(env: &Env, args: &DiffArgs) -> Result<Outcome> {
    let project = open(env);
    let at = |name: &str| Revision::at(&project, name);
    let (old, new) = progress::during("comparing", || -> Result<_> {
        let old = at(&args.old)?;
        let new = match &args.new {
            Some(name) => at(name)?,
            None => Revision::of(&project, "work tree".to_owned()),
        };
        Ok((old, new))
    })?;
    let render = if args.json { revision::json } else { revision::text };
    Ok(render(&old, &new).into())
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Where to write the page
    #[arg(long, short, value_name = "FILE", default_value = "evolve-md-report.html")]
    output: PathBuf,
}

pub fn report(env: &Env, args: &ReportArgs) -> Result<Outcome> {
    let (project, path) = (open(env), env.cwd.join(&args.output));
    let (old, name) = (Change::open(&path)?, printable(&args.output.to_string_lossy()));
    ensure!(
        old.text().is_empty() || old.text().starts_with(html::SIGNATURE),
        "{name} exists and is not a report; name another file with --output"
    );
    let page = progress::during("checking", || {
        html::instructions::render(&project, &checks::run(&project, &Request::default()))
    });
    write_atomic(&path, page.as_bytes(), false).with_context(|| format!("cannot write {name}"))?;
    Ok(format!("Wrote {name}.\n").into())
}
