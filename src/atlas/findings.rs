//! Analyses an atlas: broken links, duplicates, orphans and the cost of the skill listing.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::collection::{Member, SkillScope};
use super::graph::{Edge, EdgeFault, Graph, GraphNode};
use super::{Atlas, Tier};
use crate::base::text::{quote, similar_pairs};

/// The share of their terms that two descriptions must have in common to compete for a task.
const SIMILARITY: f64 = 0.7;

/// A link from a skill or a subagent to something that is missing or cannot be loaded.
pub struct Defect {
    /// An index into the graph's nodes.
    pub source: usize,
    /// `path:line`.
    pub location: String,
    pub message: String,
}

pub fn defects(atlas: &Atlas, graph: &Graph) -> Vec<Defect> {
    let defect = |edge: &Edge| {
        let GraphNode::Member(source) = graph.nodes[edge.source] else { return None };
        let names = |target: &str| format!("{} names {}", quote(&source.id), quote(target));
        let message = match &graph.nodes[edge.target] {
            GraphNode::File { .. } => edge.message.clone()?,
            GraphNode::Member(it) => {
                format!("{}, but {}", names(&it.id), it.availability.explanation())
            }
            GraphNode::Unresolved { token, unregistered: Some(at) }
                if edge.fault == Some(EdgeFault::Unregistered) =>
            {
                let path = atlas.repo.display(&graph.unregistered[*at].path);
                format!("{}, which Claude Code does not load from {path}", names(token))
            }
            GraphNode::Unresolved { token, .. } => {
                format!("{}, which that plugin does not have", names(token))
            }
        };
        let location = format!("{}:{}", atlas.repo.display(source.path()?), edge.line);
        Some(Defect { source: edge.source, location, message })
    };
    graph.broken_edges().filter_map(defect).collect()
}

/// The ids of the skills that have a file but no edge.
pub fn orphans<'a>(atlas: &'a Atlas, graph: &Graph) -> Vec<&'a str> {
    let linked: HashSet<usize> = graph.edges.iter().flat_map(|it| [it.source, it.target]).collect();
    let unlinked = atlas.skills().iter().enumerate().filter(|(at, _)| !linked.contains(at));
    unlinked.filter(|(_, it)| it.file.is_some()).map(|(_, it)| it.id.as_str()).collect()
}

/// Index pairs of skills whose descriptions are nearly the same. Skills that are off are left out.
pub fn near_duplicates(atlas: &Atlas) -> Vec<(usize, usize)> {
    let texts: Vec<&str> = (atlas.skills().iter())
        .map(|member| if atlas.tier(member) == Tier::Off { "" } else { member.description_text() })
        .collect();
    let mut pairs: Vec<_> =
        similar_pairs(&texts, SIMILARITY).into_iter().map(|(a, b, _)| (a, b)).collect();
    // One pair for each skill: fifty similar skills would otherwise make more than a thousand.
    let mut paired = HashSet::new();
    pairs.retain(|&(_, later)| paired.insert(later));
    pairs.sort_unstable();
    pairs
}

/// The names that invoke more than one skill.
pub fn duplicate_names(atlas: &Atlas) -> BTreeSet<String> {
    let shared = atlas.skills().iter().filter(|member| member.id != member.invocation());
    shared.map(Member::invocation).collect()
}

/// The characters that one owner's skills take in the listing.
#[derive(Serialize)]
pub struct OwnerCost<'a> {
    /// A plugin's name, `user` or `project`.
    pub owner: &'a str,
    pub scope: SkillScope,
    pub characters: usize,
}

/// Costliest first, and without the built-ins.
pub fn listing_costs(atlas: &Atlas) -> Vec<OwnerCost<'_>> {
    let mut totals: BTreeMap<(SkillScope, &str), usize> = BTreeMap::new();
    for member in atlas.skills() {
        if let Some(line) = member.file.as_ref().and_then(|file| member.availability.line(file)) {
            *totals.entry((member.scope, member.owner())).or_default() += line.chars().count();
        }
    }
    let cost = |((scope, owner), characters)| OwnerCost { owner, scope, characters };
    let mut costs: Vec<OwnerCost> = totals.into_iter().map(cost).collect();
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.characters));
    costs
}
