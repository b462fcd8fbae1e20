//! The card that describes the hovered or pinned node.

use maud::{Markup, html};

use super::{AtlasPage, Neighbor, NodeInfo, names};
use crate::atlas::graph::EdgeFault;
use crate::base::text::printable;

/// One for each node, and one for each category's hub.
pub fn all(page: &AtlasPage) -> Markup {
    html! {
        @for (at, info) in page.nodes.iter().enumerate() { (of_node(page, at, info)) }
        @for (group, (name, members)) in page.categories.iter().enumerate() {
            @let members = Vec::from_iter(members.iter().map(|&other| Neighbor { other, fault: None }));
            article data-about=(page.hub(group)) {
                h2 { (printable(name)) }
                p.muted { "category" }
                (links(page, "members", "Skills", &members))
            }
        }
    }
}

fn of_node(page: &AtlasPage, at: usize, info: &NodeInfo) -> Markup {
    let is_unreachable = info.incoming.iter().any(|link| link.fault.is_some());
    html! {
        article data-about=(at) data-scope=(info.scope.name()) data-state=(info.state) data-owner=(info.owner)
            data-names=(names::of_node(page, at)) data-frames=(names::of_frames(page, at))
            data-subagent[info.is_subagent] data-defective[info.is_defective] {
            h2 { (info.title) }
            p.muted {
                @if info.is_subagent { "subagent · " }
                span.fault[is_unreachable] { (info.status) }
                @if !info.categories.is_empty() { " · " span.categories { (info.categories) } }
            }
            p.description { (info.description) }
            (links(page, "outgoing", "Points at", &info.outgoing))
            (links(page, "incoming", "Pointed at by", &info.incoming))
            small.muted { (info.path) }
        }
    }
}

/// The broken ones come first.
fn links(page: &AtlasPage, class: &str, title: &str, links: &[Neighbor]) -> Markup {
    let mut links = Vec::from_iter(links);
    links.sort_by_key(|link| link.fault.is_none());
    html! {
        @if !links.is_empty() {
            h3 { (title) " " span.muted { (links.len()) } }
            ul class={ "links " (class) } {
                @for link in links {
                    li { button.fault[link.fault.is_some()] data-pin=(link.other) {
                        (page.nodes[link.other].title)
                        @if let Some(fault) = link.fault { " (" (fault_label(fault, class == "incoming")) ")" }
                    } }
                }
            }
        }
    }
}

/// A fault describes the edge's target, so the source gets a neutral label.
fn fault_label(fault: EdgeFault, is_beside_source: bool) -> &'static str {
    match fault {
        _ if is_beside_source => "broken link",
        EdgeFault::Missing => "missing",
        EdgeFault::Disabled => "disabled",
        EdgeFault::Unregistered => "unregistered",
        EdgeFault::Absent => "absent",
    }
}
