//! The graph of skills, subagents and their bundled files.

use std::collections::BTreeMap;

use super::Atlas;
use super::collection::Unregistered;
use super::mentions::NameIndex;
use super::node::OutLink;
pub use super::node::{EdgeFault, GraphNode};
use super::references;

pub struct Graph<'a> {
    /// Starts with `Atlas::skills_and_subagents`, in that order.
    pub nodes: Vec<GraphNode<'a>>,
    pub edges: Vec<Edge>,
    pub unregistered: Vec<Unregistered>,
}

/// `source` and `target` are indexes into `nodes`.
pub struct Edge {
    pub source: usize,
    pub target: usize,
    pub fault: Option<EdgeFault>,
    /// In the source's file.
    pub line: usize,
    /// For a missing file, the message that `check` gives.
    pub message: Option<String>,
}

impl<'a> Graph<'a> {
    pub fn of(atlas: &'a Atlas) -> Self {
        let unregistered = atlas.collection.unregistered(&atlas.repo);
        let names = NameIndex::new(atlas, &unregistered);
        let members = Vec::from_iter(atlas.skills_and_subagents());
        let mut nodes: Vec<GraphNode> = members.iter().copied().map(GraphNode::Member).collect();
        let mut indexes: BTreeMap<String, usize> =
            nodes.iter().map(GraphNode::id).zip(0..).collect();
        let mut edges: BTreeMap<(usize, usize), Edge> = BTreeMap::new();
        let files: Vec<_> = members.iter().filter_map(|member| member.file.as_ref()).collect();
        let references = references::find(&atlas.repo, &files);
        for (source, member) in members.iter().enumerate() {
            let Some(file) = &member.file else { continue };
            let files = references.get(file.path.as_path()).into_iter().flatten().cloned();
            let named = names.find(member, file);
            for OutLink { target, fault, line, message } in files.chain(named) {
                let target = *indexes.entry(target.id()).or_insert_with(|| {
                    nodes.push(target);
                    nodes.len() - 1
                });
                // Of several links to one target, keep the first broken one, or else the first.
                let known = edges.get(&(source, target));
                if known.is_none_or(|edge| edge.fault.is_none() && fault.is_some()) {
                    edges.insert((source, target), Edge { source, target, fault, line, message });
                }
            }
        }
        Self { nodes, edges: edges.into_values().collect(), unregistered }
    }

    pub fn broken_edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.fault.is_some())
    }

    pub fn is_reference(&self, edge: &Edge) -> bool {
        matches!(self.nodes[edge.target], GraphNode::File { .. })
    }

    pub fn touches_subagent(&self, edge: &Edge) -> bool {
        let is_subagent =
            |at: usize| matches!(self.nodes[at], GraphNode::Member(it) if it.is_subagent);
        is_subagent(edge.source) || is_subagent(edge.target)
    }
}
