//! The changes that can be made to the categories and the opt-ins. Each is whole or refused.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::Atlas;
use super::collection::Member;
use super::curated::{Assignment, Categories, Category, Violations};
use crate::base::text::{count, list, quote};

/// Fewer categories make long shards, and more make a long index.
const USUAL_CATEGORIES: std::ops::RangeInclusive<usize> = 8..=12;

/// What was done, and what deserves a second look.
pub struct Done {
    pub summary: String,
    pub warnings: Vec<String>,
}

impl From<String> for Done {
    fn from(summary: String) -> Self {
        Self { summary, warnings: Vec::new() }
    }
}

type Outcome = Result<Done, Violations>;

/// Sets the taxonomy and categorizes every skill, once.
pub fn bootstrap(atlas: &mut Atlas, payload: &[u8]) -> Outcome {
    let mut faults = Violations::default();
    faults.unless(atlas.categories.taxonomy_approved_at.is_none(), || {
        "the taxonomy is already approved; use `assign` and `add-category`".to_owned()
    });
    let Some([taxonomy, assigned]) = faults.fields(payload, ["taxonomy", "assignments"]) else {
        return Err(faults);
    };
    let taxonomy = faults.taxonomy(taxonomy);
    let (assignments, named) = assignments(atlas, assigned, &taxonomy, &mut faults);
    let missed = atlas.members().iter().filter(|member| !named.contains(&member.key));
    faults.0.extend(missed.map(|member| format!("{}: has no assignment", quote(&member.id))));
    faults.or(())?;

    let size = count(taxonomy.len(), "category");
    let unusual =
        (!USUAL_CATEGORIES.contains(&taxonomy.len())).then(|| format!("{size}; 8 to 12 work best"));
    let summary = format!("Approved {size} and assigned {}.", count(assignments.len(), "skill"));
    atlas.categories.taxonomy_approved_at = Some(atlas.repo.env.today().to_string());
    // Assignments to absent skills stay, as long as their categories do.
    let survives = |label: &String| taxonomy.iter().any(|category| category.name == *label);
    atlas.categories.assignments.retain(|_, old| old.categories.iter().all(survives));
    atlas.categories.taxonomy = taxonomy;
    store(atlas, assignments);
    Ok(Done { summary, warnings: unusual.into_iter().collect() })
}

pub fn assign(atlas: &mut Atlas, payload: &[u8]) -> Outcome {
    let mut faults = needs_bootstrap(atlas)?;
    let Some([assigned]) = faults.fields(payload, ["assignments"]) else { return Err(faults) };
    let (assignments, _) = assignments(atlas, assigned, &atlas.categories.taxonomy, &mut faults);
    let summary = format!("Assigned {}.", count(assignments.len(), "skill"));
    store(atlas, faults.or(assignments)?);
    Ok(summary.into())
}

/// Says that the labels still fit the descriptions as they are now.
pub fn confirm(atlas: &mut Atlas, ids: &[String]) -> Outcome {
    let (mut faults, mut renewed) = (Violations::default(), BTreeMap::new());
    for id in ids {
        let Some(member) = known(atlas, id, &mut faults) else { continue };
        let labels = atlas.labels(member).to_vec();
        faults
            .unless(!labels.is_empty(), || format!("{}: has no assignment to confirm", quote(id)));
        renewed.insert(member.key.clone(), assignment(atlas, member, labels));
    }
    let summary = format!("Confirmed {}.", count(renewed.len(), "skill"));
    store(atlas, faults.or(renewed)?);
    Ok(summary.into())
}

pub fn add_category(atlas: &mut Atlas, category: Category) -> Outcome {
    let mut faults = needs_bootstrap(atlas)?;
    let taxonomy = &mut atlas.categories.taxonomy;
    faults.category(&category, taxonomy.iter().all(|other| other.name != category.name));
    let summary = format!("Added {}.", quote(&category.name));
    taxonomy.push(faults.or(category)?);
    Ok(summary.into())
}

/// Takes over another project's `categories.json`.
pub fn import(atlas: &mut Atlas, bytes: &[u8]) -> Outcome {
    atlas.categories = Categories::parse(bytes)?;
    let uncovered = atlas.members().iter().filter(|member| atlas.labels(member).is_empty());
    let uncovered: Vec<&str> = uncovered.map(|member| member.id.as_str()).collect();
    let warnings = [
        ("assigned, but not installed here", atlas.orphan_assignments()),
        ("still uncategorized", uncovered),
    ]
    .into_iter()
    .filter(|(_, ids)| !ids.is_empty())
    .map(|(what, ids)| format!("{what}: {}", list(ids, 10)))
    .collect();
    let Categories { taxonomy, assignments, .. } = &atlas.categories;
    let summary = format!(
        "Imported {} and {}.",
        count(taxonomy.len(), "category"),
        count(assignments.len(), "assignment")
    );
    Ok(Done { summary, warnings })
}

pub fn opt_in(atlas: &mut Atlas, name: &str, is_forced: bool) -> Outcome {
    let (mut faults, plugins) = (Violations::default(), &atlas.collection.plugins);
    let plugin = plugins.iter().find(|plugin| plugin.answers_to(name));
    faults.unless(plugin.is_some() || is_forced && !name.trim().is_empty(), || {
        let names = list(plugins.iter().map(|plugin| &plugin.name), 20);
        let installed = if plugins.is_empty() { "none" } else { &names };
        format!(
            "no plugin {} is installed (--force adds it anyway); installed: {installed}",
            quote(name)
        )
    });
    faults.or(())?;
    let idle = plugin.filter(|plugin| plugin.is_enabled).map(|_| {
        format!("{} is enabled, so its skills cost every session until it is disabled", quote(name))
    });
    let names = &mut atlas.opt_ins.searchable_plugins;
    if !names.iter().any(|other| other == name) {
        names.push(name.to_owned());
        names.sort();
    }
    Ok(Done {
        summary: format!("{} is searchable.", quote(name)),
        warnings: idle.into_iter().collect(),
    })
}

/// Removes the opt-in in either spelling, since one left behind would go on serving the plugin.
pub fn opt_out(atlas: &mut Atlas, name: &str) -> Outcome {
    let meant = || atlas.collection.plugins.iter().filter(|plugin| plugin.answers_to(name));
    let names = &mut atlas.opt_ins.searchable_plugins;
    let before = names.len();
    names.retain(|other| other != name && !meant().any(|plugin| plugin.answers_to(other)));
    let state = if names.len() < before { "is no longer" } else { "was not" };
    Ok(format!("{} {state} searchable.", quote(name)).into())
}

fn needs_bootstrap(atlas: &Atlas) -> Result<Violations, Violations> {
    let mut faults = Violations::default();
    faults.unless(atlas.categories.taxonomy_approved_at.is_some(), || {
        "there is no approved taxonomy yet; run `bootstrap` first".to_owned()
    });
    faults.or(Violations::default())
}

/// The valid assignments by key, and the keys of all the skills that were named.
fn assignments(
    atlas: &Atlas,
    value: Value,
    taxonomy: &[Category],
    faults: &mut Violations,
) -> (BTreeMap<String, Assignment>, HashSet<String>) {
    let given: Option<BTreeMap<String, Value>> = faults.part("assignments", value);
    faults.unless(given.as_ref().is_none_or(|given| !given.is_empty()), || {
        "assignments: is empty".to_owned()
    });
    let (mut valid, mut named) = (BTreeMap::new(), HashSet::new());
    for (id, labels) in given.unwrap_or_default() {
        let Some(member) = known(atlas, &id, faults) else { continue };
        named.insert(member.key.clone());
        let Some(labels) = faults.part::<Vec<String>>(&quote(&id), labels) else { continue };
        faults.labels(&id, &labels, taxonomy);
        valid.insert(member.key.clone(), assignment(atlas, member, labels));
    }
    (valid, named)
}

fn known<'a>(atlas: &'a Atlas, id: &str, faults: &mut Violations) -> Option<&'a Member> {
    let member = atlas.collection.find(id);
    faults.unless(member.is_some(), || format!("{}: no registered skill has that id", quote(id)));
    member
}

fn assignment(atlas: &Atlas, member: &Member, categories: Vec<String>) -> Assignment {
    // A built-in keeps its hash, which may be of the wording that skill-atlas has for it.
    let kept = if member.file.is_none() { atlas.assignment(member) } else { None };
    Assignment {
        categories,
        desc_hash: kept.map_or_else(|| member.description_hash(), |old| old.desc_hash.clone()),
        assigned_at: atlas.repo.env.today().to_string(),
    }
}

fn store(atlas: &mut Atlas, assignments: BTreeMap<String, Assignment>) {
    let changed = atlas.members().iter().filter(|member| assignments.contains_key(&member.key));
    let replaced: Vec<String> =
        changed.filter_map(|member| atlas.stored_key(member).cloned()).collect();
    for key in replaced {
        atlas.categories.assignments.remove(&key);
    }
    atlas.categories.assignments.extend(assignments);
}
