//! `evolve-md atlas`.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;

use super::{Outcome, json};
use crate::atlas::Atlas;
use crate::atlas::collection::skill_files;
use crate::atlas::curate::{self, Done};
use crate::atlas::curated::{Category, Violations};
use crate::atlas::files::Folder;
use crate::atlas::findings::Listing;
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
pub struct Args {
    #[command(subcommand)]
    command: Command,

    /// The project's directory [default: the current one]
    #[arg(long, global = true, value_name = "DIR")]
    cwd: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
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

pub fn run(env: &Env, args: Args) -> Result<Outcome> {
    let start = env.locate(&env.cwd.join(args.cwd.unwrap_or_default()));
    ensure!(start.is_dir(), "there is no directory {}", start.display());
    let place = Place { env, layout: Layout::find(env, &start) };
    match args.command {
        Command::Build(args) => place.build(&args),
        Command::Search { task } => {
            Ok(output::atlas::matches(&place.read()?, &task.join(" ")).into())
        }
        Command::Render => place.render(),
        Command::Status { full } => {
            Ok(json(&output::atlas::status(&place.open()?.1, full))?.into())
        }
        Command::Bootstrap => {
            payload().and_then(|input| place.categorize(|atlas| curate::bootstrap(atlas, &input)))
        }
        Command::Assign => {
            payload().and_then(|input| place.categorize(|atlas| curate::assign(atlas, &input)))
        }
        Command::Confirm { ids } => place.categorize(|atlas| curate::confirm(atlas, &ids)),
        Command::AddCategory { name, description } => {
            place.categorize(|atlas| curate::add_category(atlas, Category { name, description }))
        }
        Command::Import { path } => place.import(env.cwd.join(path)),
        Command::Config(args) => place.config(&args),
    }
}

fn payload() -> Result<Vec<u8>> {
    ensure!(!std::io::stdin().is_terminal(), "give the JSON on standard input");
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(PAYLOAD_LIMIT)
        .read_to_end(&mut bytes)
        .context("cannot read standard input")?;
    Ok(bytes)
}

struct Place<'a> {
    env: &'a Env,
    layout: Layout,
}

impl Place<'_> {
    fn read(&self) -> Result<Atlas> {
        Atlas::read(self.env, &self.layout)
    }

    fn writer(&self) -> Writer {
        Writer::wait(self.env, &self.layout)
    }

    fn open(&self) -> Result<(Folder, Atlas)> {
        Ok((Folder::open(self.writer())?, self.read()?))
    }

    fn build(&self, args: &BuildArgs) -> Result<Outcome> {
        let folder = (!args.check).then(|| Folder::create(self.writer())).transpose()?;
        let atlas = self.read()?;
        let graph = Graph::of(&atlas);
        let client_dir = if args.naive_count { atlas.repo.env.config_dir.as_ref() } else { None };
        let on_disk = client_dir.map(|dir| skill_files(&atlas.repo, dir, usize::MAX).len());
        if let Some(folder) = folder {
            folder.publish(&atlas, &graph, on_disk.map(|files| ("skillmd_on_disk", files)))?;
        }
        let mut text = output::atlas::defects(&atlas, &graph);
        if !args.quiet {
            let mut lines = vec![
                output::atlas::summary(&atlas, &graph),
                output::atlas::listing(&Listing::of(&atlas)),
            ];
            lines.extend(on_disk.map(|files| format!("SKILL.md files on disk: {files}.")));
            text += &(output::atlas::advice(&atlas) + &printable_lines(&lines.join("\n")));
        }
        Ok(Outcome::from(text).failing_if(graph.faults().next().is_some()))
    }

    fn render(&self) -> Result<Outcome> {
        let (folder, atlas) = self.open()?;
        let graph = Graph::of(&atlas);
        folder.publish(&atlas, &graph, None)?;
        let path = folder.save_page(&html::atlas::render(&atlas, &graph))?;
        Ok(format!("Wrote {}.\n", printable(&path.display().to_string())).into())
    }

    fn categorize(
        &self,
        change: impl FnOnce(&mut Atlas) -> Result<Done, Violations>,
    ) -> Result<Outcome> {
        let (folder, mut atlas) = self.open()?;
        conclude(change(&mut atlas), &folder, &atlas, Folder::save_categories)
    }

    fn import(&self, path: PathBuf) -> Result<Outcome> {
        let bytes = read_bounded(&path, PAYLOAD_LIMIT)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let folder = Folder::open(self.writer())?;
        let mut atlas = Atlas::uncategorized(self.env, &self.layout)?;
        let mut result = curate::import(&mut atlas, &bytes);
        if let Ok(done) = &mut result {
            let copy = folder.back_up_categories()?;
            done.summary.extend(copy.map(|name| format!(" The former categories are in {name}.")));
        }
        conclude(result, &folder, &atlas, Folder::save_categories)
    }

    fn config(&self, args: &ConfigArgs) -> Result<Outcome> {
        let (folder, mut atlas) = self.open()?;
        let result = match (&args.add_searchable, &args.remove_searchable) {
            (Some(name), _) => curate::opt_in(&mut atlas, name, args.force),
            (_, Some(name)) => curate::opt_out(&mut atlas, name),
            _ if args.list => return Ok(json(&output::atlas::plugins(&atlas))?.into()),
            _ => return Ok(json(&atlas.opt_ins)?.into()),
        };
        conclude(result, &folder, &atlas, Folder::save_opt_ins)
    }
}

/// Stores an accepted change, and brings the graph and the catalog into line with it.
fn conclude(
    result: Result<Done, Violations>,
    folder: &Folder,
    atlas: &Atlas,
    save: fn(&Folder, &Atlas) -> Result<()>,
) -> Result<Outcome> {
    let lines = |lead: &str, lines: &[String]| {
        lines.iter().map(|line| format!("{lead}{}\n", printable(line))).collect()
    };
    let done = match result {
        Ok(done) => done,
        Err(Violations(faults)) => {
            return Ok(Outcome {
                stderr: lines("", &faults),
                status: REJECTED,
                ..Outcome::default()
            });
        }
    };
    save(folder, atlas)?;
    folder.publish(atlas, &Graph::of(atlas), None)?;
    Ok(Outcome {
        stdout: done.summary + "\n",
        stderr: lines("warning: ", &done.warnings),
        status: 0,
    })
}
