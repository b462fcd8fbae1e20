//! The files that wire hooks, servers and permissions into a project and the plugins that it ships.

use std::collections::BTreeSet;

use super::{AgentFile, Project};
use crate::base::paths;
use crate::project::agents::claude;
use crate::project::agents::claude::wiring::{
    PLUGIN_FILES, PLUGIN_MANIFEST, PROJECT_FILES, format_of,
};

/// Settings in other directories are left out: most are samples, to be copied somewhere else.
pub fn files(project: &Project) -> Vec<AgentFile> {
    let repo = project.repo();
    let start = repo.relative(&repo.layout.start).unwrap_or_default();
    let mut names = BTreeSet::new();
    for dir in ["", &start] {
        names.extend(PROJECT_FILES.iter().map(|name| paths::child(dir, name)));
    }
    for (path, _) in project.candidate_paths() {
        if paths::ends_with(path, PLUGIN_MANIFEST) {
            let plugin = paths::parent(paths::parent(path));
            names.extend(PLUGIN_FILES.iter().map(|name| paths::child(plugin, name)));
        }
    }
    let is_for_others = project.agent().id != claude::AGENT.id;
    let mut found = Vec::new();
    for name in names.iter().filter(|name| !project.excludes(name)) {
        // Skip a symlinked file, since its paths are relative to somewhere else.
        if let Some(source) = project.loader.source(&repo.absolute(name))
            && source.name == *name
        {
            found.push(AgentFile { is_for_others, ..source.into() });
        }
    }
    found
}

/// Whether the client reads one of these files as a plugin's.
pub fn is_a_plugins(project: &Project, name: &str) -> bool {
    format_of(name).is_some_and(|(format, home)| {
        format != claude::wiring::WiringFormat::Settings
            && project.repo().tree().has(&paths::child(home, PLUGIN_MANIFEST))
    })
}
