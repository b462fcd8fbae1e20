//! The two pictures of the graph: by scope, and by category.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::layout::{self, Item};
use super::{Band, Facts, Sheet};
use crate::atlas::collection::Scope;
use crate::atlas::curated::UNCATEGORIZED;
use crate::atlas::graph::Node;
use crate::base::text::{clip, printable};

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
    /// Its accessible name.
    spoken: String,
    badge: usize,
    class: String,
}

impl Mark {
    fn badge(&self) -> String {
        if self.badge > 0 { format!(" +{}", self.badge) } else { String::new() }
    }

    fn height(&self) -> f64 {
        if self.label.is_some() { HEIGHT } else { 2.0 * DOT }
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
    let what = match facts.state {
        "file" => format!("file, {}", facts.standing),
        "lost" => facts.standing.clone(),
        tier if facts.is_subagent => format!("subagent, {tier}"),
        tier => format!("skill, {tier}"),
    };
    Mark {
        node,
        group,
        label,
        spoken: format!("{}, {what}", facts.title),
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
    let atlas = sheet.atlas;
    let groups: BTreeMap<&str, usize> = sheet.categories.keys().copied().zip(0..).collect();
    let (mut marks, mut lines) = (Vec::new(), Vec::new());
    for (name, &group) in &groups {
        marks.push(Mark {
            node: sheet.hub(group),
            group,
            label: Some(clip(name, LABEL_LIMIT)),
            spoken: format!("{}, category", printable(name)),
            badge: 0,
            class: "hub".to_owned(),
        });
    }
    for (at, member) in atlas.members().iter().enumerate() {
        let mut labels = atlas.labels(member).iter().map(String::as_str);
        let home = groups[labels.next().unwrap_or(UNCATEGORIZED)];
        marks.push(mark(at, &sheet.facts[at], home));
        lines.push((at, sheet.hub(home), "member"));
        lines.extend(labels.map(|label| (at, sheet.hub(groups[label]), "member guest")));
    }
    draw(&marks, &lines, &vec![String::new(); groups.len()])
}

/// One for each colour of line. They stand outside the views, since a hidden marker is not drawn.
pub fn arrowheads() -> Markup {
    html! {
        svg #arrowheads aria-hidden="true" {
            @for id in ["arrow", "arrow-near", "arrow-broken"] {
                marker id=(id) markerUnits="userSpaceOnUse" markerWidth="7" markerHeight="7" refX="7" refY="3.5" orient="auto" {
                    path d="M0 0 7 3.5 0 7z" {}
                }
            }
        }
    }
}

/// The script joins the lines to their nodes, and reads each `data-box`: x, y, width and height.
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
        svg viewBox={ "0 0 " (picture.width) " " (picture.height) } data-box={ "0 0 " (picture.width) " " (picture.height) } {
            @for (group, (frame, title)) in picture.frames.iter().zip(titles).enumerate() {
                g.frame data-group=(group) data-title=(text_width(title).ceil())
                    data-box={ (frame.x) " " (frame.y) " " (frame.width) " " (frame.height) } transform={ "translate(" (frame.x) " " (frame.y) ")" } {
                    rect width=(frame.width) height=(frame.height) rx="10" {}
                    text x="12" y="16" { (title) }
                }
            }
            @for (from, to, class) in lines {
                line class=(class) data-from=(from) data-to=(to) {}
            }
            @for (mark, (x, y)) in marks.iter().zip(&picture.centres) {
                @let (width, height) = (mark.width(), mark.height());
                g class={ "node " (mark.class) } data-node=(mark.node) data-group=(mark.group)
                    data-box={ (x - width / 2.0) " " (y - height / 2.0) " " (width) " " (height) } transform={ "translate(" (x) " " (y) ")" }
                    tabindex="0" role="button" aria-label=(mark.spoken) aria-pressed="false" { (shape(mark)) }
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
