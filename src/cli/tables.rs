//! `evolve-md tables`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Outcome, open_for_writing};
use crate::decisions::Book;
use crate::document::Document;
use crate::document::markers::Unbalanced;
use crate::env::Env;
use crate::paths;
use crate::project::Project;
use crate::report::diff;
use crate::store::Changes;
use crate::tables::{self, Modules};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// The file to fill [default: the project's files that have markers, else your own CLAUDE.md]
    file: Option<PathBuf>,

    /// Change nothing; print what is out of date, and exit with status 1 if anything is
    #[arg(long)]
    check: bool,

    /// Add the markers to a file that has none
    #[arg(long, conflicts_with = "check")]
    init: bool,
}

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let (here, _lock) = open_for_writing(env);
    let mut outcome = Outcome::default();
    for path in targets(&here, args)? {
        let real = here.repo().real_path(&path).unwrap_or_else(|| env.locate(&path));
        let elsewhere = (!real.starts_with(here.repo().root()))
            .then(|| Project::open(env, real.parent().unwrap_or(&real)));
        let project = elsewhere.as_ref().unwrap_or(&here);
        let (changes, name) =
            (plan(project, &real, args.init)?, printable(&here.repo().display(&path)));
        if changes.is_empty() {
            outcome.stdout += &format!("The tables in {name} are up to date.\n");
        } else if args.check {
            outcome.stdout += &diff::render(project.repo(), &changes);
            outcome.stderr += &format!(
                "The tables in {name} are out of date; `evolve-md tables` regenerates them.\n"
            );
            outcome.status = 1;
        } else {
            // A link in the project must not turn a write to it into one elsewhere.
            let is_users =
                [tables::user_file(env), env.config_dir.as_ref().map(|dir| dir.join("CLAUDE.md"))]
                    .contains(&Some(path.clone()));
            let is_in_project = path.starts_with(here.repo().root()) && !is_users;
            changes.apply(if is_in_project { &here } else { project }.repo().root())?;
            outcome.stdout += &format!("Regenerated the tables in {name}.\n");
        }
    }
    Ok(outcome)
}

fn targets(project: &Project, args: &Args) -> Result<Vec<PathBuf>> {
    let env = project.env();
    if let Some(file) = &args.file {
        return Ok(vec![paths::normalize(&env.cwd.join(file))]);
    }
    let own = tables::user_file(env);
    if env.installer.claude_dir.is_some() {
        return Ok(own.into_iter().collect());
    }
    let has_markers = |doc: &Document| !tables::blocks(doc).is_ok_and(|blocks| blocks.is_empty());
    let marked: Vec<PathBuf> = project
        .files()
        .iter()
        .filter(|file| has_markers(&file.source.doc))
        .map(|file| file.source.path.clone())
        .collect();
    if !marked.is_empty() {
        return Ok(marked);
    }
    let is_marked =
        |path: &PathBuf| project.loader.source(path).is_some_and(|file| has_markers(&file.doc));
    let fallback = if args.init {
        project.main_file().map(|main| main.path.clone())
    } else {
        own.filter(is_marked)
    };
    Ok(vec![fallback.context(
        "no instruction file here has table markers; `evolve-md tables --init FILE` adds them",
    )?])
}

fn plan(project: &Project, path: &Path, adds_markers: bool) -> Result<Changes> {
    let mut book = Book::at(project, path)?;
    ensure!(adds_markers || book.change.before.is_some(), "there is no file {}", book.name);
    let blocks_of = |book: &Book| {
        tables::blocks(&book.doc).map_err(|Unbalanced(line, reason)| {
            anyhow!(
                "{}:{}: {reason}; nothing was changed",
                book.name,
                book.doc.line_number(line.start)
            )
        })
    };
    if adds_markers && blocks_of(&book)?.is_empty() {
        book = book.extended(&tables::scaffold());
    }
    let blocks = blocks_of(&book)?;
    ensure!(
        !blocks.is_empty(),
        "{} has no table markers outside code; `evolve-md tables --init` adds them",
        book.name
    );
    let updates = tables::updates(&book.doc, &blocks, &Modules::of(project.repo(), path)?);
    Ok(Changes::from_iter([book
        .edited(updates.into_iter().map(|update| update.edit).collect())
        .change]))
}
