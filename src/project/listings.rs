//! What the listings of skills and of subagents cost a session.

use anyhow::Result;
use serde::Serialize;

use super::Project;
use super::cost::Weight;
use crate::project::agents::claude::listing::{BUDGET, BUILT_IN_COST, LARGE_BUDGET, Library};
use crate::project::agents::claude::skills::Skill;
use crate::project::agents::claude::subagents;

#[derive(Serialize)]
pub struct ListingCost {
    /// What is sent, the built-ins included. It stops at the large budget.
    #[serde(flatten)]
    pub weight: Weight,
    /// Its whole length, before any description is dropped.
    pub characters: usize,
    pub budget: Option<usize>,
    pub large_budget: Option<usize>,
    pub built_in: Weight,
    /// Costliest first.
    pub entries: Vec<ListedItem>,
}

#[derive(Serialize)]
pub struct ListedItem {
    pub name: String,
    pub file: String,
    #[serde(flatten)]
    pub weight: Weight,
}

/// That of the skills, and that of the subagents.
pub fn find(project: &Project) -> Result<(ListingCost, ListingCost)> {
    let (repo, settings) = (project.repo(), &project.loader.settings);
    let library = Library::find(repo, settings)?;
    let lines: Vec<_> = (library.skills.iter())
        .filter_map(|(file, availability)| Some((file, availability.line(file)?)))
        .collect();
    let mut skills = ListingCost::of(project, &lines, BUILT_IN_COST);
    (skills.budget, skills.large_budget) = (Some(BUDGET), Some(LARGE_BUDGET));
    // Descriptions are dropped to fit, but every name stays.
    let names: usize = skills.entries.iter().map(|entry| "- \n".len() + entry.name.len()).sum();
    let most = LARGE_BUDGET.max(BUILT_IN_COST + names);
    if skills.characters > most {
        let share = |whole: usize| whole * most / skills.characters;
        skills.weight =
            Weight { bytes: share(skills.weight.bytes), tokens: share(skills.weight.tokens) };
    }

    let found = subagents::find(repo, settings, &library.plugins);
    let listed = found.iter().filter(|subagent| subagent.availability.is_listed());
    let lines: Vec<_> = listed.map(|it| (&it.file, subagents::line(&it.file))).collect();
    Ok((skills, ListingCost::of(project, &lines, subagents::built_in_cost(&found, settings))))
}

impl ListingCost {
    fn of(project: &Project, lines: &[(&Skill, String)], built_in_characters: usize) -> Self {
        let entry = |(file, line): &(&Skill, String)| ListedItem {
            name: file.id(),
            file: project.repo().display(&file.path),
            weight: Weight::of(line),
        };
        let mut entries: Vec<ListedItem> = lines.iter().map(entry).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.weight.bytes));
        let built_in = Weight::of(&" ".repeat(built_in_characters));
        let characters: usize = lines.iter().map(|(_, line)| line.chars().count()).sum();
        Self {
            weight: Weight::sum_of(entries.iter().map(|entry| entry.weight).chain([built_in])),
            characters: characters + built_in_characters,
            budget: None,
            large_budget: None,
            built_in,
            entries,
        }
    }
}
