//! What loaded at launch over the project's history.
//!
//! The loader runs on a commit, and then again only on the next older one that differs in
//! something that it looked at. So no change is missed, and most commits cost one comparison.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;

use super::Project;
use super::cost::Weight;
use crate::repo::{CommitId, History};

/// Runs of the loader, after which older history is left out.
const MOST_READINGS: usize = 500;

pub struct Growth {
    /// Oldest first. Each differs from the one before it, and the last holds for the work tree.
    pub samples: Vec<Sample>,
    /// Why older history is missing, if it is.
    pub gap: Option<String>,
}

/// What loaded from one commit on, of the files that the whole team gets.
pub struct Sample {
    /// `None` is the work tree.
    pub commit: Option<CommitId>,
    pub date: Date,
    files: Sizes,
}

/// The bytes that are sent of each file.
type Sizes = BTreeMap<String, usize>;

pub struct SizeChange {
    /// The index of the sample that it led to.
    pub sample: usize,
    pub before: usize,
    pub after: usize,
    /// The files that changed, by most first.
    pub files: Vec<FileStep>,
}

pub struct FileStep {
    pub name: String,
    /// `None` where it did not load.
    pub before: Option<usize>,
    pub after: Option<usize>,
}

impl Sample {
    pub fn bytes(&self) -> usize {
        self.files.values().sum()
    }
}

impl SizeChange {
    /// How much was added or cut.
    pub fn bytes(&self) -> usize {
        self.before.abs_diff(self.after)
    }

    pub fn is_rise(&self) -> bool {
        self.after > self.before
    }
}

impl Growth {
    pub fn of(project: &Project) -> Self {
        let Self { mut samples, gap } = committed(project);
        samples.reverse();
        let files = sizes(project, |file| !project.repo().keeps_private(file));
        samples.push(Sample { commit: None, date: project.env().today(), files });
        samples.dedup_by(|later, earlier| later.files == earlier.files);
        let unborn = samples.iter().take_while(|sample| sample.files.is_empty()).count();
        samples.drain(..unborn);
        // A gap before the first instruction file does not matter.
        Self { samples, gap: if unborn > 0 { None } else { gap } }
    }

    /// The steps up and the steps down, each largest first.
    pub fn rises_and_cuts(&self) -> (Vec<SizeChange>, Vec<SizeChange>) {
        // Nothing is known of what came before a gap.
        let first = usize::from(self.gap.is_some());
        let mut steps: Vec<SizeChange> =
            (first..self.samples.len()).map(|at| self.step(at)).collect();
        steps.retain(|step| step.bytes() > 0);
        steps.sort_by_key(|step| Reverse(step.bytes()));
        steps.into_iter().partition(SizeChange::is_rise)
    }

    fn step(&self, sample: usize) -> SizeChange {
        let nothing = Sizes::new();
        let old = sample.checked_sub(1).map_or(&nothing, |before| &self.samples[before].files);
        let new = &self.samples[sample].files;
        let names = new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)));
        let mut files: Vec<FileStep> = names
            .map(|name| FileStep {
                name: name.clone(),
                before: old.get(name).copied(),
                after: new.get(name).copied(),
            })
            .filter(|file| file.before != file.after)
            .collect();
        files.sort_by_key(|it| Reverse(it.before.unwrap_or(0).abs_diff(it.after.unwrap_or(0))));
        SizeChange { sample, before: old.values().sum(), after: new.values().sum(), files }
    }
}

/// The samples along the first parents, newest first.
fn committed(project: &Project) -> Growth {
    let (repo, mut samples) = (project.repo(), Vec::new());
    let history = History::new(repo);
    let (Ok(chain), Ok(git)) = (history.main_line(), repo.git()) else {
        return Growth { samples, gap: history.gap() };
    };
    let mut rest = chain.as_slice();
    while let Some(newest) = rest.first() {
        if samples.len() == MOST_READINGS {
            let gap = format!("only the last {MOST_READINGS} changes are read");
            return Growth { samples, gap: Some(gap) };
        }
        let then = Project::on(repo.sparsely_at(*newest));
        let files = sizes(&then, |_| true);
        let alike = rest.windows(2).take_while(|it| then.repo().reads_alike(it[0], it[1])).count();
        let Some(date) = git.date(rest[alike]).filter(|_| !then.repo().lacks_an_object()) else {
            return Growth { samples, gap: Some("this clone lacks the older files".to_owned()) };
        };
        samples.push(Sample { commit: Some(rest[alike]), date, files });
        rest = &rest[alike + 1..];
    }
    Growth { samples, gap: history.gap() }
}

fn sizes(project: &Project, counts: impl Fn(&Path) -> bool) -> Sizes {
    let sources = project.shared().map(|file| &file.source).filter(|source| counts(&source.path));
    sources.map(|source| (source.name.clone(), Weight::of_file(source).bytes)).collect()
}
