//! What a node is called: in the picture, and in Find.

use super::{AtlasPage, NodeInfo};
use crate::atlas::config::UNCATEGORIZED;
use crate::atlas::graph::GraphNode;
use crate::base::text::{clip, printable};

pub const LABEL_LIMIT: usize = 34;

/// A file has none.
pub fn label(info: &NodeInfo) -> Option<String> {
    let sign = if info.is_subagent { "@" } else { "" };
    (info.state != "file").then(|| format!("{sign}{}", clip(&info.name, LABEL_LIMIT)))
}

/// What follows the label: how many of the node's files are not drawn.
pub fn badge(page: &AtlasPage, info: &NodeInfo) -> String {
    match info.outgoing.iter().filter(|link| page.is_folded(link.other)).count() {
        0 => String::new(),
        files => format!(" +{files}"),
    }
}

/// Each way in which a node is drawn or invoked, one to a line.
pub fn of_node(page: &AtlasPage, at: usize) -> String {
    let info = &page.nodes[at];
    let mut names = vec![info.title.clone()];
    if let Some(label) = label(info) {
        names.extend([format!("{label}{}", badge(page, info)), label]);
    }
    match &page.graph.nodes[at] {
        GraphNode::Member(member) => {
            let sign = if member.is_subagent { '@' } else { '/' };
            for name in [member.name.clone(), member.invocation()] {
                names.extend([format!("{sign}{name}"), name]);
            }
        }
        GraphNode::Unresolved { token, .. } => names.push(format!("/{token}")),
        GraphNode::File { .. } => {}
    }
    lines(names)
}

/// The titles of the frames that a node is drawn in, one to a line.
pub fn of_frames(page: &AtlasPage, at: usize) -> String {
    let owner = &page.nodes[at].owner;
    let mut titles = vec![owner.clone(), clip(owner, LABEL_LIMIT)];
    if let Some(skill) = page.atlas.skills().get(at) {
        let categories = page.atlas.labels(skill);
        if categories.is_empty() {
            titles.push(UNCATEGORIZED.to_owned());
        }
        titles.extend(categories.iter().map(|name| clip(name, LABEL_LIMIT)));
    }
    lines(titles)
}

fn lines(mut names: Vec<String>) -> String {
    names.sort();
    names.dedup();
    Vec::from_iter(names.iter().map(|name| printable(name))).join("\n")
}
