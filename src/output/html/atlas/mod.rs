//! `atlas.html`. All its markup is rendered here; its script only shows, hides and moves elements.

mod card;
mod drawing;
mod layout;
mod names;

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, PreEscaped, html};

use super::instructions::parts::prose;
use crate::atlas::Atlas;
use crate::atlas::collection::SkillScope;
use crate::atlas::config::UNCATEGORIZED;
use crate::atlas::findings::{self, Defect};
use crate::atlas::graph::{EdgeFault, Graph, GraphNode};
use crate::base::text::{clip, kilobytes, printable};
use crate::output;
use crate::project::agents::claude::listing::DESCRIPTION_LIMIT;

/// The page's scripts, each after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("script/page.js"),
    include_str!("script/find.js"),
    include_str!("script/filters.js"),
    include_str!("script/focus.js"),
    include_str!("script/route.js"),
    include_str!("script/shapes.js"),
    include_str!("script/arrange.js"),
    include_str!("script/draw.js"),
    include_str!("script/viewport.js"),
    include_str!("script/pin.js"),
    include_str!("script/main.js"),
];

/// How much detail to draw. A larger graph gets less.
#[derive(Clone, Copy, PartialEq)]
enum DetailLevel {
    Full,
    /// Files become a count on their skill.
    Folded,
    /// The page opens on the table, and the graph is for one owner at a time.
    Table,
}

/// What the page shows for a node.
struct NodeInfo {
    name: String,
    title: String,
    scope: SkillScope,
    owner: String,
    /// A tier, `file` or `lost`.
    state: &'static str,
    /// Whether it loads, or the size of a file.
    status: String,
    description: String,
    path: String,
    categories: String,
    is_subagent: bool,
    is_defective: bool,
    outgoing: Vec<Neighbor>,
    incoming: Vec<Neighbor>,
}

/// An edge, seen from one of its ends.
struct Neighbor {
    other: usize,
    fault: Option<EdgeFault>,
}

struct AtlasPage<'a> {
    atlas: &'a Atlas,
    graph: &'a Graph<'a>,
    detail: DetailLevel,
    /// For each of the graph's nodes.
    nodes: Vec<NodeInfo>,
    /// The node indexes of each category's skills.
    categories: BTreeMap<&'a str, Vec<usize>>,
}

impl AtlasPage<'_> {
    /// Whether a node is drawn as a count on its skill. A missing file is a defect, so it never is.
    fn is_folded(&self, node: usize) -> bool {
        self.detail != DetailLevel::Full
            && matches!(self.graph.nodes[node], GraphNode::File { bytes: Some(_), .. })
    }

    /// The index of the node that stands for a category. These come after the graph's nodes.
    fn hub(&self, category: usize) -> usize {
        self.nodes.len() + category
    }
}

pub fn render(atlas: &Atlas, graph: &Graph) -> String {
    let detail = match graph.nodes.len() {
        ..=200 => DetailLevel::Full,
        201..=600 => DetailLevel::Folded,
        _ => DetailLevel::Table,
    };
    let page = AtlasPage {
        atlas,
        graph,
        detail,
        nodes: describe_nodes(atlas, graph),
        categories: categories(atlas),
    };
    let title = format!("Skill atlas of {}", printable(&atlas.project_name()));
    let defects = findings::defects(atlas, graph);
    let body = html! {
        header {
            h1 { (title) }
            span.muted { (output::atlas::summary(atlas, graph)) }
            @if !defects.is_empty() { " " button #to-defects { "Go to the defects" } }
        }
        (controls(&page))
        (drawing::arrowheads())
        main data-opens=(if detail == DetailLevel::Table { "table" } else { "scope" }) {
            section #scope .view.canvas role="tabpanel" aria-label="By scope" tabindex="-1" { (drawing::by_scope(&page)) }
            section #category .view.canvas role="tabpanel" aria-label="By category" tabindex="-1" hidden { (drawing::by_category(&page)) }
            section #table .view role="tabpanel" aria-label="Table" tabindex="-1" hidden { (table(&page)) }
            p #nothing .card hidden { "Nothing matches. Try other words, or clear the filters." }
        }
        aside {
            section #details .card tabindex="-1" {
                button #unpin aria-label="Unpin" { "×" }
                div #card { span.muted { "Point at a node to read about it, or reach it with the arrow keys. Click it, or press Space, to pin it." } }
            }
            div #notes { (legend()) (findings_list(atlas, &defects)) }
        }
        div #cards hidden { (card::all(&page)) }
        script type="module" { (PreEscaped(script())) }
    };
    super::page(&title, include_str!("atlas.css"), &body)
}

/// Joins the modules, since the page may fetch nothing. So each import must fit on one line, and no
/// two modules may declare the same name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn categories(atlas: &Atlas) -> BTreeMap<&str, Vec<usize>> {
    let mut categories: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, member) in atlas.skills().iter().enumerate() {
        let labels = atlas.labels(member);
        if labels.is_empty() {
            categories.entry(UNCATEGORIZED).or_default().push(at);
        }
        for label in labels {
            categories.entry(label).or_default().push(at);
        }
    }
    categories
}

fn describe_nodes(atlas: &Atlas, graph: &Graph) -> Vec<NodeInfo> {
    // A file or an unresolved name is grouped with the first skill that points at it, unless it has an owner.
    let mut referrer = vec![0; graph.nodes.len()];
    graph.edges.iter().rev().for_each(|edge| referrer[edge.target] = edge.source);
    let members: Vec<_> = atlas.skills_and_subagents().collect();
    let of_node = |(at, node): (usize, &GraphNode)| {
        let member =
            if let GraphNode::Member(member) = node { member } else { members[referrer[at]] };
        let mut info = NodeInfo {
            name: member.name.clone(),
            title: member.id.clone(),
            scope: member.scope,
            owner: member.owner().to_owned(),
            state: atlas.tier(member).name(),
            status: member.availability.explanation().to_owned(),
            description: String::new(),
            path: String::new(),
            categories: String::new(),
            is_subagent: false,
            is_defective: false,
            outgoing: Vec::new(),
            incoming: Vec::new(),
        };
        let path = match node {
            GraphNode::Member(member) => {
                info.is_subagent = member.is_subagent;
                info.description = clip(member.description_text(), DESCRIPTION_LIMIT);
                info.categories = atlas.labels(member).join(", ")
                    + if atlas.is_stale(member) { " (stale)" } else { "" };
                member.path()
            }
            GraphNode::File { path, bytes } => {
                info.title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                info.status =
                    bytes.map_or("does not exist".to_owned(), |bytes| kilobytes(bytes as usize));
                info.state = "file";
                Some(path.as_path())
            }
            GraphNode::Unresolved { token, unregistered } => {
                (info.name, info.title, info.state) = (token.clone(), token.clone(), "lost");
                info.status = "cannot be loaded".to_owned();
                unregistered.map(|at| &graph.unregistered[at]).map(|skill| {
                    info.scope = skill.scope;
                    let plugin = skill.plugin.as_ref();
                    info.owner = plugin.map_or(skill.scope.name(), |it| &it.name).to_owned();
                    skill.path.as_path()
                })
            }
        };
        NodeInfo {
            path: path.map(|path| printable(&atlas.repo.display(path))).unwrap_or_default(),
            title: printable(&info.title),
            ..info
        }
    };
    let mut all: Vec<NodeInfo> = graph.nodes.iter().enumerate().map(of_node).collect();
    for edge in &graph.edges {
        all[edge.source].outgoing.push(Neighbor { other: edge.target, fault: edge.fault });
        all[edge.target].incoming.push(Neighbor { other: edge.source, fault: edge.fault });
        for end in [edge.source, edge.target] {
            all[end].is_defective |= edge.fault.is_some();
        }
    }
    all
}

fn controls(page: &AtlasPage) -> Markup {
    let owners: BTreeSet<&str> = page.nodes.iter().map(|info| info.owner.as_str()).collect();
    let switch = |name: &str, label: &str| html! { label { input type="checkbox" name=(name) checked; " " (label) } };
    html! {
        nav {
            form #filters autocomplete="off" {
                details {
                    summary { "Filters " span #active {} }
                    div.card {
                        fieldset { legend { "Scope" } @for scope in SkillScope::ALL { (switch(scope.name(), scope.name())) } }
                        fieldset { legend { "Tier" } @for tier in ["enabled", "searchable", "off"] { (switch(tier, tier)) } }
                        fieldset #structure { legend { "Structure" } (switch("file", "bundled files")) (switch("mention", "mentions")) }
                        (switch("subagent", "subagents"))
                        label { input type="checkbox" name="defective"; " only defects" }
                        label { "Owner " select name="owner" {
                            option value="" { "any" }
                            @for owner in owners { option value=(owner) { (clip(owner, 40)) } }
                        } }
                        button type="reset" { "Clear" }
                    }
                }
                input type="search" name="words" placeholder="Find" aria-label="Find";
                output #count .muted aria-label="Matches" {}
            }
            div role="tablist" {
                @for (view, label) in [("scope", "By scope"), ("category", "By category"), ("table", "Table")] {
                    button role="tab" data-view=(view) aria-controls=(view) { (label) }
                }
            }
            div #zoom {
                button #zoom-out aria-label="Zoom out" { "−" }
                button #zoom-in aria-label="Zoom in" { "+" }
                button #fit { "Fit" }
            }
        }
    }
}

fn legend() -> Markup {
    let key = |class: &str, label: &str| {
        html! { li { svg viewBox="-15 -8 30 16" aria-hidden="true" {
            @match class.split(' ').next() {
                Some("reference" | "mention") => polyline class={ "edge " (class) } points="-14,0 14,0" {},
                Some("file") => g class=(class) { circle r="4.5" {} },
                _ => g class=(class) { rect x="-13" y="-6" width="26" height="12" rx="4" {} },
            }
        } (label) } }
    };
    html! {
        ul #legend .card aria-label="Legend" {
            (key("user enabled", "user")) (key("project enabled", "project"))
            (key("plugin enabled", "plugin")) (key("builtin enabled", "built in"))
            (key("plugin off", "off")) (key("plugin searchable", "searchable"))
            (key("lost", "dangling")) (key("file plugin", "file, or +N"))
            (key("reference", "references")) (key("mention", "mentions"))
            (key("reference broken", "broken")) (key("subagent plugin enabled", "subagent"))
            (key("file broken", "missing file"))
        }
    }
}

fn findings_list(atlas: &Atlas, defects: &[Defect]) -> Markup {
    let (members, pairs) = (atlas.skills(), findings::near_duplicates(atlas));
    html! {
        section #defects .card {
            h2 { "Defects" }
            @if defects.is_empty() { p.muted { "Nothing dangles." } }
            @for defect in defects {
                p.error { button data-pin=(defect.source) { (prose(&defect.message)) } small.muted { (printable(&defect.location)) } }
            }
            @for (a, b) in pairs {
                p.advice { button data-pin=(b) { code { (printable(&members[b].id)) } " is described like " code { (printable(&members[a].id)) } } }
            }
        }
        section.card { h2 { "Cost" } p { (prose(&output::atlas::listing(atlas))) } }
    }
}

fn table(page: &AtlasPage) -> Markup {
    html! {
        table {
            thead { tr { @for title in ["Name", "Scope", "Tier", "Categories", "Links", "Description"] { th class=(title.to_lowercase()) { button { (title) } } } } }
            tbody {
                @for (at, info) in page.nodes.iter().enumerate().take(page.atlas.skills_and_subagents().count()) {
                    tr.error[info.is_defective] data-node=(at) data-pin=(at) {
                        td.name { button { (info.title) } }
                        td.scope { (info.scope.name()) }
                        td.tier { (info.state) }
                        td.categories { (info.categories) }
                        td.links.number { (info.outgoing.len() + info.incoming.len()) }
                        td.description.muted { (clip(&info.description, 110)) }
                    }
                }
            }
        }
    }
}
