//! Lanes: checkouts that work beside others, and so spool their entries to a file of their own.

use std::path::PathBuf;
use std::rc::Rc;

use super::{Project, Source, Visibility};
use crate::base::config::LaneSpool;
use crate::base::paths;
use crate::base::store::CONFIG_LIMIT;
use crate::repo::Git;

pub(super) const SPOOL_DIR: &str = ".claude/evolving-claude-md/incoming";
const NAME_LIMIT: usize = 60;

impl Project {
    pub fn is_lane(&self) -> bool {
        self.lane_name().is_some()
    }

    /// This checkout's spool, if it is a lane and a merge can carry its entries to the log.
    pub fn lane_spool(&self) -> Option<PathBuf> {
        let repo = self.repo();
        let spool = repo.absolute(&paths::child(SPOOL_DIR, &format!("{}.md", self.lane_name()?)));
        // An ignored spool would be deleted with its worktree, and a tracked one would publish a
        // private log.
        let is_carried = Visibility::of(repo, &spool) == Visibility::Shared
            && !self.log_file().is_some_and(|log| repo.keeps_private(&log.path));
        is_carried.then_some(spool)
    }

    fn lane_name(&self) -> Option<String> {
        let (repo, mode) = (self.repo(), self.config().lane_spool);
        let is_worktree = repo.layout.is_linked_worktree();
        if mode == LaneSpool::Off || !is_worktree && mode != LaneSpool::Branch {
            return None;
        }
        let git = repo.git().ok();
        match git.and_then(|git| Some((git, git.branch()?))) {
            Some((git, branch)) if self.is_default_branch(git, &branch) => None,
            Some((git, branch)) => Some(spool_name(&branch, &git.branches())),
            None if is_worktree => {
                Some(format!("HEAD-{}", checksum(&repo.root().to_string_lossy())))
            }
            None => None,
        }
    }

    /// Whether the branch that is checked out here is the one that lanes merge into.
    fn is_default_branch(&self, git: &Git, branch: &str) -> bool {
        let repo = self.repo();
        if !repo.layout.is_linked_worktree() {
            return branch == git.default_branch();
        }
        // A bare repository names its default in its own HEAD.
        let common = repo.layout.common_dir.as_ref();
        let head = common.and_then(|dir| repo.disk.read(&dir.join("HEAD"), CONFIG_LIMIT).ok());
        if head.unwrap_or_default().trim_ascii() == format!("ref: refs/heads/{branch}").as_bytes() {
            return true;
        }
        // With nothing to go by, `default_branch` answers with whatever is checked out.
        let is_known =
            ["main", "master"].contains(&branch) || git.resolve("refs/remotes/origin/HEAD").is_ok();
        is_known && branch == git.default_branch()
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
