//! Which files hold tables, and the changes that bring them up to date.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Modules, blocks, scaffold, updates};
use crate::base::env::Env;
use crate::base::paths;
use crate::base::store::{Changes, Disk};
use crate::markdown::Document;
use crate::markdown::markers::Unbalanced;
use crate::project::cost::Weight;
use crate::project::{OpenFile, Project, Writer};
use crate::repo::{Layout, Repo};

/// One file's tables, regenerated in memory.
pub struct Regeneration {
    /// The project that the file is in.
    pub project: Project,
    pub changes: Changes,
    /// Whether the file has any table afterwards.
    pub has_tables: bool,
    /// How much more the file costs afterwards, if it gains a table.
    pub added_tokens: Option<usize>,
}

impl Regeneration {
    pub fn plan(here: &Project, path: &Path, adds_markers: bool) -> Result<Self> {
        let project = Project::on(Repo::open(here.env(), layout_of(here, path), Disk::default()));
        regenerate(project, &real(here, path), adds_markers)
    }

    /// Plans under the lock, and writes.
    pub fn apply(here: &Project, path: &Path, adds_markers: bool) -> Result<Self> {
        let env = here.env();
        let is_users = [user_file(env), env.config_dir.as_ref().map(|dir| dir.join("CLAUDE.md"))]
            .contains(&Some(path.to_owned()));
        // Use this project's writer for a path inside it, so that a symlink cannot lead the write out.
        let writer = if path.starts_with(here.repo().root()) && !is_users {
            Writer::wait(env, &here.repo().layout)
        } else {
            Writer::wait(env, &layout_of(here, path))
        };
        let planned = Self::plan(here, path, adds_markers)?;
        writer.apply(&planned.changes)?;
        Ok(planned)
    }
}

/// The user's own instruction file.
fn user_file(env: &Env) -> Option<PathBuf> {
    Some(env.installer.claude_dir.as_ref().or(env.config_dir.as_ref())?.join("CLAUDE.md"))
}

fn real(here: &Project, path: &Path) -> PathBuf {
    here.repo().real_path(path).unwrap_or_else(|| here.env().locate(path))
}

/// The layout of the project that holds the file, after following symlinks.
fn layout_of(here: &Project, path: &Path) -> Layout {
    let real = real(here, path);
    if real.starts_with(here.repo().root()) {
        here.repo().layout.clone()
    } else {
        Layout::find(here.env(), real.parent().unwrap_or(&real))
    }
}

/// The file that was named, else the project's files that have markers, else the user's own.
pub fn targets(
    project: &Project,
    named: Option<&Path>,
    adds_markers: bool,
) -> Result<Vec<PathBuf>> {
    let env = project.env();
    if let Some(file) = named {
        return Ok(vec![paths::normalize(&env.cwd.join(file))]);
    }
    let own = user_file(env);
    if env.installer.claude_dir.is_some() {
        return Ok(own.into_iter().collect());
    }
    let has_markers = |doc: &Document| !blocks(doc).is_ok_and(|blocks| blocks.is_empty());
    let sources = project.files().iter().map(|file| &file.source);
    let marked: Vec<PathBuf> =
        sources.filter(|file| has_markers(&file.doc)).map(|file| file.path.clone()).collect();
    if !marked.is_empty() {
        return Ok(marked);
    }
    let is_marked =
        |path: &PathBuf| project.loader.source(path).is_some_and(|file| has_markers(&file.doc));
    let fallback = if adds_markers {
        project.main_file().map(|main| main.path.clone())
    } else {
        own.filter(is_marked)
    };
    Ok(vec![fallback.context(
        "no instruction file here has table markers; `evolve-md tables --init FILE` adds them",
    )?])
}

fn regenerate(project: Project, path: &Path, adds_markers: bool) -> Result<Regeneration> {
    let mut file = OpenFile::at(&project, path)?;
    ensure!(adds_markers || file.change.before.is_some(), "there is no file {}", file.name);
    let blocks_of = |file: &OpenFile| {
        blocks(&file.doc).map_err(|Unbalanced(line, reason)| {
            let line = file.doc.line_number(line.start);
            anyhow!("{}:{line}: {reason}; nothing was changed", file.name)
        })
    };
    let tokens = |file: &OpenFile| Weight::of(&file.doc.visible_text()).tokens;
    let (present, tokens_before) = (blocks_of(&file)?, tokens(&file));
    let modules = Modules::of(project.repo(), path)?;
    let new = if adds_markers { scaffold(&present, &modules) } else { String::new() };
    if !new.is_empty() {
        file = file.extended(&new);
    }
    let blocks = blocks_of(&file)?;
    let has_tables = !blocks.is_empty();
    ensure!(
        has_tables || adds_markers && new.is_empty(),
        "{} has no table markers outside code; `evolve-md tables --init` adds them",
        file.name
    );
    if has_tables {
        let updates = updates(&file.doc, &blocks, &modules);
        file = file.edited(updates.into_iter().map(|update| update.edit).collect());
    }
    let added_tokens = (!new.is_empty()).then(|| tokens(&file).saturating_sub(tokens_before));
    Ok(Regeneration { project, changes: file.change.into(), has_tables, added_tokens })
}
