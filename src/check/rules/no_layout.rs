use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::{has_any_word, has_word, list};

pub const CHECK: Check = Check {
    id: "no-layout",
    severity: Severity::Advice,
    about: "A project with many directories, and no word on what is where",
    subject: Subject::Project,
    run,
};

const LAYOUT_WORDS: &[&str] = &[
    "architecture",
    "layout",
    "structure",
    "directory",
    "directories",
    "modules",
    "components",
    "the shape",
    "how it fits",
    "how it works",
    "how it runs",
    "key files",
];

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.config.coverage {
        return;
    }
    let Some(file) = facts.root_file() else { return };
    let (dirs, text) = (facts.top_dirs(), facts.root_text());
    let named = dirs.iter().filter(|dir| has_word(text, &dir.to_lowercase())).count();
    if dirs.len() >= facts.config.layout_min_dirs
        && named * 2 < dirs.len()
        && !has_any_word(text, LAYOUT_WORDS)
    {
        let message = format!(
            "nothing says what is where among {}; add a line for each that matters",
            list(&dirs, 5)
        );
        out.add_whole(&file, message);
    }
}
