//! `graph.json`, in version 3 of skill-atlas's format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use super::collection::Member;
use super::curated::UNCATEGORIZED;
use super::findings::{self, Listing};
use super::graph::{Edge, Graph, Node};
use super::{Atlas, Tier, catalog, legacy};
use crate::base::text::ascii_json;

pub const GENERATED_AT: &str = "generated_at";

/// Sorted keys, two spaces, ASCII and a final newline, as skill-atlas writes every file.
pub fn text(mut value: Value) -> String {
    value.sort_all_objects();
    ascii_json(&format!("{value:#}\n"))
}

pub fn graph(atlas: &Atlas, graph: &Graph) -> Value {
    let repo = &atlas.repo;
    let unregistered = graph.unregistered.iter().map(|skill| {
        let plugin = skill.plugin.as_ref().map(|plugin| &plugin.name);
        json!({"name": skill.name, "path": shown(&skill.path), "plugin": plugin, "scope": skill.scope})
    });
    let roots = [repo.env.config_dir.clone(), Some(repo.layout.start.join(".claude"))];
    let mut nodes: Vec<Value> = graph.nodes.iter().map(|each| node(atlas, graph, each)).collect();
    nodes.sort_by(|a, b| a["id"].as_str().cmp(&b["id"].as_str()));
    // Readers of version 3 take every node for a skill or a file, so subagents have lists of their own.
    let (subagents, nodes): (Vec<_>, Vec<_>) =
        nodes.into_iter().partition(|node| node["type"] == "subagent");
    let (subagent_edges, edges): (Vec<_>, Vec<_>) =
        graph.edges.iter().partition(|edge| graph.touches_subagent(edge));
    let mut value = json!({
        "version": 3,
        GENERATED_AT: repo.env.now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "view": "local",
        "scope": shown(&repo.layout.start),
        "project": atlas.project_name(),
        "roots": Vec::from_iter(roots.iter().flatten().map(|root| shown(&root.join("skills")))),
        "source_fingerprint": fingerprint(atlas),
        "taxonomy": atlas.categories.taxonomy,
        "stats": stats(atlas, graph, &edges),
    });
    value["nodes"] = nodes.into();
    value["edges"] = edges.iter().map(|each| edge(graph, each)).collect();
    value["subagents"] = subagents.into();
    value["subagent_edges"] = subagent_edges.iter().map(|each| edge(graph, each)).collect();
    value["unregistered_index"] = unregistered.collect();
    value
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}

fn fingerprint(atlas: &Atlas) -> String {
    let line = |path: &Path| match fs::metadata(path) {
        Ok(found) if found.is_dir() => None,
        Ok(found) => {
            let modified = found.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            Some(format!("{}|{}|{}", path.display(), modified.as_nanos(), found.len()))
        }
        Err(_) => Some(format!("{}|missing", path.display())),
    };
    let lines: Vec<String> =
        atlas.repo.disk.witnessed_paths().iter().filter_map(|path| line(path)).collect();
    legacy::hash(&lines.join("\n"))
}

fn node(atlas: &Atlas, graph: &Graph, node: &Node) -> Value {
    let mut value = match node {
        Node::Member(member) if member.is_subagent => subagent(member),
        Node::Member(member) => skill(atlas, member),
        Node::File { path, bytes } => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let mut file = json!({"type": "file", "name": name, "path": shown(path), "exists": bytes.is_some()});
            bytes.iter().for_each(|&bytes| file["bytes"] = bytes.into());
            file
        }
        Node::Lost { token, unregistered } => {
            let found = unregistered.map(|at| &graph.unregistered[at]);
            json!({
                "type": "skill",
                "name": token,
                "path": found.map(|skill| shown(&skill.path)),
                "scope": found.map(|skill| skill.scope),
                "plugin": found.and_then(|skill| Some(&skill.plugin.as_ref()?.name)),
                "registered": false,
                "enabled": false,
                "dangling": true,
            })
        }
    };
    value["id"] = node.id().into();
    value
}

fn skill(atlas: &Atlas, member: &Member) -> Value {
    let (plugin, tier) = (member.plugin(), atlas.tier(member));
    let mut value = json!({
        "type": "skill",
        "name": member.name,
        "description": member.description,
        "path": member.path().map(shown),
        "scope": member.scope,
        "plugin": plugin.map(|plugin| &plugin.name),
        "marketplace": plugin.and_then(|plugin| plugin.marketplace.as_ref()),
        "version": plugin.and_then(|plugin| plugin.version.as_ref()),
        "registered": true,
        "enabled": tier == Tier::Enabled,
        "searchable": tier == Tier::Searchable,
        "standing": member.standing,
        "categories": atlas.labels(member),
        "category_stale": atlas.is_stale(member),
    });
    if let Some(plugin) = plugin {
        value["plugin_key"] = plugin.key().into();
        value["install_records"] = plugin.install_records.into();
    }
    if member.id != member.invocation() {
        value["duplicate"] = true.into();
    }
    value
}

fn subagent(member: &Member) -> Value {
    json!({
        "type": "subagent",
        "name": member.name,
        "description": member.description,
        "path": member.path().map(shown),
        "scope": member.scope,
        "plugin": member.plugin().map(|plugin| &plugin.name),
        "enabled": member.standing.is_listed(),
        "standing": member.standing,
    })
}

fn edge(graph: &Graph, edge: &Edge) -> Value {
    let mut value = match edge.fault {
        fault if graph.is_reference(edge) => {
            json!({"kind": "references", "broken": fault.is_some()})
        }
        Some(reason) => json!({"kind": "dangling", "reason": reason}),
        None => json!({"kind": "mentions"}),
    };
    value["source"] = graph.nodes[edge.source].id().into();
    value["target"] = graph.nodes[edge.target].id().into();
    value["line"] = edge.line.into();
    if let Some(message) = &edge.message {
        value["message"] = message.as_str().into();
    }
    value
}

/// `edges` are those that touch no subagent.
fn stats(atlas: &Atlas, graph: &Graph, edges: &[&Edge]) -> Value {
    let members = atlas.members();
    let among =
        |holds: &dyn Fn(&Member) -> bool| members.iter().filter(|member| holds(member)).count();
    let faults = || edges.iter().filter(|edge| edge.fault.is_some());
    let broken = faults().filter(|edge| graph.is_reference(edge)).count();
    let orphans: Vec<&str> = graph.orphans().iter().map(|member| member.id.as_str()).collect();
    let mut shards: BTreeMap<&str, usize> =
        catalog::shards(atlas).iter().map(|shard| (shard.name, shard.members.len())).collect();
    let uncategorized = shards.remove(UNCATEGORIZED);
    let twins =
        findings::near_duplicates(atlas).into_iter().map(|(a, b)| [&members[a].id, &members[b].id]);
    json!({
        "skills": members.len(),
        "enabled": among(&|member| atlas.tier(member) == Tier::Enabled),
        "searchable": catalog::dormant(atlas),
        "unregistered": graph.unregistered.len(),
        "files": graph.nodes.iter().filter(|node| matches!(node, Node::File { .. })).count(),
        "edges": edges.len(),
        "broken_refs": broken,
        "dangling": faults().count() - broken,
        "subagents": atlas.collection.subagents.len(),
        "defects": graph.faults().count(),
        "orphans": orphans.len(),
        "orphan_ids": orphans,
        "duplicate_names": findings::duplicate_names(atlas),
        "uncategorized": among(&|member| atlas.labels(member).is_empty()),
        "stale_categories": among(&|member| atlas.is_stale(member)),
        "orphan_assignments": atlas.orphan_assignments(),
        "catalog": {"dormant": catalog::dormant(atlas), "categories": shards, "uncategorized": uncategorized},
        "near_duplicates": Vec::from_iter(twins),
        "listing": Listing::of(atlas),
    })
}
