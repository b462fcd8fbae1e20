//! Edits to the categories and the opt-ins. Each one is applied in full or rejected.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Atlas;
use super::collection::Member;
use super::config::{Assignment, Categories, Category, Violations};
use crate::base::text::{count, list, quote};

/// Fewer categories make long shards, and more make a long index.
const USUAL_CATEGORIES: std::ops::RangeInclusive<usize> = 8..=12;

/// What to print after an edit.
pub struct EditSummary {
    pub message: String,
    pub warnings: Vec<String>,
}

impl From<String> for EditSummary {
    fn from(message: String) -> Self {
        Self { message, warnings: Vec::new() }
    }
}

pub type EditResult = Result<EditSummary, Violations>;

/// Sets the taxonomy and categorizes every skill, once.
pub fn bootstrap(atlas: &mut Atlas, payload: &[u8]) -> EditResult {
    let mut errors = Violations::default();
    let is_first = atlas.categories.taxonomy_approved_at.is_none();
    errors.require(is_first, "the taxonomy is already approved; use `assign` and `add-category`");
    let [taxonomy, assigned] = errors.fields(payload, ["taxonomy", "assignments"])?;
    let taxonomy = errors.taxonomy(taxonomy);
    let assignments = parse_assignments(atlas, assigned, &taxonomy, &mut errors);
    let missed = atlas.skills().iter().filter(|member| !assignments.contains_key(&member.key));
    errors.0.extend(missed.map(|member| format!("{}: has no assignment", quote(&member.id))));
    errors.finish()?;

    let size = count(taxonomy.len(), "category");
    let unusual =
        (!USUAL_CATEGORIES.contains(&taxonomy.len())).then(|| format!("{size}; 8 to 12 work best"));
    let message = format!("Approved {size} and assigned {}.", count(assignments.len(), "skill"));
    atlas.categories.taxonomy_approved_at = Some(atlas.repo.env.today().to_string());
    // Assignments to absent skills stay, as long as their categories do.
    let survives = |label: &String| taxonomy.iter().any(|category| category.name == *label);
    atlas.categories.assignments.retain(|_, old| old.categories.iter().all(survives));
    atlas.categories.taxonomy = taxonomy;
    store(atlas, assignments);
    Ok(EditSummary { message, warnings: unusual.into_iter().collect() })
}

pub fn assign(atlas: &mut Atlas, payload: &[u8]) -> EditResult {
    require_taxonomy(atlas)?;
    let mut errors = Violations::default();
    let [assigned] = errors.fields(payload, ["assignments"])?;
    let assignments = parse_assignments(atlas, assigned, &atlas.categories.taxonomy, &mut errors);
    errors.finish()?;
    let message = format!("Assigned {}.", count(assignments.len(), "skill"));
    store(atlas, assignments);
    Ok(message.into())
}

/// Records that the skills' categories still fit their current descriptions.
pub fn confirm(atlas: &mut Atlas, ids: &[String]) -> EditResult {
    let (mut errors, mut renewed) = (Violations::default(), BTreeMap::new());
    for id in ids {
        let Some(member) = find_skill(atlas, id, &mut errors) else { continue };
        let labels = atlas.labels(member).to_vec();
        errors.require(!labels.is_empty(), format!("{}: has no assignment to confirm", quote(id)));
        renewed.insert(member.key.clone(), assignment(atlas, member, labels));
    }
    errors.finish()?;
    let message = format!("Confirmed {}.", count(renewed.len(), "skill"));
    store(atlas, renewed);
    Ok(message.into())
}

pub fn add_category(atlas: &mut Atlas, category: Category) -> EditResult {
    require_taxonomy(atlas)?;
    let (mut errors, taxonomy) = (Violations::default(), &mut atlas.categories.taxonomy);
    errors.category(&category, taxonomy.iter().all(|other| other.name != category.name));
    errors.finish()?;
    let message = format!("Added {}.", quote(&category.name));
    taxonomy.push(category);
    Ok(message.into())
}

/// Replaces the categories with another project's `categories.json`.
pub fn import(atlas: &mut Atlas, bytes: &[u8]) -> EditResult {
    atlas.categories = Categories::parse(bytes)?;
    let uncovered = atlas.skills().iter().filter(|member| atlas.labels(member).is_empty());
    let uncovered: Vec<&str> = uncovered.map(|member| member.id.as_str()).collect();
    let orphans = atlas.orphan_assignments();
    let mut warnings = Vec::new();
    if !orphans.is_empty() {
        warnings.push(format!("assigned, but not installed here: {}", list(orphans, 10)));
    }
    if !uncovered.is_empty() {
        warnings.push(format!("still uncategorized: {}", list(uncovered, 10)));
    }
    let categories = count(atlas.categories.taxonomy.len(), "category");
    let assignments = count(atlas.categories.assignments.len(), "assignment");
    Ok(EditSummary { message: format!("Imported {categories} and {assignments}."), warnings })
}

pub fn opt_in(atlas: &mut Atlas, name: &str, is_forced: bool) -> EditResult {
    let (plugins, quoted) = (&atlas.collection.plugins, quote(name));
    let plugin = plugins.iter().find(|plugin| plugin.has_name(name));
    if plugin.is_none() && (!is_forced || name.trim().is_empty()) {
        let names = list(plugins.iter().map(|plugin| &plugin.name), 20);
        let installed = if plugins.is_empty() { "none" } else { &names };
        return Err(Violations(vec![format!(
            "no plugin {quoted} is installed (--force adds it anyway); installed: {installed}"
        )]));
    }
    let warning = plugin.is_some_and(|plugin| plugin.is_enabled).then(|| {
        format!("{quoted} is enabled, so its skills cost every session until it is disabled")
    });
    let names = &mut atlas.opt_ins.searchable_plugins;
    if !names.iter().any(|other| other == name) {
        names.push(name.to_owned());
        names.sort();
    }
    Ok(EditSummary {
        message: format!("{quoted} is searchable."),
        warnings: Vec::from_iter(warning),
    })
}

/// Removes both `name` and `name@marketplace`, since either would keep the plugin searchable.
pub fn opt_out(atlas: &mut Atlas, name: &str) -> EditResult {
    let plugins = || atlas.collection.plugins.iter().filter(|plugin| plugin.has_name(name));
    let names = &mut atlas.opt_ins.searchable_plugins;
    let before = names.len();
    names.retain(|other| other != name && !plugins().any(|plugin| plugin.has_name(other)));
    let state = if names.len() < before { "is no longer" } else { "was not" };
    Ok(format!("{} {state} searchable.", quote(name)).into())
}

fn require_taxonomy(atlas: &Atlas) -> Result<(), Violations> {
    if atlas.categories.taxonomy_approved_at.is_none() {
        let message = "there is no approved taxonomy yet; run `bootstrap` first";
        return Err(Violations(vec![message.to_owned()]));
    }
    Ok(())
}

/// An assignment for every skill that is named, by key. Store them only if there are no errors.
fn parse_assignments(
    atlas: &Atlas,
    value: Value,
    taxonomy: &[Category],
    errors: &mut Violations,
) -> BTreeMap<String, Assignment> {
    let given: Option<BTreeMap<String, Value>> = errors.part("assignments", value);
    errors.require(given.as_ref().is_none_or(|given| !given.is_empty()), "assignments: is empty");
    let mut assignments = BTreeMap::new();
    for (id, labels) in given.unwrap_or_default() {
        let Some(member) = find_skill(atlas, &id, errors) else { continue };
        let labels: Option<Vec<String>> = errors.part(&quote(&id), labels);
        if let Some(labels) = &labels {
            errors.labels(&id, labels, taxonomy);
        }
        assignments
            .insert(member.key.clone(), assignment(atlas, member, labels.unwrap_or_default()));
    }
    assignments
}

fn find_skill<'a>(atlas: &'a Atlas, id: &str, errors: &mut Violations) -> Option<&'a Member> {
    let member = atlas.collection.find(id);
    errors.require(member.is_some(), format!("{}: no registered skill has that id", quote(id)));
    member
}

fn assignment(atlas: &Atlas, member: &Member, categories: Vec<String>) -> Assignment {
    // A built-in keeps its old hash, which may come from skill-atlas's own description of it.
    let kept = if member.file.is_none() { atlas.assignment(member) } else { None };
    Assignment {
        categories,
        desc_hash: kept.map_or_else(|| member.description_hash(), |old| old.desc_hash.clone()),
        assigned_at: atlas.repo.env.today().to_string(),
    }
}

fn store(atlas: &mut Atlas, assignments: BTreeMap<String, Assignment>) {
    let changed = atlas.skills().iter().filter(|member| assignments.contains_key(&member.key));
    let replaced: Vec<String> =
        changed.filter_map(|member| atlas.stored_key(member).cloned()).collect();
    for key in replaced {
        atlas.categories.assignments.remove(&key);
    }
    atlas.categories.assignments.extend(assignments);
}
