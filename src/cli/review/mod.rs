//! `evolve-md review`.

mod ask;
mod correct;
mod record;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::{CommandOutput, progress, read_input};
use crate::base::env::Env;
use crate::base::paths;
use crate::base::store::decode;
use crate::check::{self, Options};
use crate::project::{AgentFile, Project, Writer};
use crate::repo::Layout;
use crate::review::answer::Answer;
use crate::review::queue::Queue;

#[derive(clap::Args)]
pub struct Args {
    /// Markdown files [default: the instruction files; for a brief, those that load at launch]
    files: Vec<PathBuf>,
    /// Take every instruction file, skill, command and subagent
    #[arg(long, conflicts_with_all = ["files", "prune"])]
    all: bool,
    /// Take only the statements that the changes since this revision may have made false
    #[arg(long, value_name = "REV", conflicts_with_all = ["prune", "diff", "apply"])]
    since: Option<String>,
    /// Print the statements that wait, as JSON
    #[arg(long, group = "mode")]
    json: bool,
    /// Print a brief for any agent; nothing, if no statement waits
    #[arg(long, group = "mode")]
    prompt: bool,
    /// Read an answer from standard input, check its evidence, and store it
    #[arg(long, group = "mode")]
    record: bool,
    /// Store nothing, and print the answer's corrections
    #[arg(long, requires = "record")]
    dry_run: bool,
    /// Print the corrections as a patch, and exit 1 if there are any
    #[arg(long, group = "mode")]
    diff: bool,
    /// How --diff and --dry-run print
    #[arg(long, default_value = "patch")]
    format: correct::CorrectionFormat,
    /// Make the corrections
    #[arg(long, group = "mode")]
    apply: bool,
    /// Fold the verdicts into one file, without those that are replaced or whose statements are gone
    #[arg(long, group = "mode", conflicts_with = "files")]
    prune: bool,
    /// Prepare briefs for the plugin's subagent, and say how to start it
    #[arg(long, group = "mode")]
    delegate: bool,
    /// Record that subagent's answers, and print the corrections
    #[arg(long, group = "mode")]
    collect: bool,
}

pub fn run(env: &Env, args: &Args) -> Result<CommandOutput> {
    anyhow::ensure!(
        args.format == correct::CorrectionFormat::Patch || args.diff || args.dry_run,
        "--format goes with --diff or --dry-run"
    );
    let paths = Vec::from_iter(args.files.iter().map(|file| env.locate(file)));
    let start = Options { paths: &paths, ..Options::default() }.start(env);
    // Read before the lock is taken, since the agent at the other end of a pipe takes minutes.
    let answer = args.record.then(|| Answer::parse(&decode(&read_input()?))).transpose()?;
    let writes =
        args.record && !args.dry_run || args.apply || args.prune || args.delegate || args.collect;
    let writer = writes.then(|| Writer::wait(env, &Layout::find(env, &start)));
    let project = Project::open(env, &start);
    let named = check::named_files(&project, &paths)?.into_iter().map(AgentFile::from).collect();
    let scope = ReviewScope { project: &project, named, args };
    match (&writer, answer) {
        (Some(writer), Some(answer)) => record::store(writer, &scope, &[answer], &[]),
        (None, Some(answer)) => record::dry_run(&scope, answer),
        (Some(writer), None) if args.apply => correct::apply(writer, &scope),
        (Some(writer), None) if args.prune => record::prune(writer, &project),
        (Some(writer), None) if args.collect => record::collect(writer, &scope),
        (Some(writer), None) => ask::delegate(writer, &scope),
        (None, None) if args.diff => correct::diff(&scope),
        (None, None) if args.prompt => ask::prompt(&scope),
        (None, None) => ask::list(&scope),
    }
}

/// The files that a run is about.
struct ReviewScope<'a> {
    project: &'a Project,
    named: Vec<AgentFile>,
    args: &'a Args,
}

impl ReviewScope<'_> {
    fn queue(&self, files: &[AgentFile]) -> Result<Queue> {
        let repo = self.project.repo();
        let base = self.args.since.as_ref().map(|it| repo.base_for(it)).transpose()?;
        Ok(progress::during("reading", || match base {
            Some(base) => Queue::since(repo, files, base),
            None => Queue::of(repo, files),
        }))
    }

    /// The files whose statements are listed.
    fn listed(&self) -> Vec<AgentFile> {
        if !self.named.is_empty() {
            self.named.clone()
        } else if self.args.all {
            self.maintained()
        } else {
            self.project.instructions().to_vec()
        }
    }

    /// Everything that an agent is given and that is meant to be true, the instruction files first.
    fn maintained(&self) -> Vec<AgentFile> {
        let is_own =
            |it: &&AgentFile| !it.is_linked && it.source.owner_at(0).describes_the_project();
        self.project.agent_files().iter().filter(is_own).cloned().collect()
    }

    /// Every file that a verdict may be for. `more` are untrusted paths, relative to the root.
    fn with_any_verdict<'n>(&self, more: impl Iterator<Item = &'n String>) -> Vec<AgentFile> {
        let repo = self.project.repo();
        let names = more.filter_map(|name| paths::join("", name));
        let sources = names.filter_map(|name| self.project.loader.source(&repo.absolute(&name)));
        let more = sources.filter(|it| it.is_markdown() && it.path.starts_with(repo.root()));
        let mut files = [&self.named[..], self.project.agent_files()].concat();
        files.extend(more.map(AgentFile::from));
        let mut seen = HashSet::new();
        files.retain(|it| seen.insert(it.source.path.clone()));
        files
    }
}
