//! Measures what loads at launch along with a file, before and after some changes.

use super::destination::{self, TargetKind};
use super::plan::MovePlan;
use crate::base::store::Changes;
use crate::project::cost::Weight;
use crate::project::{OpenFile, Project};

pub struct LaunchSize {
    /// The bytes that are sent of the file itself.
    pub own: usize,
    /// The project's other files, and the descriptions of new skills, the largest first.
    pub others: Vec<(String, usize)>,
}

impl LaunchSize {
    /// For a file that does not load at launch, the others are its imports.
    pub fn of(project: &Project, file: &OpenFile) -> Self {
        let launch = project.launch().iter().filter(|it| project.owns(it));
        let mut sources: Vec<_> = launch.map(|it| it.source.clone()).collect();
        if sources.iter().all(|it| it.path != file.change.path) {
            sources = project.loader.with_imports(&file.change.path);
        }
        let mut launch = Self { own: 0, others: Vec::new() };
        for source in sources {
            let bytes = Weight::of_file(&source).bytes;
            if source.path == file.change.path {
                launch.own = bytes;
            } else {
                launch.others.push((source.name.clone(), bytes));
            }
        }
        launch.others.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
        launch
    }

    /// Runs the loader on the changed files, so that whatever still loads is counted.
    pub fn after(project: &Project, file: &OpenFile, plan: &MovePlan, changes: &Changes) -> Self {
        let mut changed = Project::open(project.env(), &project.repo().layout.start);
        for change in changes.effective() {
            changed.set_unsaved(&change.path, change.text().into());
        }
        let mut launch = Self::of(&changed, file);
        let is_new = |path: &str| !project.repo().absolute(path).exists();
        for one in &plan.moves {
            if TargetKind::of(&one.to) == TargetKind::Skill && is_new(&one.to) {
                let (name, description) = destination::listing(one);
                let bytes = name.len() + description.len();
                launch.others.push((format!("the description of {name}"), bytes));
            }
        }
        launch
    }

    pub fn total(&self) -> usize {
        self.own + self.others.iter().map(|(_, bytes)| bytes).sum::<usize>()
    }
}
