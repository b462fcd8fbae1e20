//! `graph.json`, in version 3 of skill-atlas's format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use super::collection::Member;
use super::config::UNCATEGORIZED;
use super::graph::{Edge, Graph, GraphNode};
use super::{Atlas, Tier, catalog, findings, legacy};
use crate::base::text::ascii_json;
use crate::project::agents::claude::listing::{BUDGET, BUILT_IN_COST, LARGE_BUDGET};

/// Sorted keys, two spaces, ASCII and a final newline, as skill-atlas writes every file.
pub fn to_text(mut value: Value) -> String {
    value.sort_all_objects();
    ascii_json(&format!("{value:#}\n"))
}

pub fn graph(atlas: &Atlas, graph: &Graph) -> Value {
    let repo = &atlas.repo;
    let unregistered = graph.unregistered.iter().map(|skill| {
        let plugin = skill.plugin.as_ref().map(|plugin| &plugin.name);
        json!({"name": skill.name, "path": path_text(&skill.path), "plugin": plugin, "scope": skill.scope})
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
        "generated_at": repo.env.now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "view": "local",
        "scope": path_text(&repo.layout.start),
        "project": atlas.project_name(),
        "roots": Vec::from_iter(roots.iter().flatten().map(|root| path_text(&root.join("skills")))),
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

fn path_text(path: &Path) -> String {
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
        atlas.repo.disk.tracked_paths().iter().filter_map(|path| line(path)).collect();
    legacy::hash(&lines.join("\n"))
}

fn node(atlas: &Atlas, graph: &Graph, node: &GraphNode) -> Value {
    let mut value = match node {
        GraphNode::Member(member) => member_node(atlas, member),
        GraphNode::File { path, bytes } => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let mut file = json!({"type": "file", "name": name, "path": path_text(path), "exists": bytes.is_some()});
            bytes.iter().for_each(|&bytes| file["bytes"] = bytes.into());
            file
        }
        GraphNode::Unresolved { token, unregistered } => {
            let found = unregistered.map(|at| &graph.unregistered[at]);
            json!({
                "type": "skill",
                "name": token,
                "path": found.map(|skill| path_text(&skill.path)),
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

fn member_node(atlas: &Atlas, member: &Member) -> Value {
    let (plugin, tier) = (member.plugin(), atlas.tier(member));
    let mut value = json!({
        "type": if member.is_subagent { "subagent" } else { "skill" },
        "name": member.name,
        "description": member.description,
        "path": member.path().map(path_text),
        "scope": member.scope,
        "plugin": plugin.map(|plugin| &plugin.name),
        "enabled": tier == Tier::Enabled,
        "standing": member.availability,
    });
    if member.is_subagent {
        return value;
    }
    value["marketplace"] = json!(plugin.and_then(|plugin| plugin.marketplace.as_ref()));
    value["version"] = json!(plugin.and_then(|plugin| plugin.version.as_ref()));
    value["registered"] = true.into();
    value["searchable"] = (tier == Tier::Searchable).into();
    value["categories"] = atlas.labels(member).into();
    value["category_stale"] = atlas.is_stale(member).into();
    if let Some(plugin) = plugin {
        value["plugin_key"] = plugin.key().into();
        value["install_records"] = plugin.install_records.into();
    }
    if member.id != member.invocation() {
        value["duplicate"] = true.into();
    }
    value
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
    let members = atlas.skills();
    let faults = || edges.iter().filter(|edge| edge.fault.is_some());
    let broken = faults().filter(|edge| graph.is_reference(edge)).count();
    let orphans = findings::orphans(atlas, graph);
    let mut shards: BTreeMap<&str, usize> =
        catalog::shards(atlas).iter().map(|shard| (shard.name, shard.members.len())).collect();
    let uncategorized = shards.remove(UNCATEGORIZED);
    let similar =
        findings::near_duplicates(atlas).into_iter().map(|(a, b)| [&members[a].id, &members[b].id]);
    let dormant = atlas.count(Tier::Searchable);
    let costs = findings::listing_costs(atlas);
    json!({
        "skills": members.len(),
        "enabled": atlas.count(Tier::Enabled),
        "searchable": dormant,
        "unregistered": graph.unregistered.len(),
        "files": graph.nodes.iter().filter(|node| matches!(node, GraphNode::File { .. })).count(),
        "edges": edges.len(),
        "broken_refs": broken,
        "dangling": faults().count() - broken,
        "subagents": atlas.collection.subagents.len(),
        "defects": graph.broken_edges().count(),
        "orphans": orphans.len(),
        "orphan_ids": orphans,
        "duplicate_names": findings::duplicate_names(atlas),
        "uncategorized": members.iter().filter(|member| atlas.labels(member).is_empty()).count(),
        "stale_categories": members.iter().filter(|member| atlas.is_stale(member)).count(),
        "orphan_assignments": atlas.orphan_assignments(),
        "catalog": {"dormant": dormant, "categories": shards, "uncategorized": uncategorized},
        "near_duplicates": Vec::from_iter(similar),
        "listing": {
            "characters": costs.iter().map(|cost| cost.characters).sum::<usize>(),
            "built_in": BUILT_IN_COST,
            "budget": BUDGET,
            "large_budget": LARGE_BUDGET,
            "owners": costs,
        },
    })
}
