//! The two pictures of the graph: by scope, and by category.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::layout::{self, Item};
use super::{Band, Facts, Sheet};
use crate::atlas::collection::Scope;
use crate::atlas::curated::UNCATEGORIZED;
use crate::atlas::graph::Node;
use crate::text::clip;

/// A character of the labels' monospaced type.
const CHARACTER: f64 = 7.2;
const LABEL_LIMIT: usize = 34;
const HEIGHT: f64 = 22.0;
const DOT: f64 = 4.5;

/// Something drawn: a node of the graph, or a category's hub.
struct Mark {
    /// Its place among the graph's nodes; hubs are numbered on from there.
    node: usize,
    group: usize,
    /// `None` for a file.
    label: Option<String>,
    badge: usize,
    class: String,
}

impl Mark {
    fn badge(&self) -> String {
        if self.badge > 0 { format!(" +{}", self.badge) } else { String::new() }
    }

    fn width(&self) -> f64 {
        self.label
            .as_ref()
            .map_or(2.0 * DOT, |label| (text_width(&(label.clone() + &self.badge())) + 16.0).ceil())
    }
}

/// Between two nodes, with its class.
type Line = (usize, usize, &'static str);

fn text_width(text: &str) -> f64 {
    text.chars().map(|c| if c >= '\u{2e80}' { 2.0 } else { 1.0 }).sum::<f64>() * CHARACTER
}

fn mark(node: usize, facts: &Facts, group: usize) -> Mark {
    let (sign, kind) = if facts.is_subagent { ("@", " subagent") } else { ("", "") };
    let label = (facts.state != "file").then(|| sign.to_owned() + &clip(&facts.name, LABEL_LIMIT));
    let broken = if facts.is_defective && label.is_none() { " broken" } else { "" };
    Mark {
        node,
        group,
        label,
        badge: 0,
        class: format!("{} {}{kind}{broken}", facts.scope.name(), facts.state),
    }
}

pub fn by_scope(sheet: &Sheet) -> Markup {
    // A missing file is a defect, and stays in sight.
    let is_folded = |at: usize| {
        sheet.band != Band::Full
            && matches!(sheet.graph.nodes[at], Node::File { bytes: Some(_), .. })
    };
    let mut sizes: BTreeMap<(Scope, &str), usize> = BTreeMap::new();
    sheet
        .facts
        .iter()
        .for_each(|facts| *sizes.entry((facts.scope, &facts.owner)).or_default() += 1);
    let mut owners: Vec<(Scope, &str)> = sizes.keys().copied().collect();
    owners.sort_by_key(|owner| (owner.0, std::cmp::Reverse(sizes[owner])));
    let groups: BTreeMap<(Scope, &str), usize> = owners.iter().copied().zip(0..).collect();

    let (mut lines, mut folded) = (Vec::new(), vec![0; sheet.facts.len()]);
    for edge in &sheet.graph.edges {
        let class = match (sheet.graph.is_reference(edge), edge.fault.is_some()) {
            (true, false) => "reference",
            (true, true) => "reference broken",
            (false, false) => "mention",
            (false, true) => "mention broken",
        };
        if is_folded(edge.target) {
            folded[edge.source] += 1;
        } else {
            lines.push((edge.source, edge.target, class));
        }
    }
    let drawn = sheet.facts.iter().enumerate().filter(|(at, _)| !is_folded(*at));
    let marks: Vec<Mark> = drawn
        .map(|(at, facts)| Mark {
            badge: folded[at],
            ..mark(at, facts, groups[&(facts.scope, facts.owner.as_str())])
        })
        .collect();
    draw(&marks, &lines, &Vec::from_iter(owners.iter().map(|(_, owner)| clip(owner, LABEL_LIMIT))))
}

pub fn by_category(sheet: &Sheet) -> Markup {
    let (atlas, unsorted) = (sheet.atlas, [UNCATEGORIZED.to_owned()]);
    let labels = |member| {
        Some(atlas.labels(member)).filter(|labels| !labels.is_empty()).unwrap_or(&unsorted)
    };
    let used: BTreeSet<&String> = atlas.members().iter().flat_map(labels).collect();
    let groups: BTreeMap<&String, usize> = used.iter().copied().zip(0..).collect();
    let hub = |group: usize| sheet.facts.len() + group;

    let (mut marks, mut lines) = (Vec::new(), Vec::new());
    for (name, &group) in &groups {
        let label = Some(clip(name, LABEL_LIMIT));
        marks.push(Mark { node: hub(group), group, label, badge: 0, class: "hub".to_owned() });
    }
    for (at, member) in atlas.members().iter().enumerate() {
        marks.push(mark(at, &sheet.facts[at], groups[&labels(member)[0]]));
        let class = |rank| if rank == 0 { "member" } else { "member guest" };
        lines.extend(
            labels(member)
                .iter()
                .enumerate()
                .map(|(rank, label)| (at, hub(groups[label]), class(rank))),
        );
    }
    draw(&marks, &lines, &vec![String::new(); groups.len()])
}

fn draw(marks: &[Mark], lines: &[Line], titles: &[String]) -> Markup {
    let place: BTreeMap<usize, usize> = marks.iter().map(|mark| mark.node).zip(0..).collect();
    let items: Vec<Item> =
        marks.iter().map(|mark| Item { group: mark.group, width: mark.width() }).collect();
    let links: Vec<(usize, usize)> =
        lines.iter().map(|(from, to, _)| (place[from], place[to])).collect();
    let picture = layout::arrange(
        &items,
        &links,
        &Vec::from_iter(titles.iter().map(|title| text_width(title))),
    );
    html! {
        svg viewBox={ "0 0 " (picture.width) " " (picture.height) } {
            @for (group, (frame, title)) in picture.frames.iter().zip(titles).enumerate() {
                g.frame data-group=(group) transform={ "translate(" (frame.x) " " (frame.y) ")" } {
                    rect width=(frame.width) height=(frame.height) rx="10" {}
                    text x="12" y="16" { (title) }
                }
            }
            @for ((from, to, class), (a, b)) in lines.iter().zip(links) {
                @let ((x1, y1), (x2, y2)) = (picture.centres[a], picture.centres[b]);
                line class=(class) data-from=(from) data-to=(to) x1=(x1) y1=(y1) x2=(x2) y2=(y2) {}
            }
            @for (mark, (x, y)) in marks.iter().zip(&picture.centres) {
                g class={ "node " (mark.class) } data-node=(mark.node) data-group=(mark.group)
                    transform={ "translate(" (x) " " (y) ")" } tabindex="0" role="button" { (shape(mark)) }
            }
        }
    }
}

fn shape(mark: &Mark) -> Markup {
    let width = mark.width();
    html! {
        @if let Some(label) = &mark.label {
            rect x=(-width / 2.0) y=(-HEIGHT / 2.0) width=(width) height=(HEIGHT) rx="6" {}
            // The length is fixed, so that no font can make a label overflow.
            text y="4" textLength=(width - 16.0) lengthAdjust="spacingAndGlyphs" {
                (label) @if mark.badge > 0 { tspan.badge { (mark.badge()) } }
            }
        } @else {
            circle r=(DOT) {}
        }
    }
}
