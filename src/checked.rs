//! A run of the checks on what a command names: a project, or some of its files.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use crate::checks::{self, Request};
use crate::env::Env;
use crate::finding::Report;
use crate::project::{Project, Source};

pub struct Options<'a> {
    /// One directory, or Markdown files. None at all is the current directory.
    pub paths: &'a [PathBuf],
    pub hints: bool,
    /// A revision whose findings are left out.
    pub since: Option<&'a str>,
}

pub struct Checked {
    pub project: Project,
    /// The files that were named, if any were.
    pub files: Option<Vec<Rc<Source>>>,
    pub report: Report,
}

impl Checked {
    pub fn run(env: &Env, options: &Options) -> Result<Self> {
        let open_here = || Project::open(env, &env.locate(&env.cwd));
        let paths: Vec<PathBuf> = options.paths.iter().map(|path| env.locate(path)).collect();
        let (project, files) = match paths.as_slice() {
            [] => (open_here(), None),
            [dir] if dir.is_dir() => (Project::open(env, dir), None),
            [first, ..] => {
                let here = open_here();
                let is_here = first.starts_with(here.repo().root());
                let project = if is_here {
                    here
                } else {
                    Project::open(env, first.parent().unwrap_or(first))
                };
                let files = named_files(&project, &paths)?;
                (project, Some(files))
            }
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
