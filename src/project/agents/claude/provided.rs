//! Looks up a name among the user's own skills, commands, subagents and MCP servers.

use super::settings::ClientSettings;
use super::{mcp, skills};
use crate::repo::Repo;

/// Whether the user has one of this name. Also true if the user's setup cannot be read.
pub fn by_user(repo: &Repo, name: &str) -> bool {
    let Some(config) = &repo.env.config_dir else { return false };
    let (Ok((skills, plugins)), Ok(servers)) =
        (skills::of_user(repo, &ClientSettings::read(repo)), mcp::of_user(repo))
    else {
        return true;
    };
    let mut dirs = [config].into_iter().chain(plugins.iter().map(|plugin| &plugin.dir));
    let of_plugins = plugins.iter().flat_map(|plugin| mcp::of_plugin(repo, plugin)).flatten();
    let has_name = |other: &str| other.rsplit(':').next() == Some(name);
    skills.iter().any(|skill| has_name(&skill.name))
        || servers.into_iter().chain(of_plugins).any(|server| has_name(&server.name))
        || dirs.any(|dir| repo.kind(&dir.join(format!("agents/{name}.md"))).is_some())
}
