//! The skill atlas: the installed skills and subagents, their links and their categories.

pub mod catalog;
pub mod collection;
pub mod config;
pub mod edit;
pub mod files;
pub mod findings;
pub mod graph;
mod graph_json;
mod legacy;
mod mentions;
mod node;
mod references;
pub mod search;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::base::env::Env;
use crate::base::store::Disk;
use crate::project::agents::claude::listing::OTHER_BUILT_INS;
use crate::repo::{Layout, Repo};
use collection::{Collection, Member, SkillScope};
use config::{Assignment, Categories, OptIns};

/// Where a project's atlas is kept.
pub fn dir(layout: &Layout) -> PathBuf {
    layout.start.join(".claude/skill-atlas")
}

pub struct Atlas {
    pub repo: Repo,
    pub collection: Collection,
    pub categories: Categories,
    pub opt_ins: OptIns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Listed to the model in every session.
    Enabled,
    /// Dormant, but a search may return it.
    Searchable,
    Off,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Enabled => "enabled",
            Self::Searchable => "searchable",
            Self::Off => "off",
        }
    }
}

impl Atlas {
    pub fn read(env: &Env, layout: &Layout) -> Result<Self> {
        let mut atlas = Self::uncategorized(env, layout)?;
        atlas.categories = Categories::read(&atlas.repo.disk, &dir(layout))?;
        Ok(atlas)
    }

    /// Does not read `categories.json`, so that an invalid one can be replaced.
    pub fn uncategorized(env: &Env, layout: &Layout) -> Result<Self> {
        let mut env = env.clone();
        env.config_dir = env.atlas.claude_dir.clone().or(env.config_dir);
        let repo = Repo::open(&env, layout.clone(), Disk::tracked());
        Ok(Self {
            collection: Collection::discover(&repo)?,
            opt_ins: OptIns::read(&repo.disk, &dir(layout))?,
            categories: Categories::default(),
            repo,
        })
    }

    pub fn project_name(&self) -> String {
        self.repo.layout.start.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Every registered skill, sorted by id.
    pub fn skills(&self) -> &[Member] {
        &self.collection.skills
    }

    pub fn skills_and_subagents(&self) -> impl Iterator<Item = &Member> {
        self.skills().iter().chain(&self.collection.subagents)
    }

    /// The skills that a search or the catalog may name.
    pub fn findable_skills(&self) -> impl Iterator<Item = &Member> {
        self.skills().iter().filter(|member| self.tier(member) != Tier::Off)
    }

    pub fn count(&self, tier: Tier) -> usize {
        self.skills().iter().filter(|member| self.tier(member) == tier).count()
    }

    pub fn tier(&self, member: &Member) -> Tier {
        let is_opted_in = member.plugin().is_some_and(|plugin| self.opt_ins.covers(plugin));
        let is_for_the_model = member.file.as_ref().is_some_and(|file| !file.is_user_only());
        if member.availability.is_listed() {
            Tier::Enabled
        } else if is_opted_in && is_for_the_model && !member.is_subagent {
            Tier::Searchable
        } else {
            Tier::Off
        }
    }

    /// The key under which a skill's assignment is stored, if it has one.
    fn stored_key<'a>(&self, member: &'a Member) -> Option<&'a String> {
        let own_id = Some(&member.id).filter(|id| !self.collection.keys.contains(*id));
        let mut keys = [&member.key].into_iter().chain(own_id);
        keys.find(|key| self.categories.assignments.contains_key(*key))
    }

    fn assignment(&self, member: &Member) -> Option<&Assignment> {
        self.categories.assignments.get(self.stored_key(member)?)
    }

    /// Its categories, the main one first.
    pub fn labels(&self, member: &Member) -> &[String] {
        self.assignment(member).map_or(&[], |assignment| &assignment.categories)
    }

    /// Whether its description has changed since it was categorized.
    pub fn is_stale(&self, member: &Member) -> bool {
        // skill-atlas has its own descriptions of the built-ins, so their hashes cannot be compared.
        member.scope != SkillScope::Builtin
            && self.assignment(member).is_some_and(|assignment| {
                assignment.desc_hash != member.description_hash()
                    && assignment.desc_hash != legacy::hash(member.description_text())
            })
    }

    /// Assignments to skills that are no longer there.
    pub fn orphan_assignments(&self) -> Vec<&str> {
        let used: HashSet<&String> =
            self.skills().iter().filter_map(|member| self.stored_key(member)).collect();
        let is_built_in = |key: &str| OTHER_BUILT_INS.contains(&key.trim_end_matches("@builtin"));
        let keys = self.categories.assignments.keys();
        keys.filter(|key| !used.contains(key) && !is_built_in(key)).map(String::as_str).collect()
    }
}
