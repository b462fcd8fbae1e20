//! A run of the checks on what a command names: a project, or some of its files.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use crate::checks::{self, Request};
use crate::env::Env;
use crate::finding::Report;
use crate::project::{Project, Source};
use crate::repo::Layout;

pub struct Options<'a> {
    /// One directory, or Markdown files. None at all is the current directory.
    pub paths: &'a [PathBuf],
    pub hints: bool,
    /// A revision whose findings are left out.
    pub since: Option<&'a str>,
}

impl Options<'_> {
    /// The directory from which the project is found.
    pub fn start(&self, env: &Env) -> PathBuf {
        let here = env.locate(&env.cwd);
        let Some(first) = self.paths.first().map(|path| env.locate(path)) else { return here };
        if self.paths.len() == 1 && first.is_dir() {
            first
        } else if first.starts_with(Layout::find(env, &here).root) {
            here
        } else {
            first.parent().unwrap_or(&first).to_owned()
        }
    }
}

pub struct Checked {
    pub project: Project,
    /// The files that were named, if any were.
    pub files: Option<Vec<Rc<Source>>>,
    pub report: Report,
}

impl Checked {
    pub fn run(env: &Env, options: &Options) -> Result<Self> {
        let project = Project::open(env, &options.start(env));
        let paths: Vec<PathBuf> = options.paths.iter().map(|path| env.locate(path)).collect();
        let files = match paths.as_slice() {
            [] => None,
            [dir] if dir.is_dir() => None,
            _ => Some(named_files(&project, &paths)?),
        };
        let base = match options.since {
            Some(revision) => {
                let git = project.repo().git().context("--since needs git")?;
                Some(project.at(git.fork_point(git.resolve(revision)?)))
            }
            None => None,
        };
        let request = Request {
            files: files.clone(),
            hints: options.hints,
            base: base.as_ref(),
            ..Request::default()
        };
        let report = checks::run(&project, &request);
        Ok(Self { project, files, report })
    }

    pub fn file_count(&self) -> usize {
        self.files.as_ref().map_or_else(|| self.project.files().len(), Vec::len)
    }
}

fn named_files(project: &Project, paths: &[PathBuf]) -> Result<Vec<Rc<Source>>> {
    let mut files: Vec<Rc<Source>> = Vec::new();
    for path in paths {
        let shown = project.repo().display(path);
        ensure!(!path.is_dir(), "{shown} is a directory; name one directory, or only files");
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
