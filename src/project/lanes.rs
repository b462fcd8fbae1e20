//! Lanes: checkouts that work beside others, and so spool their entries to a file of their own.

use std::path::PathBuf;
use std::rc::Rc;

use super::{Project, Source};
use crate::config::LaneSpool;
use crate::paths;

const SPOOL_DIR: &str = ".claude/evolving-claude-md/incoming";
const NAME_LIMIT: usize = 60;

impl Project {
    /// This checkout's spool, if it is a lane.
    pub fn lane_spool(&self) -> Option<PathBuf> {
        let (repo, mode) = (self.repo(), self.config().lane_spool);
        let is_worktree = repo.layout.is_linked_worktree();
        if mode == LaneSpool::Off || !is_worktree && mode != LaneSpool::Branch {
            return None;
        }
        let git = repo.git().ok();
        let name = match git.and_then(|git| Some((git, git.branch()?))) {
            Some((git, branch)) if is_worktree || branch != git.default_branch() => {
                spool_name(&branch, &git.branches())
            }
            None if is_worktree => format!("HEAD-{}", checksum(&repo.root().to_string_lossy())),
            _ => return None,
        };
        Some(repo.absolute(&paths::child(SPOOL_DIR, &format!("{name}.md"))))
    }

    /// The spools in this checkout, by name.
    pub fn spools(&self) -> Vec<Rc<Source>> {
        let names = self.repo().markdown_in(SPOOL_DIR);
        names.iter().filter_map(|name| self.loader.source(&self.repo().absolute(name))).collect()
    }
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

/// Each run of other characters becomes one hyphen.
fn slug(branch: &str) -> String {
    let is_kept = |c: &char| c.is_ascii_alphanumeric() || "._-".contains(*c);
    let chars: Vec<char> = branch.chars().collect();
    let runs = chars.chunk_by(|a, b| !is_kept(a) && !is_kept(b));
    runs.map(|run| if is_kept(&run[0]) { run[0] } else { '-' }).take(NAME_LIMIT).collect()
}

/// The usual name, with a checksum where two branches would share it.
fn spool_name(branch: &str, branches: &[String]) -> String {
    let name = slug(branch);
    let shares_it = |other: &String| other != branch && slug(other).eq_ignore_ascii_case(&name);
    let is_its_own = name == branch && !branch.contains(char::is_uppercase);
    if !branch.is_ascii()
        || branch.len() > NAME_LIMIT
        || !is_its_own && branches.iter().any(shares_it)
    {
        return format!("{}-{}", name.trim_matches('-'), checksum(branch))
            .trim_start_matches('-')
            .to_owned();
    }
    name
}
