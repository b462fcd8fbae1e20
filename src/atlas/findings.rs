//! What is wrong with a collection, or costs more than it should.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Atlas;
use super::collection::{Member, Scope};
use super::graph::{Edge, Fault, Graph, Node};
use crate::base::text::{quote, similar_pairs};
use crate::project::agents::claude::listing::{BUDGET, BUILT_IN_COST, LARGE_BUDGET};

/// The share of their terms that two descriptions must have in common to compete for a task.
const SIMILARITY: f64 = 0.7;

/// A place where a skill or a subagent sends its reader to something that cannot be had.
pub struct Defect {
    /// Places among the graph's nodes.
    pub source: usize,
    pub target: usize,
    /// `path:line`.
    pub location: String,
    pub message: String,
}

pub fn defects(atlas: &Atlas, graph: &Graph) -> Vec<Defect> {
    let defect = |(edge, fault): (&Edge, Fault)| {
        let Node::Member(source) = graph.nodes[edge.source] else { return None };
        let name = quote(&source.id);
        let message = match &graph.nodes[edge.target] {
            Node::File { .. } => edge.message.clone()?,
            Node::Member(member) => {
                format!("{name} names {}, but {}", quote(&member.id), member.standing.explanation())
            }
            Node::Lost { token, unregistered: Some(at) } if fault == Fault::Unregistered => {
                let path = atlas.repo.display(&graph.unregistered[*at].path);
                format!(
                    "{name} names {}, which Claude Code does not load from {path}",
                    quote(token)
                )
            }
            Node::Lost { token, .. } => {
                format!("{name} names {}, which that plugin does not have", quote(token))
            }
        };
        Some(Defect {
            source: edge.source,
            target: edge.target,
            location: format!("{}:{}", atlas.repo.display(source.path()?), edge.line),
            message,
        })
    };
    graph.faults().filter_map(defect).collect()
}

/// Places among the members of two served skills that a task cannot tell apart.
pub fn near_duplicates(atlas: &Atlas) -> Vec<(usize, usize)> {
    let is_served = |member: &Member| atlas.tier(member) != super::Tier::Off;
    let texts: Vec<&str> =
        (atlas.members().iter())
            .map(|member| {
                if is_served(member) {
                    member.description.as_deref().unwrap_or_default()
                } else {
                    ""
                }
            })
            .collect();
    let mut pairs: Vec<_> =
        similar_pairs(&texts, SIMILARITY).into_iter().map(|(a, b, _)| (a, b)).collect();
    // One pair for each skill: a family of fifty would otherwise make more than a thousand.
    let mut is_paired = vec![false; texts.len()];
    pairs.retain(|&(_, later)| !std::mem::replace(&mut is_paired[later], true));
    pairs.sort_unstable();
    pairs
}

/// The names by which more than one skill is invoked.
pub fn duplicate_names(atlas: &Atlas) -> Vec<String> {
    let shared = atlas.members().iter().filter(|member| member.id != member.invocation());
    let mut names: Vec<String> = shared.map(Member::invocation).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// What the list of skills costs in every session, in characters.
#[derive(Serialize)]
pub struct Listing {
    /// Without the built-ins.
    pub characters: usize,
    pub built_in: usize,
    pub budget: usize,
    pub large_budget: usize,
    /// Costliest first.
    pub owners: Vec<Share>,
}

#[derive(Serialize)]
pub struct Share {
    /// A plugin's name, `user` or `project`.
    pub owner: String,
    pub scope: Scope,
    pub characters: usize,
}

impl Listing {
    pub fn of(atlas: &Atlas) -> Self {
        let mut costs: BTreeMap<(Scope, &str), usize> = BTreeMap::new();
        for member in atlas.members() {
            let Some(line) = member.file.as_ref().and_then(|file| member.standing.line(file))
            else {
                continue;
            };
            *costs.entry((member.scope, member.owner())).or_default() += line.chars().count();
        }
        let share = |((scope, owner), characters): ((Scope, &str), usize)| Share {
            owner: owner.to_owned(),
            scope,
            characters,
        };
        let mut owners: Vec<Share> = costs.into_iter().map(share).collect();
        owners.sort_by_key(|share| std::cmp::Reverse(share.characters));
        Self {
            characters: owners.iter().map(|share| share.characters).sum(),
            built_in: BUILT_IN_COST,
            budget: BUDGET,
            large_budget: LARGE_BUDGET,
            owners,
        }
    }

    pub fn total(&self) -> usize {
        self.characters + self.built_in
    }
}
