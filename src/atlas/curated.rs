//! The two files that people keep: `categories.json` and `config.json`.
//!
//! skill-atlas rejects any key that it does not know, so none may be added.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::base::store::{Disk, PAYLOAD_LIMIT, parse_json};
use crate::base::text::{clip, quote};
use crate::project::agents::claude::plugins::Plugin;

pub const CATEGORIES: &str = "categories.json";
pub const CONFIG: &str = "config.json";
pub const UNCATEGORIZED: &str = "uncategorized";
/// A name becomes a file's.
const NAME_LIMIT: usize = 200;

/// Everything that is wrong with a file or a payload, one line each.
#[derive(Debug, Default)]
pub struct Violations(pub Vec<String>);

impl Violations {
    pub fn unless(&mut self, holds: bool, complaint: impl FnOnce() -> String) {
        self.0.extend((!holds).then(complaint));
    }

    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }

    /// Reads one part of a document, so that a fault in it does not hide those in the others.
    pub fn part<T: DeserializeOwned>(&mut self, place: &str, value: Value) -> Option<T> {
        let complaint =
            |error: serde_json::Error| format!("{place}: {}", clip(&error.to_string(), 200));
        serde_json::from_value(value).map_err(|error| self.0.push(complaint(error))).ok()
    }

    /// The object's values under `keys`, null where absent. Any other key is a violation.
    pub fn fields<const N: usize>(&mut self, bytes: &[u8], keys: [&str; N]) -> Option<[Value; N]> {
        let mut object: BTreeMap<String, Value> = parse_json(bytes)
            .map_err(|error| {
                self.0.push(format!("not a JSON object: {}", clip(&error.to_string(), 200)))
            })
            .ok()?;
        let values = keys.map(|key| object.remove(key).unwrap_or_default());
        self.0.extend(object.keys().map(|key| format!("unknown key {}", quote(key))));
        Some(values)
    }

    pub fn taxonomy(&mut self, value: Value) -> Vec<Category> {
        let items: Vec<Value> = self.part("taxonomy", value).unwrap_or_default();
        let read = |(at, item)| self.part(&format!("taxonomy[{at}]"), item);
        let taxonomy: Vec<Category> = items.into_iter().enumerate().filter_map(read).collect();
        let mut names = HashSet::new();
        for category in &taxonomy {
            self.category(category, names.insert(&category.name));
        }
        taxonomy
    }

    pub fn category(&mut self, Category { name, description }: &Category, is_new: bool) {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let is_name = (1..=NAME_LIMIT).contains(&name.len())
            && !name.starts_with('-')
            && name.chars().all(is_allowed);
        let about = |fault: &str| format!("category {}: {fault}", quote(name));
        self.unless(is_name, || about("a name is lower-case letters, digits and hyphens"));
        self.unless(name != UNCATEGORIZED, || about("that name is reserved"));
        self.unless(is_new, || about("there is already one of that name"));
        self.unless(!description.trim().is_empty() && !description.contains('\n'), || {
            about("the description must be one line, and not blank")
        });
    }

    pub fn labels(&mut self, id: &str, labels: &[String], taxonomy: &[Category]) {
        self.unless(!labels.is_empty(), || format!("{}: needs at least one category", quote(id)));
        let mut seen = HashSet::new();
        for label in labels {
            let about = |fault: &str| format!("{}: {} {fault}", quote(id), quote(label));
            let is_known = taxonomy.iter().any(|category| category.name == *label);
            self.unless(is_known, || about("is not in the taxonomy; `add-category` extends it"));
            self.unless(seen.insert(label), || about("is given twice"));
        }
    }

    fn version(&mut self, version: &Value) {
        self.unless(*version == 1, || "version: must be 1".to_owned());
    }
}

impl fmt::Display for Violations {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|line| write!(out, "\n  {line}"))
    }
}

impl std::error::Error for Violations {}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a name and a description")]
pub struct Category {
    pub name: String,
    pub description: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with categories, desc_hash and assigned_at")]
pub struct Assignment {
    pub categories: Vec<String>,
    pub desc_hash: String,
    pub assigned_at: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Categories {
    /// Once set, the taxonomy only grows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taxonomy_approved_at: Option<String>,
    pub taxonomy: Vec<Category>,
    pub assignments: BTreeMap<String, Assignment>,
}

impl Categories {
    pub fn read(disk: &Disk, dir: &Path) -> Result<Self> {
        read(
            disk,
            &dir.join(CATEGORIES),
            Self::parse,
            "fix it, or replace it with `evolve-md atlas import`",
        )
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Violations> {
        let mut faults = Violations::default();
        let keys = ["version", "taxonomy_approved_at", "taxonomy", "assignments"];
        let Some([version, approved, taxonomy, assigned]) = faults.fields(bytes, keys) else {
            return Err(faults);
        };
        faults.version(&version);
        let approved: Option<String> = faults.part("taxonomy_approved_at", approved).flatten();
        faults.unless(approved.as_ref().is_none_or(|date| !date.trim().is_empty()), || {
            "taxonomy_approved_at: is blank".to_owned()
        });
        let taxonomy = faults.taxonomy(taxonomy);
        let assigned: BTreeMap<String, Value> =
            faults.part("assignments", assigned).unwrap_or_default();
        let mut assignments = BTreeMap::new();
        for (id, value) in assigned {
            let Some(assignment) = faults.part::<Assignment>(&quote(&id), value) else { continue };
            faults.labels(&id, &assignment.categories, &taxonomy);
            let digits = assignment.desc_hash.strip_prefix("sha256:").unwrap_or_default();
            let is_hash = digits.len() == 64
                && digits.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f'));
            faults.unless(is_hash, || {
                format!("{}: desc_hash must be `sha256:` and 64 hex digits", quote(&id))
            });
            faults.unless(!assignment.assigned_at.trim().is_empty(), || {
                format!("{}: assigned_at is blank", quote(&id))
            });
            assignments.insert(id, assignment);
        }
        faults.or(Self { taxonomy_approved_at: approved, taxonomy, assignments })
    }
}

/// The disabled plugins whose skills a search may return.
#[derive(Debug, Default, Serialize)]
pub struct OptIns {
    /// Each is a name, or `name@marketplace`.
    pub searchable_plugins: Vec<String>,
}

impl OptIns {
    pub fn read(disk: &Disk, dir: &Path) -> Result<Self> {
        read(disk, &dir.join(CONFIG), Self::parse, "fix it, or delete it to opt every plugin out")
    }

    fn parse(bytes: &[u8]) -> Result<Self, Violations> {
        let mut faults = Violations::default();
        let Some([version, plugins]) = faults.fields(bytes, ["version", "searchable_plugins"])
        else {
            return Err(faults);
        };
        faults.version(&version);
        let plugins: Option<Vec<String>> = faults.part("searchable_plugins", plugins).flatten();
        let (searchable_plugins, mut seen) = (plugins.unwrap_or_default(), HashSet::new());
        for name in &searchable_plugins {
            faults.unless(!name.trim().is_empty() && seen.insert(name), || {
                format!("searchable_plugins: {} is blank or given twice", quote(name))
            });
        }
        faults.or(Self { searchable_plugins })
    }

    pub fn covers(&self, plugin: &Plugin) -> bool {
        self.searchable_plugins.iter().any(|name| plugin.answers_to(name))
    }
}

fn read<T: Default>(
    disk: &Disk,
    path: &Path,
    parse: fn(&[u8]) -> Result<T, Violations>,
    cure: &str,
) -> Result<T> {
    let Some(bytes) = disk.read_if_present(path, PAYLOAD_LIMIT)? else { return Ok(T::default()) };
    parse(&bytes).with_context(|| format!("{} is not valid; {cure}", path.display()))
}
