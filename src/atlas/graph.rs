//! The skills, their bundled files, and what points where.

use std::collections::BTreeMap;

use super::Atlas;
use super::collection::{Member, Unregistered};
use super::mentions::Names;
use super::pointer::{Body, Pointer};
pub use super::pointer::{Fault, Node};
use super::references;
use crate::claims::Stances;
use crate::document::Document;

pub struct Graph<'a> {
    /// The members first, in their own order.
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
}

impl<'a> Graph<'a> {
    pub fn of(atlas: &'a Atlas) -> Self {
        let unregistered = atlas.collection.unregistered(&atlas.repo);
        let names = Names::new(atlas, &unregistered);
        let mut nodes: Vec<Node> = atlas.members().iter().map(Node::Skill).collect();
        let mut places: BTreeMap<String, usize> = nodes.iter().map(Node::id).zip(0..).collect();
        let mut edges: BTreeMap<(usize, usize), Edge> = BTreeMap::new();
        for (source, member) in atlas.members().iter().enumerate() {
            let Some(file) = &member.file else { continue };
            let doc = Document::parse(file.body());
            let body = Body { doc: &doc, stances: Stances::new(&doc) };
            let lines_above =
                file.text[..file.text.len() - file.body().len()].matches('\n').count();
            let files = references::find(&atlas.repo, file, &body);
            for Pointer { target, fault, offset } in
                files.into_iter().chain(names.find(member, &body))
            {
                let target = *places.entry(target.id()).or_insert_with(|| {
                    nodes.push(target);
                    nodes.len() - 1
                });
                let line = lines_above + doc.line_number(offset);
                let edge =
                    edges.entry((source, target)).or_insert(Edge { source, target, fault, line });
                if edge.fault.is_none() && fault.is_some() {
                    (edge.fault, edge.line) = (fault, line);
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

    /// The skills with a file that point at nothing, and that nothing points at.
    pub fn orphans(&self) -> Vec<&'a Member> {
        let mut is_linked = vec![false; self.nodes.len()];
        for edge in &self.edges {
            (is_linked[edge.source], is_linked[edge.target]) = (true, true);
        }
        let orphan = |(node, is_linked): (&Node<'a>, bool)| match node {
            Node::Skill(member) if !is_linked && member.file.is_some() => Some(*member),
            _ => None,
        };
        self.nodes.iter().zip(is_linked).filter_map(orphan).collect()
    }
}
