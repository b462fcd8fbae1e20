//! How large the launch files were over the project's history.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::Project;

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
    let size = |moment| {
        // A link and its target are one text in the work tree.
        let texts: BTreeSet<_> =
            names.iter().filter_map(|name| repo.text_at(moment, name)).collect();
        texts.iter().map(|text| text.len() - text.matches("\r\n").count()).sum()
    };
    let date = |moment| repo.git().ok()?.date(repo.history().commit(moment)?);
    let first = repo.start_of(|moment| size(moment) > 0);
    let moments = (1..=first).rev().step_by(first.div_ceil(MOST_SAMPLES).max(1));
    let mut samples: Vec<Sample> = moments
        .filter_map(|moment| Some(Sample { date: date(moment)?, bytes: size(moment) }))
        .collect();
    samples.push(Sample { date: project.env().today(), bytes: size(0) });
    // Commit dates can run backwards.
    (1..samples.len()).for_each(|at| samples[at].date = samples[at].date.max(samples[at - 1].date));
    samples
}
