//! The output of the `atlas` commands, as text and JSON.

use serde_json::{Value, json};

use crate::atlas::collection::{Member, SkillScope};
use crate::atlas::findings::{self, OwnerCost};
use crate::atlas::graph::{Graph, GraphNode};
use crate::atlas::{Atlas, Tier, catalog, files, search};
use crate::base::text::{clip, count, list, printable_lines, quote, tokens};
use crate::project::agents::claude::listing::{BUDGET, BUILT_IN_COST, LARGE_BUDGET};

const MATCHES: usize = 5;
/// For the whole output of a search.
const TOKEN_LIMIT: usize = 390;
const PAIRS_SHOWN: usize = 10;

pub fn defects(atlas: &Atlas, graph: &Graph) -> String {
    let line = |defect: findings::Defect| {
        format!("error: {}\n  --> {}\n", defect.message, defect.location)
    };
    printable_lines(&findings::defects(atlas, graph).into_iter().map(line).collect::<String>())
}

pub fn advice(atlas: &Atlas) -> String {
    let (members, pairs) = (atlas.skills(), findings::near_duplicates(atlas));
    let alike = |&(a, b): &(usize, usize)| {
        let (a, b) = (quote(&members[a].id), quote(&members[b].id));
        format!("advice: {a} and {b} are described alike")
    };
    let mut lines: Vec<String> = pairs.iter().take(PAIRS_SHOWN).map(alike).collect();
    if pairs.len() > PAIRS_SHOWN {
        let rest = pairs.len() - PAIRS_SHOWN;
        lines.push(format!("advice: {rest} more such pairs are in {}", files::GRAPH));
    }
    let unreadable = |member: &Member| {
        let error = member.file.as_ref()?.read_error.as_ref()?;
        Some(format!("warning: {} cannot be read: {error}", quote(&member.id)))
    };
    lines.extend(atlas.skills_and_subagents().filter_map(unreadable));
    let shared = findings::duplicate_names(atlas);
    if !shared.is_empty() {
        lines.push(format!("advice: more than one skill answers to {}", list(shared, PAIRS_SHOWN)));
    }
    printable_lines(&lines.join("\n"))
}

pub fn summary(atlas: &Atlas, graph: &Graph) -> String {
    let files = graph
        .nodes
        .iter()
        .filter(|node| matches!(node, GraphNode::File { bytes: Some(_), .. }))
        .count();
    format!(
        "{}: {} enabled, {} searchable, {} off. {}, {}, {}, {} unregistered, {}.",
        count(atlas.skills().len(), "skill"),
        atlas.count(Tier::Enabled),
        atlas.count(Tier::Searchable),
        atlas.count(Tier::Off),
        count(atlas.collection.subagents.len(), "subagent"),
        count(files, "bundled file"),
        count(graph.edges.len(), "edge"),
        graph.unregistered.len(),
        count(graph.broken_edges().count(), "defect"),
    )
}

/// What the skill listing costs, and whether it fits the client's budget.
pub fn listing(atlas: &Atlas) -> String {
    let costs = findings::listing_costs(atlas);
    let characters: usize = costs.iter().map(|cost| cost.characters).sum();
    let verdict = match characters + BUILT_IN_COST {
        total if total > LARGE_BUDGET => "Descriptions are dropped with every model.",
        total if total > BUDGET => "Descriptions are dropped with the smaller budget.",
        _ => "It fits.",
    };
    let describe = |cost: &OwnerCost| match cost.scope {
        SkillScope::Plugin => format!("{} {}", quote(cost.owner), cost.characters),
        scope => format!("{} skills {}", scope.name(), cost.characters),
    };
    let top = costs.iter().take(5).map(describe).collect::<Vec<_>>().join(", ");
    let costliest = if top.is_empty() { top } else { format!(" Costliest: {top}.") };
    format!(
        "The listing takes {characters} characters, and the built-ins about {BUILT_IN_COST} more, of a budget \
         of {BUDGET} ({LARGE_BUDGET} with a context of a million tokens). {verdict}{costliest}"
    )
}

pub fn matches(atlas: &Atlas, task: &str) -> String {
    let best = search::rank(atlas, task);
    if best.is_empty() {
        let index = crate::atlas::dir(&atlas.repo.layout).join(files::CATALOG).join(catalog::INDEX);
        let mut text = "No skill shares a word with that.".to_owned();
        if index.is_file() {
            text += &format!(" The categories are in {}", index.display());
        }
        return printable_lines(&text);
    }
    let answer = |(shown, width): (usize, usize)| {
        let entry = |member: &&Member| {
            let description = clip(member.description_text(), width);
            let place =
                member.path().map_or("built in".to_owned(), |path| path.display().to_string());
            let tier = atlas.tier(member).name();
            format!("{} [{tier}] {description}\n  {}\n", clip(&member.id, 120), clip(&place, 1_000))
        };
        best.iter().take(shown).map(entry).collect::<String>()
    };
    // Shorten the descriptions before dropping a match. A shortened path would be useless.
    let sizes = (1..=MATCHES)
        .rev()
        .flat_map(|shown| [200, 160, 130, 100, 70, 40].map(|width| (shown, width)));
    sizes.map(answer).find(|text| tokens(text) <= TOKEN_LIMIT).unwrap_or_else(|| answer((1, 40)))
}

pub fn status(atlas: &Atlas, lists_all: bool) -> Value {
    let (members, categories) = (atlas.skills(), &atlas.categories);
    let entries = |holds: &dyn Fn(&Member) -> bool| -> Vec<Value> {
        let entry = |member: &Member| {
            json!({
                "id": member.id,
                "description": member.description,
                "plugin": member.plugin().map(|plugin| &plugin.name),
                "categories": atlas.labels(member),
                "tier": atlas.tier(member),
            })
        };
        members.iter().filter(|member| holds(member)).map(entry).collect()
    };
    let uncategorized = entries(&|member| atlas.labels(member).is_empty());
    let stale = entries(&|member| atlas.is_stale(member));
    let mut status = json!({
        "view": "local",
        "project": atlas.project_name(),
        "bootstrapped": categories.taxonomy_approved_at.is_some(),
        "taxonomy_approved_at": categories.taxonomy_approved_at,
        "taxonomy": categories.taxonomy,
        "counts": {
            "skills": members.len(),
            "categorized": members.len() - uncategorized.len(),
            "uncategorized": uncategorized.len(),
            "stale": stale.len(),
        },
        "uncategorized": uncategorized,
        "stale": stale,
        "orphan_assignments": atlas.orphan_assignments(),
        "config": {"version": 1, "searchable_plugins": atlas.opt_ins.searchable_plugins},
    });
    if lists_all || categories.taxonomy_approved_at.is_none() {
        let brief = |member: &Member| json!({"id": member.id, "description": member.description});
        status["skills"] = members.iter().map(brief).collect();
    }
    status
}

pub fn plugins(atlas: &Atlas) -> Value {
    let (installed, opt_ins) = (&atlas.collection.plugins, &atlas.opt_ins);
    let rows = installed.iter().map(|plugin| {
        let is_opted_in = opt_ins.covers(plugin);
        let tier = match (plugin.is_enabled, is_opted_in) {
            (true, _) => Tier::Enabled,
            (false, true) => Tier::Searchable,
            (false, false) => Tier::Off,
        };
        let is_own =
            |member: &&Member| member.plugin().is_some_and(|owner| std::ptr::eq(owner, &**plugin));
        json!({
            "plugin": plugin.name,
            "plugin_key": plugin.key(),
            "enabled": plugin.is_enabled,
            "skills": atlas.skills().iter().filter(is_own).count(),
            "opted_in": is_opted_in,
            "tier": tier,
        })
    });
    let rows: Vec<Value> = rows.collect();
    let at = |tier: Tier| rows.iter().filter(|row| row["tier"] == tier.name()).count();
    let names = opt_ins.searchable_plugins.iter();
    let orphans = names.filter(|name| !installed.iter().any(|plugin| plugin.has_name(name)));
    json!({
        "plugins": rows,
        "searchable_plugins": opt_ins.searchable_plugins,
        "orphan_opt_ins": Vec::from_iter(orphans),
        "counts": {"enabled": at(Tier::Enabled), "searchable": at(Tier::Searchable), "off": at(Tier::Off)},
    })
}
