//! All that a session loads at launch: the instruction files, and what the client adds to them.

use std::path::Path;

use serde::Serialize;

use super::cost::{Costs, Weight};
use super::listings::{self, ListingCost};
use super::{Project, cutoff, memory};
use crate::project::agents::claude;

#[derive(Serialize)]
pub struct LaunchCost {
    pub agent: &'static str,
    #[serde(flatten)]
    pub files: Costs,
    /// The file that an administrator gives every user of the machine.
    pub managed: Option<Extra>,
    pub memory: Option<Extra>,
    pub skills: Option<ListingCost>,
    pub subagents: Option<ListingCost>,
    pub cutoff: Option<Cut>,
    /// What is sent of the files, and all the rest.
    pub session_total: Weight,
    /// What is missing from that total, and why.
    pub not_counted: Vec<String>,
}

/// A file that loads besides the instruction files.
#[derive(Serialize)]
pub struct Extra {
    pub file: String,
    #[serde(flatten)]
    pub weight: Weight,
    /// The first line that does not load in full.
    pub cut_at_line: Option<usize>,
}

/// Where the agent stops reading the instruction files.
#[derive(Serialize)]
pub struct Cut {
    pub file: String,
    pub line: usize,
    /// In bytes.
    pub limit: usize,
    /// The rest of that file, and all of the later ones.
    pub lost: Weight,
    pub later_files: Vec<String>,
}

impl LaunchCost {
    pub fn of(project: &Project, touched: Option<&Path>) -> Self {
        let mut launch_cost = Self {
            agent: project.agent().id,
            files: Costs::of(project, touched),
            managed: None,
            memory: auto_memory(project),
            skills: None,
            subagents: None,
            cutoff: None,
            session_total: Weight::default(),
            not_counted: Vec::new(),
        };
        let mut sent = launch_cost.files.total;
        if launch_cost.agent == claude::AGENT.id {
            launch_cost.managed = managed(project);
            match listings::find(project) {
                Ok((skills, subagents)) => {
                    (launch_cost.skills, launch_cost.subagents) = (Some(skills), Some(subagents));
                }
                Err(error) => {
                    launch_cost.not_counted.push(format!("skills and subagents: {error:#}"))
                }
            }
        } else {
            (sent, launch_cost.cutoff) = unstripped(project);
            launch_cost.not_counted.push("this agent's skills, and the user's own file".to_owned());
        }
        let files = launch_cost.managed.iter().chain(&launch_cost.memory).map(|file| file.weight);
        let listings =
            launch_cost.skills.iter().chain(&launch_cost.subagents).map(|listing| listing.weight);
        launch_cost.session_total = Weight::sum_of(files.chain(listings).chain([sent]));
        launch_cost
    }
}

fn managed(project: &Project) -> Option<Extra> {
    let path = project.env().managed_dir.as_ref()?.join("CLAUDE.md");
    let source = project.loader.source(&path).filter(|source| !source.is_blank())?;
    let weight = Weight::of(&source.doc.visible_text());
    Some(Extra { file: project.repo().display(&path), weight, cut_at_line: None })
}

fn auto_memory(project: &Project) -> Option<Extra> {
    let memory::Memory { source, loaded } = memory::find(project)?;
    let doc = &source.doc;
    Some(Extra {
        file: source.name.clone(),
        weight: Weight::of(&doc.visible(&loaded)),
        cut_at_line: (loaded.end < doc.text().len()).then(|| doc.line_number(loaded.end)),
    })
}

/// What is sent by an agent that takes its files as they are, comments and all, up to a limit.
fn unstripped(project: &Project) -> (Weight, Option<Cut>) {
    let weigh = |files: &[super::Loaded]| {
        Weight::sum_of(files.iter().map(|it| Weight::of(it.source.doc.text())))
    };
    let files = project.launch();
    let Some(cutoff::Cutoff { source, offset, limit }) = cutoff::find(project) else {
        return (weigh(files), None);
    };
    let at = files.iter().take_while(|file| file.source.path != source.path).count();
    let (earlier, later) = (&files[..at], files.get(at + 1..).unwrap_or_default());
    let (read, rest) = source.doc.text().split_at(offset);
    let cut = Cut {
        file: source.name.clone(),
        line: source.doc.line_number(offset),
        limit,
        lost: Weight::sum_of([Weight::of(rest), weigh(later)].into_iter()),
        later_files: later.iter().map(|file| file.source.name.clone()).collect(),
    };
    (Weight::sum_of([weigh(earlier), Weight::of(read)].into_iter()), Some(cut))
}
