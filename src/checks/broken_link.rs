use std::collections::{HashMap, HashSet};

use super::cited::Cited;
use super::locate::Verdict;
use super::{Check, Facts, Findings, Subject};
use crate::document::claims::{Origin, Stance};
use crate::finding::Evidence;
use crate::finding::Severity;
use crate::paths;
use crate::project::Source;
use crate::text::quote;

pub const CHECK: Check = Check {
    id: "broken-link",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A link to a file or a heading that does not exist",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let mut known_anchors = HashMap::new();
    for cited in facts.cited(|origin| origin == Origin::Link) {
        match (&cited.verdict, &cited.claim().anchor) {
            (Verdict::Unproved, _) => missing(facts, cited, out),
            (Verdict::Present(Some(path)), Some(anchor)) if paths::extension(path) == "md" => {
                let read = || {
                    facts
                        .project
                        .loader
                        .source(&facts.repo.absolute(path))
                        .map(|target| anchors(&target))
                };
                let anchors = known_anchors.entry(path).or_insert_with(read);
                // GitHub numbers the second heading of a name.
                let forms =
                    [anchor, anchor.trim_end_matches(|c: char| c.is_ascii_digit())].map(letters);
                if anchors
                    .as_ref()
                    .is_some_and(|anchors| !forms.iter().any(|form| anchors.contains(form)))
                {
                    let message = format!(
                        "{} has no heading {}; link to one that it has",
                        quote(path),
                        quote(&format!("#{anchor}"))
                    );
                    out.add(&cited.file, cited.claim().span.clone(), message)
                        .proved_by(Some(Evidence::in_file(path)));
                }
            }
            _ => cited.report_proved(facts, out),
        }
    }
}

/// A link promises a file, so the tree is proof enough.
fn missing(facts: &Facts, cited: &Cited, out: &mut Findings) {
    let claim = cited.claim();
    // A site's router, not the file system, answers for these.
    let is_route = claim.path.starts_with('/')
        || paths::extension(&claim.path) == "html"
        || paths::extension(&claim.path).is_empty() && !claim.is_dir;
    let is_lacking = cited.locator(facts.repo).exact.iter().any(|path| facts.repo.is_tracked(path));
    if is_route || is_lacking {
        return;
    }
    let advice =
        cited.near_twin(facts.repo).map_or("correct or remove the link".to_owned(), |twin| {
            format!("did you mean {}?", quote(&twin))
        });
    let finding = out.add(
        &cited.file,
        claim.span.clone(),
        format!("{} does not exist; {advice}", cited.written()),
    );
    if claim.stance != Stance::Asserts {
        finding.hint();
    }
}

/// Renderers differ on punctuation, so anchors are compared without it.
fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn anchors(file: &Source) -> HashSet<String> {
    let doc = &file.doc;
    let headings = doc.outline.headings.iter().map(|heading| heading.title.as_str());
    let lines = doc.lines().filter(|line| line.contains("# ") || line.contains("<h"));
    let explicit = ["id=\"", "name=\"", "id='", "name='", "{#"]
        .iter()
        .flat_map(|opener| doc.text().split(opener).skip(1));
    let explicit = explicit.filter_map(|rest| rest.split(['"', '\'', '}']).next());
    let untagged = lines.map(|line| line.split(['<', '>']).step_by(2).collect::<String>());
    headings
        .chain(explicit)
        .chain(["", "top", "readme"])
        .map(letters)
        .chain(untagged.map(|line| letters(&line)))
        .collect()
}
