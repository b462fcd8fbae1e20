//! A run of the checks on what a command names: a project, or some of its files.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use crate::base::env::Env;
use crate::base::finding::Report;
use crate::base::paths;
use crate::base::store::{Dependencies, Disk, Kind};
use crate::check::{self, Request};
use crate::project::agents::is_config_dir;
use crate::project::{AgentFile, Project, Source};
use crate::repo::{CommitId, Layout, Repo};
use crate::review::queue::{Coverage, Queue};
use crate::review::{Ledger, since};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// One directory, or Markdown files. None at all is the current directory.
    pub paths: &'a [PathBuf],
    pub hints: bool,
    /// A revision whose findings are left out.
    pub since: Option<&'a str>,
    /// The ids of the only checks to run.
    pub only: &'a [String],
    /// The text of the first path, in place of what the disk has.
    pub unsaved: Option<&'a [u8]>,
    /// Record the files that the result depends on.
    pub tracks_dependencies: bool,
}

impl Options<'_> {
    /// The directory from which the project is found.
    pub fn start(&self, env: &Env) -> PathBuf {
        let here = env.locate(&env.cwd);
        let Some(first) = self.paths.first().map(|path| env.locate(path)) else { return here };
        if self.paths.len() == 1 && first.is_dir() {
            return first;
        }
        // The directory that the command runs in matters only within the file's own project.
        let own = Layout::find(env, first.parent().unwrap_or(&first));
        let root = Layout::find(env, &here).root;
        let is_here = own.root == root || own.git_dir.is_none() && first.starts_with(&root);
        if is_here { here } else { own.start }
    }
}

pub struct Checked {
    pub project: Project,
    /// The files that were named, if any were.
    pub files: Option<Vec<Rc<Source>>>,
    /// The directory that was named, from the root.
    within: String,
    /// The commit that it was compared with.
    since: Option<CommitId>,
    pub report: Report,
}

impl Checked {
    pub fn run(env: &Env, options: &Options) -> Result<Self> {
        let disk = if options.tracks_dependencies { Disk::tracked() } else { Disk::default() };
        let mut project =
            Project::on(Repo::open(env, Layout::find(env, &options.start(env)), disk));
        let paths: Vec<PathBuf> = options.paths.iter().map(|path| env.locate(path)).collect();
        if let (Some(path), Some(bytes)) = (paths.first(), options.unsaved) {
            ensure!(!path.is_dir(), "{} is a directory; name a file", path.display());
            project.set_unsaved(path, bytes.to_vec());
        }
        let mut within = String::new();
        let files = match paths.as_slice() {
            [] => None,
            [dir] if dir.is_dir() => {
                within = project.repo().relative(dir).unwrap_or_default();
                documents_in(&project, &within)
            }
            _ => Some(named_files(&project, &paths)?),
        };
        let since = options.since.map(|it| project.repo().base_for(it)).transpose()?.flatten();
        let base = since.map(|commit| project.at(commit));
        let request = Request {
            files: files.clone(),
            within: &within,
            hints: options.hints,
            only: options.only,
            base: base.as_ref(),
            ..Request::default()
        };
        let report = check::run(&project, &request);
        Ok(Self { project, files, within, since, report })
    }

    /// The files that the report depends on. These are more than the audit hook tracks, since a
    /// command must never print an outdated result.
    pub fn dependencies(&self) -> Option<Dependencies> {
        let repo = self.project.repo();
        // A name that is nowhere may be why a check was skipped.
        if !self.report.skipped.is_empty() {
            repo.depend_on_code();
        }
        let mut pending = vec![(repo.layout.state_dir(), Kind::Dir)];
        if let Some(common) = &repo.layout.common_dir {
            pending.extend(
                ["refs/heads", "refs/remotes/origin"].map(|refs| (common.join(refs), Kind::File)),
            );
        }
        while let Some((path, kind)) = pending.pop() {
            repo.disk.depend_on_since(&path, repo.env.began());
            if kind == Kind::Dir {
                let entries = repo.disk.list(&path).unwrap_or_default();
                pending.extend(entries.into_iter().map(|(name, kind)| (path.join(name), kind)));
            }
        }
        repo.disk.dependencies()
    }

    /// The instruction files, or the files that were named.
    fn reviewed_files(&self) -> Vec<AgentFile> {
        let all =
            || self.project.instructions().iter().map(|file| Rc::clone(&file.source)).collect();
        let files = self.files.clone().unwrap_or_else(all).into_iter();
        let inside = files.filter(|file| paths::below(&self.within, &file.name).is_some());
        inside.map(AgentFile::from).collect()
    }

    /// How much is known about the statements in the instruction files.
    pub fn coverage(&self) -> Coverage {
        Queue::of(self.project.repo(), &self.reviewed_files()).coverage
    }

    /// How many statements `review --since` would list.
    pub fn touched(&self) -> usize {
        let (repo, Some(base)) = (self.project.repo(), self.since) else { return 0 };
        let statements = Ledger::of(repo, &self.reviewed_files()).statements;
        since::commit(repo, &statements, base).causes.len()
    }

    pub fn file_count(&self) -> usize {
        match &self.files {
            Some(files) => files.len(),
            None => agent_files_in(&self.project, &self.within).count(),
        }
    }
}

fn agent_files_in<'a>(project: &'a Project, dir: &'a str) -> impl Iterator<Item = &'a AgentFile> {
    project.agent_files().iter().filter(move |it| paths::below(dir, &it.source.name).is_some())
}

/// The Markdown files in a directory that has no agent files.
fn documents_in(project: &Project, dir: &str) -> Option<Vec<Rc<Source>>> {
    let is_agents = paths::parents(&paths::child(dir, "")).any(|it| is_config_dir(paths::name(it)));
    if dir.is_empty()
        || is_agents
        || agent_files_in(project, dir).any(|agent_file| !agent_file.is_linked)
    {
        return None;
    }
    let repo = project.repo();
    let names =
        repo.tree().files_below(dir).filter(|it| paths::is_markdown(it) && !project.excludes(it));
    Some(names.filter_map(|name| project.loader.source(&repo.absolute(name))).collect())
}

pub fn named_files(project: &Project, paths: &[PathBuf]) -> Result<Vec<Rc<Source>>> {
    let mut files: Vec<Rc<Source>> = Vec::new();
    for path in paths {
        let shown = project.repo().display(path);
        ensure!(!path.is_dir(), "{shown} is a directory; name a file");
        ensure!(
            path.starts_with(project.repo().root()),
            "{shown} is in another project; check it separately"
        );
        let Some(file) = project.loader.source(path) else {
            let cause = project.loader.unreadable().pop().map(|(_, _, error)| error.to_string());
            bail!(
                "cannot read {shown}: {}",
                cause.as_deref().unwrap_or("there is no such file or directory")
            );
        };
        ensure!(file.is_markdown(), "{shown} is not a Markdown file");
        if files.iter().all(|other| other.path != file.path) {
            files.push(file);
        }
    }
    Ok(files)
}
