//! The commands that show the instructions: `context`, `diff` and `report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

use super::{CommandOutput, json, open, progress};
use crate::base::env::Env;
use crate::base::paths;
use crate::base::store::FileChange;
use crate::base::text::printable;
use crate::check::{self, Request};
use crate::compact::revision::{Comparison, Revision};
use crate::output::{context, html, revision};
use crate::project::agents::AGENTS;
use crate::project::launch_cost::LaunchCost;
use crate::project::{Visibility, Writer};
use crate::repo::Layout;

#[derive(clap::Args)]
pub struct ContextArgs {
    /// Also show what touching this file or directory adds
    path: Option<PathBuf>,

    /// Whose view to show [default: SKILL_CLIENT, else claude]
    #[arg(long, value_parser = PossibleValuesParser::new(AGENTS.iter().map(|agent| agent.id)))]
    agent: Option<String>,

    /// Print as JSON
    #[arg(long)]
    json: bool,
}

pub fn context(env: &Env, args: &ContextArgs) -> Result<CommandOutput> {
    let touched = args.path.as_ref().map(|path| env.locate(path));
    let mut env = env.clone();
    env.agent = args.agent.clone().or(env.agent);
    let launch_cost =
        progress::during("reading", || LaunchCost::of(&open(&env), touched.as_deref()));
    Ok(if args.json { json(&launch_cost)? } else { context::render(&launch_cost) }.into())
}

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The earlier revision
    #[arg(value_name = "REV")]
    old: String,

    /// The later one [default: the work tree]
    #[arg(value_name = "REV")]
    new: Option<String>,

    /// Print the counts, moves, grades and findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn diff(env: &Env, args: &DiffArgs) -> Result<CommandOutput> {
    let project = open(env);
    let at = |name: &str| Revision::at(&project, name);
    let comparison = progress::during("comparing", || -> Result<_> {
        let old = at(&args.old)?;
        let new = match &args.new {
            Some(name) => at(name)?,
            None => Revision::of(open(env), "work tree".to_owned()),
        };
        Ok(Comparison::new(old, new))
    })?;
    let render = if args.json { revision::json } else { revision::text };
    Ok(render(&comparison).into())
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Where to write the page
    #[arg(long, short, value_name = "FILE", default_value = "evolve-md-report.html")]
    output: PathBuf,
}

pub fn report(env: &Env, args: &ReportArgs) -> Result<CommandOutput> {
    let (project, name) = (open(env), printable(&args.output.to_string_lossy()));
    let repo = project.repo();
    let named = paths::normalize(&repo.layout.start.join(&args.output));
    // For a path inside the project, use its writer, so that a symlink cannot lead the write out.
    let (path, layout) = if named.starts_with(repo.root()) {
        (named, repo.layout.clone())
    } else {
        let path = env.locate(&named);
        let dir = path.ancestors().skip(1).find(|dir| dir.is_dir()).unwrap_or(&path);
        let layout = Layout::find(env, dir);
        (path, layout)
    };
    let may_be_committed = repo.layout.git_dir.is_some()
        && path.starts_with(repo.root())
        && Visibility::of(repo, &path) != Visibility::Private;
    let page = progress::during("checking", || {
        let report = check::run(&project, &Request::default());
        html::instructions::render(&project, report, may_be_committed)
    });
    let writer = Writer::wait(env, &layout);
    let old = FileChange::open(&path)?;
    ensure!(
        old.text().is_empty() || old.text().starts_with(html::SIGNATURE),
        "{name} exists and is not a report; name another file with --output"
    );
    writer.apply(&old.to(page).into())?;
    Ok(format!("Wrote {name}.\n").into())
}
