use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::paths::extension;
use crate::base::text::kilobytes;

pub const CHECK: Check = Check {
    id: "empty-log",
    severity: Severity::Advice,
    about: "A busy project whose lessons go only into docs that do not load",
    subject: Subject::Project,
    run,
};

/// The instruction file counts as at least this many bytes, so that an empty one has a ratio too.
const SMALLEST_FILE: usize = 102;

fn run(facts: &Facts, out: &mut Findings) {
    if facts.has_entries() {
        return;
    }
    let Some(file) = facts.root_file() else { return };
    // Large docs are normal. They matter only where a log was set up and left empty.
    if file.doc.log().is_none() && !facts.request.hints {
        return;
    }
    let tree = facts.repo.tree();
    let docs = tree.files_below("docs").chain(tree.files_below("doc"));
    let prose = docs.filter(|path| ["md", "adoc", "rst"].contains(&extension(path)));
    let bytes: usize = prose.filter_map(|path| facts.repo.size(path)).sum();
    let least = facts.config.empty_log_commits;
    let is_busy = || {
        let history = facts.repo.git().ok().zip(facts.repo.head());
        history.is_some_and(|(git, head)| git.count_commits(head, least) >= least)
    };
    if bytes as f64 >= facts.config.empty_log_docs_ratio * file.doc.size().max(SMALLEST_FILE) as f64
        && is_busy()
    {
        let message = format!(
            "nothing is logged after {least} or more commits, while the docs, which do not load, hold {}; record what every session should know with `evolve-md note`",
            kilobytes(bytes)
        );
        match file.doc.log() {
            Some(log) => out.add(&file, log.heading(), message),
            None => out.add_whole(&file, message).hint(),
        };
    }
}
