//! The files that wire hooks, servers and permissions into a project and the plugins that it ships.

use std::collections::BTreeSet;

use super::{AgentFile, Project, Source};
use crate::base::paths;
use crate::markdown::claims::{ClaimKind, Need};
use crate::project::agents::claude;
use crate::project::agents::claude::wiring_file::{PLUGIN_FILES, PLUGIN_MANIFEST, PROJECT_FILES};

/// The JSON files. Frontmatter is among the agent files.
pub fn files(project: &Project) -> Vec<AgentFile> {
    let repo = project.repo();
    let start = repo.relative(&repo.layout.start).unwrap_or_default();
    let mut names = BTreeSet::new();
    for dir in project.agent_dirs().bases.iter().chain([&start]) {
        names.extend(PROJECT_FILES.iter().map(|name| paths::child(dir, name)));
    }
    for (path, _) in project.candidate_paths() {
        if paths::ends_with(path, PLUGIN_MANIFEST) {
            let plugin = paths::parent(paths::parent(path));
            names.extend(PLUGIN_FILES.iter().map(|name| paths::child(plugin, name)));
            let manifest = project.loader.source(&repo.absolute(path));
            names.extend(manifest.iter().flat_map(|manifest| declared_files(manifest)));
        }
    }
    let is_for_others = project.agent().id != claude::AGENT.id;
    let mut found = Vec::new();
    for name in names.iter().filter(|name| name.ends_with(".json") && !project.excludes(name)) {
        // Skip a symlinked file, since its paths are relative to somewhere else.
        if let Some(source) = project.loader.source(&repo.absolute(name))
            && source.name == *name
        {
            found.push(AgentFile { is_for_others, ..source.into() });
        }
    }
    found
}

fn declared_files(manifest: &Source) -> impl Iterator<Item = String> {
    manifest.claims().iter().filter_map(|claim| match &claim.kind {
        ClaimKind::Wiring(wiring) if wiring.need == Need::File => Some(wiring.path.clone()),
        _ => None,
    })
}

/// Whether the client reads one of these files as a plugin's.
pub fn is_a_plugins(project: &Project, source: &Source) -> bool {
    source.wiring().is_some_and(|file| {
        !file.is_a_projects()
            && project.repo().tree().has(&paths::child(file.home, PLUGIN_MANIFEST))
    })
}
