//! The two pictures of the graph: by scope, and by category.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::AtlasPage;
use super::layout::{self, LayoutItem};
use super::names::{self, LABEL_LIMIT};
use crate::atlas::collection::SkillScope;
use crate::atlas::config::UNCATEGORIZED;
use crate::base::text::{clip, printable};

/// The width of a character in the labels' monospaced font.
const CHAR_WIDTH: f64 = 7.2;
const HEIGHT: f64 = 22.0;
const DOT_RADIUS: f64 = 4.5;

/// Something drawn: a node of the graph, or a category's hub.
struct Glyph {
    /// An index into the graph's nodes, or a hub's index.
    node: usize,
    group: usize,
    /// `None` for a file.
    label: Option<String>,
    aria_label: String,
    badge: String,
    class: String,
}

impl Glyph {
    fn height(&self) -> f64 {
        if self.label.is_some() { HEIGHT } else { 2.0 * DOT_RADIUS }
    }

    fn width(&self) -> f64 {
        match &self.label {
            Some(label) => (text_width(&format!("{label}{}", self.badge)) + 16.0).ceil(),
            None => 2.0 * DOT_RADIUS,
        }
    }
}

/// Two node indexes and a CSS class.
type Connector = (usize, usize, &'static str);

fn text_width(text: &str) -> f64 {
    text.chars().map(|c| if c >= '\u{2e80}' { 2.0 } else { 1.0 }).sum::<f64>() * CHAR_WIDTH
}

fn glyph(page: &AtlasPage, node: usize, group: usize) -> Glyph {
    let info = &page.nodes[node];
    let kind = if info.is_subagent { " subagent" } else { "" };
    let label = names::label(info);
    let broken = if info.is_defective && label.is_none() { " broken" } else { "" };
    let what = match info.state {
        "file" => format!("file, {}", info.status),
        "lost" => info.status.clone(),
        tier if info.is_subagent => format!("subagent, {tier}"),
        tier => format!("skill, {tier}"),
    };
    Glyph {
        node,
        group,
        label,
        aria_label: format!("{}, {what}", info.title),
        badge: String::new(),
        class: format!("{} {}{kind}{broken}", info.scope.name(), info.state),
    }
}

pub fn by_scope(page: &AtlasPage) -> Markup {
    let mut sizes: BTreeMap<(SkillScope, &str), usize> = BTreeMap::new();
    for info in &page.nodes {
        *sizes.entry((info.scope, &info.owner)).or_default() += 1;
    }
    let mut owners: Vec<(SkillScope, &str)> = sizes.keys().copied().collect();
    owners.sort_by_key(|owner| (owner.0, std::cmp::Reverse(sizes[owner])));
    let groups: BTreeMap<(SkillScope, &str), usize> = owners.iter().copied().zip(0..).collect();

    let mut lines = Vec::new();
    for edge in &page.graph.edges {
        let class = match (page.graph.is_reference(edge), edge.fault.is_some()) {
            (true, false) => "reference",
            (true, true) => "reference broken",
            (false, false) => "mention",
            (false, true) => "mention broken",
        };
        if !page.is_folded(edge.target) {
            lines.push((edge.source, edge.target, class));
        }
    }
    let drawn = page.nodes.iter().enumerate().filter(|(at, _)| !page.is_folded(*at));
    let glyphs: Vec<Glyph> = drawn
        .map(|(at, info)| Glyph {
            badge: names::badge(page, info),
            ..glyph(page, at, groups[&(info.scope, info.owner.as_str())])
        })
        .collect();
    draw(&glyphs, &lines, &Vec::from_iter(owners.iter().map(|(_, owner)| clip(owner, LABEL_LIMIT))))
}

pub fn by_category(page: &AtlasPage) -> Markup {
    let atlas = page.atlas;
    let groups: BTreeMap<&str, usize> = page.categories.keys().copied().zip(0..).collect();
    let (mut glyphs, mut lines) = (Vec::new(), Vec::new());
    for (name, &group) in &groups {
        glyphs.push(Glyph {
            node: page.hub(group),
            group,
            label: Some(clip(name, LABEL_LIMIT)),
            aria_label: format!("{}, category", printable(name)),
            badge: String::new(),
            class: "hub".to_owned(),
        });
    }
    for (at, member) in atlas.skills().iter().enumerate() {
        let mut labels = atlas.labels(member).iter().map(String::as_str);
        let home = groups[labels.next().unwrap_or(UNCATEGORIZED)];
        glyphs.push(glyph(page, at, home));
        lines.push((at, page.hub(home), "member"));
        lines.extend(labels.map(|label| (at, page.hub(groups[label]), "member guest")));
    }
    draw(&glyphs, &lines, &vec![String::new(); groups.len()])
}

/// One for each colour of line. They are outside the views, since a hidden marker is not drawn.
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
fn draw(glyphs: &[Glyph], lines: &[Connector], titles: &[String]) -> Markup {
    let place: BTreeMap<usize, usize> = glyphs.iter().map(|glyph| glyph.node).zip(0..).collect();
    let items: Vec<LayoutItem> = glyphs
        .iter()
        .map(|glyph| LayoutItem { group: glyph.group, width: glyph.width() })
        .collect();
    let links: Vec<(usize, usize)> =
        lines.iter().map(|(from, to, _)| (place[from], place[to])).collect();
    let title_widths: Vec<f64> = titles.iter().map(|title| text_width(title)).collect();
    let picture = layout::arrange(&items, &links, &title_widths);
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
                polyline class={ "edge " (class) } data-from=(from) data-to=(to) {}
            }
            @for (glyph, (x, y)) in glyphs.iter().zip(&picture.centres) {
                @let (width, height) = (glyph.width(), glyph.height());
                g class={ "node " (glyph.class) } data-node=(glyph.node) data-group=(glyph.group)
                    data-box={ (x - width / 2.0) " " (y - height / 2.0) " " (width) " " (height) } transform={ "translate(" (x) " " (y) ")" }
                    tabindex="-1" role="button" aria-label=(glyph.aria_label) aria-pressed="false" { (shape(glyph)) }
            }
        }
    }
}

fn shape(glyph: &Glyph) -> Markup {
    let width = glyph.width();
    html! {
        @if let Some(label) = &glyph.label {
            rect x=(-width / 2.0) y=(-HEIGHT / 2.0) width=(width) height=(HEIGHT) rx="6" {}
            // The length is fixed, so that no font can make a label overflow.
            text y="4" textLength=(width - 16.0) lengthAdjust="spacingAndGlyphs" {
                (label) @if !glyph.badge.is_empty() { tspan.badge { (glyph.badge) } }
            }
        } @else {
            circle r=(DOT_RADIUS) {}
        }
    }
}
