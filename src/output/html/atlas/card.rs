//! What the page says of the node that is pointed at or pinned.

use maud::{Markup, html};

use super::{Facts, Link, Sheet};
use crate::atlas::graph::Fault;
use crate::base::text::printable;

/// One for each node, and one for each category's hub.
pub fn all(sheet: &Sheet) -> Markup {
    html! {
        @for (at, facts) in sheet.facts.iter().enumerate() { (of_node(sheet, at, facts)) }
        @for (group, (name, members)) in sheet.categories.iter().enumerate() {
            @let members = Vec::from_iter(members.iter().map(|&other| Link { other, fault: None }));
            article data-about=(sheet.hub(group)) {
                h2 { (printable(name)) }
                p.muted { "category" }
                (links(sheet, "members", "Skills", &members))
            }
        }
    }
}

fn of_node(sheet: &Sheet, at: usize, facts: &Facts) -> Markup {
    let is_unreachable = facts.incoming.iter().any(|link| link.fault.is_some());
    html! {
        article data-about=(at) data-scope=(facts.scope.name()) data-state=(facts.state) data-owner=(facts.owner)
            data-subagent[facts.is_subagent] data-defective[facts.is_defective] {
            h2 { (facts.title) }
            p.muted {
                @if facts.is_subagent { "subagent · " }
                span.fault[is_unreachable] { (facts.standing) }
                @if !facts.categories.is_empty() { " · " (facts.categories) }
            }
            p.description { (facts.description) }
            (links(sheet, "outgoing", "Points at", &facts.outgoing))
            (links(sheet, "incoming", "Pointed at by", &facts.incoming))
            small.muted { (facts.path) }
        }
    }
}

/// The broken ones come first.
fn links(sheet: &Sheet, class: &str, title: &str, links: &[Link]) -> Markup {
    let mut links = Vec::from_iter(links);
    links.sort_by_key(|link| link.fault.is_none());
    html! {
        @if !links.is_empty() {
            h3 { (title) " " span.muted { (links.len()) } }
            ul class={ "links " (class) } {
                @for link in links {
                    li { button.fault[link.fault.is_some()] data-pin=(link.other) {
                        (sheet.facts[link.other].title)
                        @if let Some(fault) = link.fault { " (" (word(fault, class == "incoming")) ")" }
                    } }
                }
            }
        }
    }
}

/// A fault is its target's: the skill that points there is not itself missing.
fn word(fault: Fault, is_beside_source: bool) -> &'static str {
    match fault {
        _ if is_beside_source => "broken link",
        Fault::Missing => "missing",
        Fault::Disabled => "disabled",
        Fault::Unregistered => "unregistered",
        Fault::Absent => "absent",
    }
}
