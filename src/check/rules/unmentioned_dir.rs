use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::{has_word, list};

pub const CHECK: Check = Check {
    id: "unmentioned-dir",
    severity: Severity::Advice,
    about: "A directory missing from a layout that names most of the others",
    subject: Subject::Project,
    run,
};

/// Names that explain themselves.
const SELF_EVIDENT: [&str; 7] = ["docs", "doc", "test", "tests", "example", "examples", "scripts"];

/// Fewer named directories than this are passing mentions, not a layout.
const LEAST_NAMED: usize = 3;

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.config.layout_drift {
        return;
    }
    let Some(file) = facts.root_file() else { return };
    let (tree, text) = (facts.repo.tree(), facts.root_text());
    let is_shared = |path: &&str| facts.repo.head().is_none() || facts.repo.is_tracked(path);
    let least_files = facts.config.drift_min_files;
    let mut dirs = facts.top_dirs();
    dirs.retain(|dir| {
        !SELF_EVIDENT.contains(dir)
            && tree.files_below(dir).filter(is_shared).take(least_files).count() == least_files
    });
    let is_listed = |dir: &&&str| {
        has_word(text, &format!("{}/", dir.to_lowercase()))
            || text.contains(&format!("`{}`", dir.to_lowercase()))
    };
    let listed = dirs.iter().filter(is_listed).count();
    let missing: Vec<String> = dirs
        .iter()
        .filter(|dir| !has_word(text, &dir.to_lowercase()))
        .map(|dir| format!("{dir}/"))
        .collect();
    if !missing.is_empty() && listed >= LEAST_NAMED && listed * 3 >= dirs.len() * 2 {
        let message = format!(
            "the layout names {listed} of {} top-level directories; add a line for {}",
            dirs.len(),
            list(&missing, 6)
        );
        out.add_whole(&file, message).about(missing.join(", "));
    }
}
