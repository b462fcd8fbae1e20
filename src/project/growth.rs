//! How large the launch files were over the project's history.

use std::collections::BTreeSet;
use std::rc::Rc;

use jiff::civil::Date;

use super::Project;
use crate::repo::{History, When};

const MOST_SAMPLES: usize = 150;

pub struct Sample {
    pub date: Date,
    pub bytes: usize,
}

/// Oldest first, from the first commit that had one of them to the work tree.
pub fn sizes(project: &Project) -> Vec<Sample> {
    let repo = project.repo();
    let shared =
        project.shared().flat_map(|file| [file.source.name.clone(), repo.display(&file.seen_as)]);
    let names: BTreeSet<String> = shared.collect();
    let (history, mut samples) = (History::new(repo), Vec::new());
    let size = |when| {
        // A link and its target are one text. The chart does without what cannot be read.
        let read = |name: &String| match when {
            When::Now => repo.text(name).map(Rc::from),
            When::At(commit) => Some(history.version(commit, name).ok()??.1),
        };
        let texts: BTreeSet<Rc<str>> = names.iter().filter_map(read).collect();
        texts.iter().map(|text| text.len() - text.matches("\r\n").count()).sum()
    };
    if let (Ok(chain), Ok(git)) = (history.main_line(), repo.git()) {
        let first = chain.partition_point(|commit| size(When::At(*commit)) > 0);
        for commit in chain[..first].iter().rev().step_by(first.div_ceil(MOST_SAMPLES).max(1)) {
            let bytes = size(When::At(*commit));
            samples.extend(git.date(*commit).map(|date| Sample { date, bytes }));
        }
    }
    samples.push(Sample { date: project.env().today(), bytes: size(When::Now) });
    // Commit dates can run backwards.
    (1..samples.len()).for_each(|at| samples[at].date = samples[at].date.max(samples[at - 1].date));
    samples
}
