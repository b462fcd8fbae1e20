//! Reads and validates the atlas's two editable files: `categories.json` and `config.json`.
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
/// A category's name is also a file name.
const NAME_LIMIT: usize = 200;

/// Everything that is wrong with a file or a payload, one line each.
#[derive(Debug, Default)]
pub struct Violations(pub Vec<String>);

impl Violations {
    pub fn require(&mut self, condition: bool, message: impl fmt::Display) {
        if !condition {
            self.0.push(message.to_string());
        }
    }

    /// Fails if anything is wrong.
    pub fn finish(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }

    /// Deserializes one part of a document, so that an error in it does not hide those in the others.
    pub fn part<T: DeserializeOwned>(&mut self, name: &str, value: Value) -> Option<T> {
        serde_json::from_value(value).map_err(|error| self.add_json_error(name, &error)).ok()
    }

    /// The object's values under `keys`, null where absent. Any other key is a violation.
    /// If the bytes are not an object, fails at once with all the violations so far.
    pub fn fields<const N: usize>(
        &mut self,
        bytes: &[u8],
        keys: [&str; N],
    ) -> Result<[Value; N], Self> {
        let mut object: BTreeMap<String, Value> = parse_json(bytes).map_err(|error| {
            self.add_json_error("not a JSON object", &error);
            std::mem::take(self)
        })?;
        let values = keys.map(|key| object.remove(key).unwrap_or_default());
        self.0.extend(object.keys().map(|key| format!("unknown key {}", quote(key))));
        Ok(values)
    }

    fn add_json_error(&mut self, prefix: &str, error: &serde_json::Error) {
        self.0.push(format!("{prefix}: {}", clip(&error.to_string(), 200)));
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
        let is_one_line = !description.trim().is_empty() && !description.contains('\n');
        let about = |problem: &str| format!("category {}: {problem}", quote(name));
        self.require(is_name, about("a name is lower-case letters, digits and hyphens"));
        self.require(name != UNCATEGORIZED, about("that name is reserved"));
        self.require(is_new, about("there is already one of that name"));
        self.require(is_one_line, about("the description must be one line, and not blank"));
    }

    pub fn labels(&mut self, id: &str, labels: &[String], taxonomy: &[Category]) {
        let id = quote(id);
        self.require(!labels.is_empty(), format!("{id}: needs at least one category"));
        let mut seen = HashSet::new();
        for label in labels {
            let about = |problem: &str| format!("{id}: {} {problem}", quote(label));
            let is_known = taxonomy.iter().any(|category| category.name == *label);
            self.require(is_known, about("is not in the taxonomy; `add-category` extends it"));
            self.require(seen.insert(label), about("is given twice"));
        }
    }
}

impl fmt::Display for Violations {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|line| write!(out, "\n  {line}"))
    }
}

impl std::error::Error for Violations {}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a name and a description")]
pub struct Category {
    pub name: String,
    pub description: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with categories, desc_hash and assigned_at")]
pub struct Assignment {
    pub categories: Vec<String>,
    pub desc_hash: String,
    pub assigned_at: String,
}

#[derive(Default, Serialize)]
pub struct Categories {
    /// Once set, the taxonomy only grows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taxonomy_approved_at: Option<String>,
    pub taxonomy: Vec<Category>,
    pub assignments: BTreeMap<String, Assignment>,
}

impl Categories {
    pub fn read(disk: &Disk, dir: &Path) -> Result<Self> {
        let advice = "fix it, or replace it with `evolve-md atlas import`";
        read(disk, &dir.join(CATEGORIES), Self::parse, advice)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Violations> {
        let mut errors = Violations::default();
        let keys = ["version", "taxonomy_approved_at", "taxonomy", "assignments"];
        let [version, approved, taxonomy, assigned] = errors.fields(bytes, keys)?;
        errors.require(version == 1, "version: must be 1");
        let approved: Option<String> = errors.part("taxonomy_approved_at", approved).flatten();
        let is_blank = approved.as_ref().is_some_and(|date| date.trim().is_empty());
        errors.require(!is_blank, "taxonomy_approved_at: is blank");
        let taxonomy = errors.taxonomy(taxonomy);
        let assigned: BTreeMap<String, Value> =
            errors.part("assignments", assigned).unwrap_or_default();
        let mut assignments = BTreeMap::new();
        for (id, value) in assigned {
            let name = quote(&id);
            let Some(assignment) = errors.part::<Assignment>(&name, value) else { continue };
            errors.labels(&id, &assignment.categories, &taxonomy);
            let digits = assignment.desc_hash.strip_prefix("sha256:").unwrap_or_default();
            let is_hash = digits.len() == 64
                && digits.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f'));
            errors
                .require(is_hash, format!("{name}: desc_hash must be `sha256:` and 64 hex digits"));
            let is_dated = !assignment.assigned_at.trim().is_empty();
            errors.require(is_dated, format!("{name}: assigned_at is blank"));
            assignments.insert(id, assignment);
        }
        errors.finish()?;
        Ok(Self { taxonomy_approved_at: approved, taxonomy, assignments })
    }
}

/// The disabled plugins whose skills a search may return.
#[derive(Default, Serialize)]
pub struct OptIns {
    /// Each is a name, or `name@marketplace`.
    pub searchable_plugins: Vec<String>,
}

impl OptIns {
    pub fn read(disk: &Disk, dir: &Path) -> Result<Self> {
        read(disk, &dir.join(CONFIG), Self::parse, "fix it, or delete it to opt every plugin out")
    }

    fn parse(bytes: &[u8]) -> Result<Self, Violations> {
        let mut errors = Violations::default();
        let [version, plugins] = errors.fields(bytes, ["version", "searchable_plugins"])?;
        errors.require(version == 1, "version: must be 1");
        let plugins: Option<Vec<String>> = errors.part("searchable_plugins", plugins).flatten();
        let (searchable_plugins, mut seen) = (plugins.unwrap_or_default(), HashSet::new());
        for name in &searchable_plugins {
            let message = format!("searchable_plugins: {} is blank or given twice", quote(name));
            errors.require(!name.trim().is_empty() && seen.insert(name), message);
        }
        errors.finish()?;
        Ok(Self { searchable_plugins })
    }

    pub fn covers(&self, plugin: &Plugin) -> bool {
        self.searchable_plugins.iter().any(|name| plugin.has_name(name))
    }
}

fn read<T: Default>(
    disk: &Disk,
    path: &Path,
    parse: fn(&[u8]) -> Result<T, Violations>,
    advice: &str,
) -> Result<T> {
    let Some(bytes) = disk.read_if_present(path, PAYLOAD_LIMIT)? else { return Ok(T::default()) };
    parse(&bytes).with_context(|| format!("{} is not valid; {advice}", path.display()))
}
