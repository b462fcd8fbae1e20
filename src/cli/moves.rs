//! The part of `compact` that moves sections to other files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{CommandOutput, progress};
use crate::base::env::Env;
use crate::base::store::{PAYLOAD_LIMIT, decode, read_bounded};
use crate::compact::compaction::Compaction;
use crate::compact::moves::contents::Contents;
use crate::compact::moves::launch::LaunchSize;
use crate::compact::moves::{Move, MovePlan, planner, rewrite, script};
use crate::output::moves::MovePreview;
use crate::output::outline;
use crate::project::{OpenFile, Project, Writer};

// The arguments of `compact` that apply both to a log and to moves.
#[derive(clap::Args)]
pub struct CommonArgs {
    /// An instruction file [default: the project's main one]
    pub file: Option<PathBuf>,
    /// Print the plan as JSON
    #[arg(long)]
    pub json: bool,
    /// Carry out the moves; without any, strike superseded entries and archive old struck ones
    #[arg(long)]
    pub apply: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Moving sections")]
pub struct MoveArgs {
    /// List the file's blocks by number, with what each holds, to write moves from
    #[arg(long, group = "moves", conflicts_with = "action")]
    outline: bool,
    /// Plan the safe moves that bring what loads at launch down to this size, such as 10KB
    #[arg(long, value_name = "SIZE", value_parser = size, group = "moves", conflicts_with_all = ["verify", "undo"])]
    budget: Option<usize>,
    /// Read moves, such as `12 40 -> docs/api.md : when to read it`, or a plan that --json printed; - is standard input
    #[arg(long, value_name = "FILE", group = "moves", conflicts_with_all = ["verify", "undo"])]
    plan: Option<PathBuf>,
    /// Move one section, given by its heading or that heading's line
    #[arg(long = "move", value_name = "HEADING", group = "moves", requires = "to", conflicts_with_all = ["verify", "undo"])]
    section: Option<String>,
    /// Where --move puts it: a rule, a SKILL.md, a directory's instruction file or a doc
    #[arg(long, value_name = "FILE", requires = "section")]
    to: Option<PathBuf>,
    /// A glob for that rule; may be repeated [default: what the section cites]
    #[arg(long, value_name = "GLOB", requires = "section")]
    paths: Vec<String>,
}

fn size(text: &str) -> Result<usize> {
    let text = text.to_ascii_lowercase();
    let number = text.trim_end_matches('b').trim_end_matches('i');
    let (number, unit) = number.strip_suffix('k').map_or((number, 1.0), |it| (it, 1024.0));
    let bytes =
        number.trim().parse::<f64>().ok().map(|number| number * unit).filter(|it| *it >= 1.0);
    Ok(bytes.context("give a size such as 10KB, or a number of bytes")? as usize)
}

impl MoveArgs {
    pub fn are_given(&self) -> bool {
        self.outline || self.budget.is_some() || self.plan.is_some() || self.section.is_some()
    }

    pub fn read_plan(&self, env: &Env) -> Result<Option<String>> {
        let Some(path) = &self.plan else { return Ok(None) };
        let bytes = if path == Path::new("-") {
            super::read_input()?
        } else {
            read_bounded(&env.locate(path), PAYLOAD_LIMIT)
                .with_context(|| format!("cannot read {}", path.display()))?
        };
        Ok(Some(decode(&bytes).trim_start_matches('\u{feff}').to_owned()))
    }
}

/// The file that was named, or else the project's main one.
pub fn open(env: &Env, project: &Project, named: Option<&PathBuf>) -> Result<OpenFile> {
    let repo = project.repo();
    let path = match named {
        Some(path) => repo
            .real_path(&env.locate(path))
            .with_context(|| format!("there is no file {}", path.display()))?,
        None => {
            let main = project.main_file();
            main.context("there is no instruction file here; `evolve-md init` adds one")?
                .path
                .clone()
        }
    };
    ensure!(repo.relative(&path).is_some(), "{} is outside this project", path.display());
    OpenFile::at(project, &path)
}

/// `script` is the text of `--plan`.
pub fn run(
    env: &Env,
    writer: &Writer,
    project: &Project,
    common: &CommonArgs,
    args: &MoveArgs,
    script: Option<String>,
) -> Result<CommandOutput> {
    let repo = project.repo();
    let json = script.as_ref().filter(|text| text.trim_start().starts_with('{'));
    let saved = json.map(|text| serde_json::from_str::<MovePlan>(text)).transpose();
    let saved = saved.context("that is not a plan of `compact --budget SIZE --json`")?;
    let named = saved.as_ref().map(|plan| repo.absolute(&plan.file));
    let file = open(env, project, common.file.as_ref().or(named.as_ref()))?;
    let (contents, before) = (Contents::of(project, &file)?, LaunchSize::of(project, &file));
    if args.outline {
        Compaction::resume(project, &file).save(project);
        return Ok(outline::render(project, &contents, &before).into());
    }
    let mut budget = None;
    let plan = match (saved, &script, &args.section, &args.to) {
        (Some(plan), ..) => plan,
        (_, Some(text), ..) => script::parse(project, &file, text)?,
        (_, _, Some(title), Some(to)) => {
            let to = repo.relative(&crate::base::paths::normalize(&env.locate(to)));
            let to = to.context("--to is outside this project")?;
            let to = Move { to, paths: args.paths.clone(), ..Move::default() };
            script::for_section(project, &file, &contents, title, to)?
        }
        _ => {
            // The setting is for one file, and --budget is for all that loads with it.
            let others = before.total() - before.own;
            let total =
                *budget.insert(args.budget.unwrap_or(project.config().file_budget() + others));
            progress::during("planning", || {
                planner::within(project, &file, &contents, total.saturating_sub(others))
            })?
        }
    };
    let changes = rewrite::changes(project, &file, &plan)?;
    if !common.apply {
        Compaction::resume(project, &file).save(project);
    }
    if common.json {
        return Ok((serde_json::to_string_pretty(&plan)? + "\n").into());
    }
    let after = LaunchSize::after(project, &file, &plan, &changes);
    let (contents, plan, changes) = (&contents, &plan, &changes);
    let preview = MovePreview { project, contents, plan, changes, before, after, budget };
    if common.apply {
        let mut out = preview.summary();
        if !changes.is_empty() {
            out += if Compaction::apply(writer, project, &file, changes)? {
                "`evolve-md compact --verify` accounts for every line, and `--undo` takes this back.\n"
            } else {
                "The starting state could not be saved, so --undo will not work.\n"
            };
        }
        return Ok(out.into());
    }
    let next = match writer.validate(changes) {
        _ if plan.moves.is_empty() => String::new(),
        Ok(()) if args.are_given() => "Nothing was changed; add --apply to do this.\n".to_owned(),
        Ok(()) => "Nothing was changed; add --budget SIZE --apply to move sections.\n".to_owned(),
        Err(error) => format!("--apply would be refused: {error:#}.\n"),
    };
    Ok((preview.details() + &next).into())
}
