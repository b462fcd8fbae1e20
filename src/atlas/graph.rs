//! The skills and subagents, their bundled files, and what points where.

use std::collections::BTreeMap;

use super::Atlas;
use super::collection::{Member, Unregistered};
use super::mentions::Names;
use super::pointer::{Body, Pointer};
pub use super::pointer::{Fault, Node};
use super::references;
use crate::markdown::Document;
use crate::markdown::claims::Stances;

pub struct Graph<'a> {
    /// The skills first and the subagents next, in their own order.
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
    pub unregistered: Vec<Unregistered>,
}

/// Between two places in `nodes`.
pub struct Edge {
    pub source: usize,
    pub target: usize,
    pub fault: Option<Fault>,
    /// In the source's file.
    pub line: usize,
    /// What `check` says of a missing file.
    pub message: Option<String>,
}

impl<'a> Graph<'a> {
    pub fn of(atlas: &'a Atlas) -> Self {
        let unregistered = atlas.collection.unregistered(&atlas.repo);
        let names = Names::new(atlas, &unregistered);
        let mut nodes: Vec<Node> = atlas.mapped().map(Node::Member).collect();
        let mut places: BTreeMap<String, usize> = nodes.iter().map(Node::id).zip(0..).collect();
        let mut edges: BTreeMap<(usize, usize), Edge> = BTreeMap::new();
        let files: Vec<_> = atlas.mapped().filter_map(|member| member.file.as_ref()).collect();
        let references = references::find(&atlas.repo, &files);
        for (source, member) in atlas.mapped().enumerate() {
            let Some(file) = &member.file else { continue };
            let doc = Document::parse(file.body());
            let lines_above =
                file.text[..file.text.len() - file.body().len()].matches('\n').count();
            let body = Body { doc: &doc, stances: Stances::new(&doc), lines_above };
            let files = references.get(file.path.as_path()).into_iter().flatten().cloned();
            let named = names.declared(member, file).into_iter().chain(names.find(member, &body));
            for Pointer { target, fault, line, message } in files.chain(named) {
                let target = *places.entry(target.id()).or_insert_with(|| {
                    nodes.push(target);
                    nodes.len() - 1
                });
                let known = edges.get(&(source, target));
                if known.is_none_or(|edge| edge.fault.is_none() && fault.is_some()) {
                    edges.insert((source, target), Edge { source, target, fault, line, message });
                }
            }
        }
        Self { nodes, edges: edges.into_values().collect(), unregistered }
    }

    pub fn faults(&self) -> impl Iterator<Item = (&Edge, Fault)> {
        self.edges.iter().filter_map(|edge| Some((edge, edge.fault?)))
    }

    pub fn is_reference(&self, edge: &Edge) -> bool {
        matches!(self.nodes[edge.target], Node::File { .. })
    }

    pub fn touches_subagent(&self, edge: &Edge) -> bool {
        let is_one = |at: usize| matches!(self.nodes[at], Node::Member(it) if it.is_subagent);
        is_one(edge.source) || is_one(edge.target)
    }

    /// The skills with a file that point at nothing, and that nothing points at.
    pub fn orphans(&self) -> Vec<&'a Member> {
        let mut is_linked = vec![false; self.nodes.len()];
        for edge in &self.edges {
            (is_linked[edge.source], is_linked[edge.target]) = (true, true);
        }
        let orphan = |(node, is_linked): (&Node<'a>, bool)| match node {
            Node::Member(member) if !is_linked && member.file.is_some() && !member.is_subagent => {
                Some(*member)
            }
            _ => None,
        };
        self.nodes.iter().zip(is_linked).filter_map(orphan).collect()
    }
}
