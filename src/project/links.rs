//! The symbolic links that stand where an agent looks for instructions or extensions.

use super::agents::claude::skills::SKILL_FILE;
use super::agents::{self, AGENTS, PEERS};
use super::{Project, is_instruction_name};
use crate::base::paths;
use crate::base::store::Kind;

const FOLDERS: [&str; 4] = ["skills", "commands", "agents", "rules"];

/// From the root, in order.
pub fn find(project: &Project) -> Vec<String> {
    let mut links = Vec::new();
    for (path, _) in project.candidate_paths().filter(|(_, kind)| *kind == Kind::Link) {
        let is_a_peers = PEERS.iter().any(|peer| peer.reads(path));
        if is_instruction_name(path) || agents::is_config_dir(paths::name(path)) || is_a_peers {
            links.push(path.clone());
        }
    }
    // Read from the disk rather than the tree, since git often ignores these directories.
    let dirs = project.agent_dirs();
    let own = AGENTS
        .iter()
        .flat_map(|agent| dirs.bases.iter().map(|base| paths::child(base, agent.extensions_dir)));
    for root in own.chain(dirs.plugins.iter().cloned()) {
        collect(project, &root, "", &mut links);
    }
    links.retain(|link| !project.excludes(link));
    links.sort_unstable();
    links.dedup();
    links
}

/// `dir` is from `root`, which is an agent's directory or a plugin's.
fn collect(project: &Project, root: &str, dir: &str, links: &mut Vec<String>) {
    let repo = project.repo();
    for (name, kind) in repo.list(&repo.absolute(root).join(dir)) {
        let path = paths::child(dir, &name);
        let is_read = match path.split('/').collect::<Vec<_>>()[..] {
            [folder] => FOLDERS.contains(&folder),
            ["skills", _] => true,
            ["skills", _, file] => file == SKILL_FILE,
            _ => matches!(paths::extension(&name), "md" | ""),
        };
        if is_read && kind == Kind::Link {
            links.push(paths::child(root, &path));
        } else if is_read && kind == Kind::Dir {
            collect(project, root, &path, links);
        }
    }
}
