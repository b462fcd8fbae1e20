use aho_corasick::AhoCorasick;
use once_cell::sync::Lazy;
use regex::bytes::Regex;

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::quote;

pub const CHECK: Check = Check {
    id: "recurrence",
    severity: Severity::Advice,
    about: "The docs count how often one mistake has happened",
    subject: Subject::Project,
    run,
};

const MAX_FILES: usize = 3;

/// "The second time you run it" is an instruction. A count is a complaint only with a
/// subject like "this is" before it, or a perfect or past tense after it.
static COMPLAINT: Lazy<Regex> = Lazy::new(|| {
    let nth = r"(?:second|third|fourth|fifth|sixth|nth|umpteenth|[2-9](?:nd|rd|th)|[1-9][0-9]+(?:st|nd|rd|th))";
    let trouble = r"(?:bit|bitten|broke|broken|hit|happened|burned|burnt|tripped|caught|failed|regressed|forgot|forgotten)";
    let pattern = format!(
        r"(?i-u)\b(?:(?:this is|this was|that's|that is|that was) (?:now )?the {nth} time|the {nth} time (?:we've|we have|i've|this has|it has|(?:we|i|this|it|that) {trouble})|{trouble} (?:[a-z]+ ){{0,3}}for the {nth} time|for the (?:nth|umpteenth) time|same mistake again|this keeps happening)\b"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

fn run(facts: &Facts, out: &mut Findings) {
    let Some(main) = facts.root_file() else { return };
    if !facts.config.docs_recurrence || main.doc.suppressions().covers_file(CHECK.id) {
        return;
    }
    // Compiling the regex costs more than reading most projects' docs.
    let cues = ["nd time", "rd time", "th time", "mistake again", "keeps happening"];
    let cue =
        AhoCorasick::builder().ascii_case_insensitive(true).build(cues).expect("the cues are few");
    let tree = facts.repo.tree();
    let docs = tree.files_below("docs").chain(tree.files_below("doc"));
    let pages = docs.filter(|path| path.ends_with(".md"));
    let suspects =
        pages.filter(|path| facts.repo.text(path).is_some_and(|text| cue.is_match(&text)));
    let complaints = suspects.filter_map(|path| {
        let page = facts.project.loader.source(&facts.repo.absolute(path))?;
        let doc = &page.doc;
        let is_open = |at: usize| {
            let is_quoted = doc.text()[..at].ends_with(['"', '“']);
            !is_quoted
                && !doc.is_opaque(at)
                && !doc.suppressions().covers(CHECK.id, doc.line_number(at))
        };
        let found = COMPLAINT.find_iter(doc.text().as_bytes()).find(|it| is_open(it.start()))?;
        let span = found.range();
        Some((page, span))
    });
    for (page, span) in complaints.take(MAX_FILES) {
        let message = format!(
            "{} counts a repeated mistake in a file that does not load; one line in the instructions would prevent the next",
            quote(page.doc.slice(&span))
        );
        out.add(&page, span, message);
    }
}
