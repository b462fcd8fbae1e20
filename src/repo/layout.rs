//! Finds the project from a directory inside it, without opening the repository.

use std::path::{Path, PathBuf};

use crate::base::env::{Env, PLUGIN, canonical};
use crate::base::store::{CONFIG_LIMIT, read_bounded};

#[derive(Clone, Debug, Hash)]
pub struct Layout {
    pub root: PathBuf,
    /// Where the session or command started.
    pub start: PathBuf,
    /// This work tree's own git directory.
    pub git_dir: Option<PathBuf>,
    /// The git directory that all work trees share.
    pub common_dir: Option<PathBuf>,
}

/// Outside git, the nearest directory with one of these is the project.
const PROJECT_MARKS: [&str; 5] = [
    "CLAUDE.md",
    "AGENTS.md",
    "CLAUDE.local.md",
    ".claude/CLAUDE.md",
    ".claude/evolving-claude-md",
];

impl Layout {
    pub fn find(env: &Env, start: &Path) -> Self {
        // Dotfiles kept in git do not make everything below the home directory one project.
        let candidates = || {
            start.ancestors().take_while(|dir| *dir == start || Some(*dir) != env.home.as_deref())
        };
        let in_git = candidates().find_map(|dir| Some((dir, git_dir(dir)?)));
        let marked =
            || candidates().find(|dir| PROJECT_MARKS.iter().any(|mark| dir.join(mark).exists()));
        let root = in_git.as_ref().map(|(dir, _)| *dir).or_else(marked).unwrap_or(start);
        let git_dir = in_git.map(|(_, git_dir)| git_dir);
        let common_dir = git_dir
            .as_ref()
            .map(|dir| pointer(dir, "commondir", "").unwrap_or_else(|| dir.clone()));
        Self { root: root.to_owned(), start: start.to_owned(), git_dir, common_dir }
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// The checkout that a linked worktree was made from.
    pub fn main_checkout(&self) -> Option<&Path> {
        let common = self.common_dir.as_ref().filter(|_| self.is_linked_worktree())?;
        common.parent().filter(|_| common.ends_with(".git"))
    }

    /// `<root>/.claude/evolving-claude-md`.
    pub fn state_dir(&self) -> PathBuf {
        self.root.join(".claude").join(PLUGIN)
    }

    /// The config files in force, weakest first.
    pub fn config_files(&self, env: &Env) -> Vec<PathBuf> {
        let in_dir = |dir: &Path| dir.join(".claude").join(PLUGIN).join("config.json");
        let own = in_dir(&self.root);
        // A config that git ignores is not checked out into a worktree.
        let inherited = self.main_checkout().filter(|_| !own.exists()).map(in_dir);
        let mut files: Vec<PathBuf> =
            env.user_dir().map(|dir| dir.join("config.json")).into_iter().collect();
        for file in inherited.into_iter().chain([own, in_dir(&self.start)]) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }
}

fn git_dir(dir: &Path) -> Option<PathBuf> {
    let dot_git = dir.join(".git");
    match dot_git.metadata().ok()?.is_dir() {
        true => dot_git.join("HEAD").exists().then_some(dot_git),
        false => pointer(dir, ".git", "gitdir:"),
    }
}

/// The directory that a one-line file of git's points to.
fn pointer(dir: &Path, file: &str, label: &str) -> Option<PathBuf> {
    let bytes = read_bounded(&dir.join(file), CONFIG_LIMIT).ok()?;
    canonical(&dir.join(String::from_utf8_lossy(&bytes).strip_prefix(label)?.trim())).ok()
}
