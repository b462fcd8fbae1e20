//! `evolve-md atlas`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;

use super::{CommandOutput, json, read_input};
use crate::atlas::Atlas;
use crate::atlas::collection::skill_files;
use crate::atlas::config::{Category, Violations};
use crate::atlas::edit::{self, EditResult};
use crate::atlas::files::AtlasDir;
use crate::atlas::graph::Graph;
use crate::base::env::Env;
use crate::base::store::{PAYLOAD_LIMIT, read_bounded};
use crate::base::text::{printable, printable_lines};
use crate::output::{self, html};
use crate::project::Writer;
use crate::repo::Layout;

const REJECTED: u8 = 3;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 fine, 1 something dangles, 2 could not run, 3 a change was rejected."
)]
pub struct AtlasArgs {
    #[command(subcommand)]
    command: AtlasCommand,

    /// The project's directory [default: the current one]
    #[arg(long, global = true, value_name = "DIR")]
    cwd: Option<PathBuf>,
}

#[derive(Subcommand)]
enum AtlasCommand {
    /// Map the skills and subagents, report what dangles, and write the graph and the catalog
    Build(BuildArgs),
    /// Print the skills that best fit a task
    Search {
        #[arg(required = true)]
        task: Vec<String>,
    },
    /// Write the map as an HTML page
    Render,
    /// Print the categories, and the skills that need one, as JSON
    Status {
        /// List every skill
        #[arg(long)]
        full: bool,
    },
    /// Approve the taxonomy, once; reads {"taxonomy": […], "assignments": {…}} from standard input
    Bootstrap,
    /// Categorize skills; reads {"assignments": {"ID": ["CATEGORY"]}} from standard input
    Assign,
    /// Keep the categories of skills whose descriptions have changed
    Confirm {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Extend the taxonomy
    AddCategory { name: String, description: String },
    /// Replace the categories with another project's categories.json
    Import { path: PathBuf },
    /// Show or choose the disabled plugins whose skills a search may return
    Config(ConfigArgs),
}

#[derive(clap::Args)]
struct BuildArgs {
    /// Write nothing
    #[arg(long)]
    check: bool,

    /// Print only the defects
    #[arg(long)]
    quiet: bool,

    /// Also count every SKILL.md in Claude Code's directory, registered or not
    #[arg(long)]
    naive_count: bool,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("action").args(["show", "list", "add_searchable", "remove_searchable"])))]
struct ConfigArgs {
    /// Print the searchable plugins as JSON [default]
    #[arg(long)]
    show: bool,

    /// Print every installed plugin with its tier as JSON
    #[arg(long)]
    list: bool,

    /// Let a search return this plugin's skills while it is disabled
    #[arg(long, value_name = "PLUGIN")]
    add_searchable: Option<String>,

    /// Add it even if it is not installed
    #[arg(long, requires = "add_searchable")]
    force: bool,

    /// Stop returning this plugin's skills while it is disabled
    #[arg(long, value_name = "PLUGIN")]
    remove_searchable: Option<String>,
}

pub fn run(env: &Env, args: AtlasArgs) -> Result<CommandOutput> {
    let start = env.locate(&env.cwd.join(args.cwd.unwrap_or_default()));
    ensure!(start.is_dir(), "there is no directory {}", start.display());
    let layout = &Layout::find(env, &start);
    match args.command {
        AtlasCommand::Build(args) => build(env, layout, &args),
        AtlasCommand::Search { task } => {
            Ok(output::atlas::matches(&Atlas::read(env, layout)?, &task.join(" ")).into())
        }
        AtlasCommand::Render => render(env, layout),
        AtlasCommand::Status { full } => {
            let (_, atlas) = open(env, layout)?;
            Ok(json(&output::atlas::status(&atlas, full))?.into())
        }
        AtlasCommand::Bootstrap => {
            let input = payload()?;
            categorize(env, layout, |atlas| edit::bootstrap(atlas, &input))
        }
        AtlasCommand::Assign => {
            let input = payload()?;
            categorize(env, layout, |atlas| edit::assign(atlas, &input))
        }
        AtlasCommand::Confirm { ids } => {
            categorize(env, layout, |atlas| edit::confirm(atlas, &ids))
        }
        AtlasCommand::AddCategory { name, description } => {
            let category = Category { name, description };
            categorize(env, layout, |atlas| edit::add_category(atlas, category))
        }
        AtlasCommand::Import { path } => import(env, layout, &env.cwd.join(path)),
        AtlasCommand::Config(args) => configure(env, layout, &args),
    }
}

fn payload() -> Result<Vec<u8>> {
    ensure!(!std::io::stdin().is_terminal(), "give the JSON on standard input");
    read_input()
}

/// Takes the write lock, and then reads the atlas.
fn open(env: &Env, layout: &Layout) -> Result<(AtlasDir, Atlas)> {
    Ok((AtlasDir::open(Writer::wait(env, layout))?, Atlas::read(env, layout)?))
}

fn build(env: &Env, layout: &Layout, args: &BuildArgs) -> Result<CommandOutput> {
    let folder = (!args.check).then(|| AtlasDir::create(Writer::wait(env, layout))).transpose()?;
    let atlas = Atlas::read(env, layout)?;
    let graph = Graph::of(&atlas);
    let client_dir = atlas.repo.env.config_dir.as_ref().filter(|_| args.naive_count);
    let on_disk = client_dir.map(|dir| skill_files(&atlas.repo, dir, usize::MAX).len());
    if let Some(folder) = folder {
        folder.publish(&atlas, &graph, on_disk)?;
    }
    let mut text = output::atlas::defects(&atlas, &graph);
    if !args.quiet {
        text += &output::atlas::advice(&atlas);
        text += &printable_lines(&output::atlas::summary(&atlas, &graph));
        text += &printable_lines(&output::atlas::listing(&atlas));
        text.extend(on_disk.map(|files| format!("SKILL.md files on disk: {files}.\n")));
    }
    Ok(CommandOutput::from(text).failing_if(graph.broken_edges().next().is_some()))
}

fn render(env: &Env, layout: &Layout) -> Result<CommandOutput> {
    let (folder, atlas) = open(env, layout)?;
    let graph = Graph::of(&atlas);
    folder.publish(&atlas, &graph, None)?;
    let path = folder.save_page(&html::atlas::render(&atlas, &graph))?;
    Ok(format!("Wrote {}.\n", printable(&path.display().to_string())).into())
}

fn categorize(
    env: &Env,
    layout: &Layout,
    change: impl FnOnce(&mut Atlas) -> EditResult,
) -> Result<CommandOutput> {
    let (folder, mut atlas) = open(env, layout)?;
    finish(change(&mut atlas), &folder, &atlas, AtlasDir::save_categories)
}

fn import(env: &Env, layout: &Layout, path: &Path) -> Result<CommandOutput> {
    let bytes = read_bounded(path, PAYLOAD_LIMIT)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let folder = AtlasDir::open(Writer::wait(env, layout))?;
    let mut atlas = Atlas::uncategorized(env, layout)?;
    let mut result = edit::import(&mut atlas, &bytes);
    if let Ok(summary) = &mut result
        && let Some(backup) = folder.back_up_categories()?
    {
        summary.message += &format!(" The former categories are in {backup}.");
    }
    finish(result, &folder, &atlas, AtlasDir::save_categories)
}

fn configure(env: &Env, layout: &Layout, args: &ConfigArgs) -> Result<CommandOutput> {
    let (folder, mut atlas) = open(env, layout)?;
    let result = match (&args.add_searchable, &args.remove_searchable) {
        (Some(name), _) => edit::opt_in(&mut atlas, name, args.force),
        (_, Some(name)) => edit::opt_out(&mut atlas, name),
        _ if args.list => return Ok(json(&output::atlas::plugins(&atlas))?.into()),
        _ => return Ok(json(&atlas.opt_ins)?.into()),
    };
    finish(result, &folder, &atlas, AtlasDir::save_opt_ins)
}

/// Reports a rejected edit, or saves an accepted one and rewrites the graph and the catalog.
fn finish(
    result: EditResult,
    folder: &AtlasDir,
    atlas: &Atlas,
    save: fn(&AtlasDir, &Atlas) -> Result<()>,
) -> Result<CommandOutput> {
    let lines = |prefix: &str, lines: &[String]| {
        lines.iter().map(|line| format!("{prefix}{}\n", printable(line))).collect()
    };
    match result {
        Ok(summary) => {
            save(folder, atlas)?;
            folder.publish(atlas, &Graph::of(atlas), None)?;
            let stderr = lines("warning: ", &summary.warnings);
            Ok(CommandOutput { stdout: summary.message + "\n", stderr, status: 0 })
        }
        Err(Violations(errors)) => Ok(CommandOutput {
            stderr: lines("", &errors),
            status: REJECTED,
            ..CommandOutput::default()
        }),
    }
}
