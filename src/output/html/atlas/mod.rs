//! `atlas.html`. Everything on it is made here; its script only shows, hides and moves.

mod card;
mod drawing;
mod layout;

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, PreEscaped, html};

use crate::atlas::Atlas;
use crate::atlas::collection::Scope;
use crate::atlas::curated::UNCATEGORIZED;
use crate::atlas::findings::{self, Defect, Listing};
use crate::atlas::graph::{Fault, Graph, Node};
use crate::base::text::{clip, kilobytes, printable};
use crate::output;

const DESCRIPTION_LIMIT: usize = 1_536;

/// Each comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("script/page.js"),
    include_str!("script/filters.js"),
    include_str!("script/arrange.js"),
    include_str!("script/viewport.js"),
    include_str!("script/pin.js"),
    include_str!("script/main.js"),
];

/// How much of a graph can be drawn and still be read.
#[derive(Clone, Copy, PartialEq)]
enum Band {
    Full,
    /// Files become a count on their skill.
    Folded,
    /// The page opens on the table, and the graph is for one owner at a time.
    Table,
}

/// What the page says of a node.
struct Facts {
    name: String,
    title: String,
    scope: Scope,
    owner: String,
    /// A tier, `file` or `lost`.
    state: &'static str,
    standing: String,
    description: String,
    path: String,
    categories: String,
    is_subagent: bool,
    is_defective: bool,
    outgoing: Vec<Link>,
    incoming: Vec<Link>,
}

/// An edge, seen from one of its ends.
struct Link {
    other: usize,
    fault: Option<Fault>,
}

struct Sheet<'a> {
    atlas: &'a Atlas,
    graph: &'a Graph<'a>,
    band: Band,
    /// For each of the graph's nodes.
    facts: Vec<Facts>,
    /// The places of each category's skills.
    categories: BTreeMap<&'a str, Vec<usize>>,
}

impl Sheet<'_> {
    /// Hubs are numbered on from the graph's nodes.
    fn hub(&self, category: usize) -> usize {
        self.facts.len() + category
    }
}

pub fn render(atlas: &Atlas, graph: &Graph) -> String {
    let band = match graph.nodes.len() {
        ..=200 => Band::Full,
        201..=600 => Band::Folded,
        _ => Band::Table,
    };
    let sheet =
        Sheet { atlas, graph, band, facts: facts(atlas, graph), categories: categories(atlas) };
    let title = format!("Skill atlas of {}", printable(&atlas.project_name()));
    let body = html! {
        header {
            div { h1 { (title) } span.muted { (output::atlas::summary(atlas, graph)) } }
        }
        (controls(&sheet))
        (drawing::arrowheads())
        main data-opens=(if band == Band::Table { "table" } else { "scope" }) {
            section #scope .view.canvas role="tabpanel" aria-label="By scope" tabindex="-1" { (drawing::by_scope(&sheet)) }
            section #category .view.canvas role="tabpanel" aria-label="By category" tabindex="-1" hidden { (drawing::by_category(&sheet)) }
            section #table .view role="tabpanel" aria-label="Table" tabindex="-1" hidden { (table(&sheet)) }
            p #nothing .card hidden { "Nothing matches. Try other words, or clear the filters." }
        }
        aside {
            section #details .card tabindex="-1" {
                button #unpin aria-label="Unpin" { "×" }
                div #card { span.muted { "Point at a node to read about it. Click it, or press Space, to pin it." } }
            }
            div #notes { (legend()) (findings_list(atlas, &findings::defects(atlas, graph))) }
        }
        div #cards hidden { (card::all(&sheet)) }
        script type="module" { (PreEscaped(script())) }
    };
    super::page(&title, include_str!("atlas.css"), &body)
}

/// The modules as one, since the page may fetch nothing. So an import takes one line, and no two
/// modules may declare the same name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn categories(atlas: &Atlas) -> BTreeMap<&str, Vec<usize>> {
    let mut categories: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, member) in atlas.members().iter().enumerate() {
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

fn facts(atlas: &Atlas, graph: &Graph) -> Vec<Facts> {
    // A file or a lost name belongs with the first skill that points at it, unless it has an owner.
    let mut referrer = vec![0; graph.nodes.len()];
    graph.edges.iter().rev().for_each(|edge| referrer[edge.target] = edge.source);
    let mapped: Vec<_> = atlas.mapped().collect();
    let of_node = |(at, node): (usize, &Node)| {
        let member = if let Node::Member(member) = node { member } else { mapped[referrer[at]] };
        let mut facts = Facts {
            name: member.name.clone(),
            title: member.id.clone(),
            scope: member.scope,
            owner: member.owner().to_owned(),
            state: atlas.tier(member).name(),
            standing: member.standing.explanation().to_owned(),
            description: String::new(),
            path: String::new(),
            categories: String::new(),
            is_subagent: false,
            is_defective: false,
            outgoing: Vec::new(),
            incoming: Vec::new(),
        };
        let path = match node {
            Node::Member(member) => {
                facts.is_subagent = member.is_subagent;
                facts.description =
                    clip(member.description.as_deref().unwrap_or_default(), DESCRIPTION_LIMIT);
                facts.categories = atlas.labels(member).join(", ")
                    + if atlas.is_stale(member) { " (stale)" } else { "" };
                member.path()
            }
            Node::File { path, bytes } => {
                facts.title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                facts.standing =
                    bytes.map_or("does not exist".to_owned(), |bytes| kilobytes(bytes as usize));
                facts.state = "file";
                Some(path.as_path())
            }
            Node::Lost { token, unregistered } => {
                (facts.name, facts.title, facts.state) = (token.clone(), token.clone(), "lost");
                facts.standing = "cannot be loaded".to_owned();
                unregistered.map(|at| &graph.unregistered[at]).map(|skill| {
                    facts.scope = skill.scope;
                    facts.owner = skill
                        .plugin
                        .as_ref()
                        .map_or(skill.scope.name(), |plugin| &plugin.name)
                        .to_owned();
                    skill.path.as_path()
                })
            }
        };
        Facts {
            path: path.map(|path| printable(&atlas.repo.display(path))).unwrap_or_default(),
            title: printable(&facts.title),
            ..facts
        }
    };
    let mut all: Vec<Facts> = graph.nodes.iter().enumerate().map(of_node).collect();
    for edge in &graph.edges {
        all[edge.source].outgoing.push(Link { other: edge.target, fault: edge.fault });
        all[edge.target].incoming.push(Link { other: edge.source, fault: edge.fault });
        for end in [edge.source, edge.target] {
            all[end].is_defective |= edge.fault.is_some();
        }
    }
    all
}

fn controls(sheet: &Sheet) -> Markup {
    let owners: BTreeSet<&str> = sheet.facts.iter().map(|facts| facts.owner.as_str()).collect();
    let switch = |name: &str, label: &str| html! { label { input type="checkbox" name=(name) checked; " " (label) } };
    html! {
        nav {
            form #filters autocomplete="off" {
                details {
                    summary { "Filters " span #active {} }
                    div.card {
                        fieldset { legend { "Scope" } @for scope in Scope::ALL { (switch(scope.name(), scope.name())) } }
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
                Some("reference" | "mention") => line class=(class) x1="-14" x2="14" {},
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
    let (members, pairs) = (atlas.members(), findings::near_duplicates(atlas));
    html! {
        section #defects .card {
            h2 { "Defects" }
            @if defects.is_empty() { p.muted { "Nothing dangles." } }
            @for defect in defects {
                p.error { button data-pin=(defect.source) { (with_code(&defect.message)) } small.muted { (printable(&defect.location)) } }
            }
            @for (a, b) in pairs {
                p.advice { button data-pin=(b) { code { (printable(&members[b].id)) } " is described like " code { (printable(&members[a].id)) } } }
            }
        }
        section.card { h2 { "Cost" } p { (with_code(&output::atlas::listing(&Listing::of(atlas)))) } }
    }
}

fn with_code(message: &str) -> Markup {
    html! { @for (at, part) in printable(message).split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
}

fn table(sheet: &Sheet) -> Markup {
    html! {
        table {
            thead { tr { @for title in ["Name", "Scope", "Tier", "Categories", "Links", "Description"] { th { button { (title) } } } } }
            tbody {
                @for (at, facts) in sheet.facts.iter().enumerate().take(sheet.atlas.mapped().count()) {
                    tr.error[facts.is_defective] data-node=(at) data-pin=(at) {
                        td { button { (facts.title) } }
                        td { (facts.scope.name()) }
                        td { (facts.state) }
                        td { (facts.categories) }
                        td.number { (facts.outgoing.len() + facts.incoming.len()) }
                        td.muted { (clip(&facts.description, 110)) }
                    }
                }
            }
        }
    }
}
