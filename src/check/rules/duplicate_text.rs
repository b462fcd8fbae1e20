use std::collections::{BTreeMap, HashMap};

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Fix, Severity};
use crate::base::text::{Span, count, kilobytes, quote};
use crate::markdown::repeats;
use crate::project::{Loaded, Source};

pub const CHECK: Check = Check {
    id: "duplicate-text",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "The same text is loaded twice",
    run,
};

/// A file that does not load at launch is reported only if it repeats this many bytes.
const MIN_BYTES_IN_LATER_FILE: usize = 400;

fn run(facts: &Facts, out: &mut Findings) {
    let is_own = |file: &&Loaded| !file.is_hidden() && !file.source.role.is_installed;
    let files = || facts.project.files().iter().filter(is_own);
    files().for_each(|file| within(&file.source, out));

    let at_launch =
        |source: &Source| facts.project.launch().iter().any(|file| file.source.path == source.path);
    let (first, later): (Vec<&Source>, Vec<&Source>) =
        files().map(|file| &*file.source).partition(|source| at_launch(source));
    let mut said: HashMap<String, &Source> = HashMap::new();
    for (index, source) in first.iter().chain(&later).enumerate() {
        let (is_first, mut repeated) = (index < first.len(), BTreeMap::<&str, Vec<Span>>::new());
        for (text, span) in repeats::distinctive(&source.doc) {
            match said.get(&text) {
                Some(other) if other.path != source.path => {
                    repeated.entry(&other.name).or_default().push(span)
                }
                None if is_first => drop(said.insert(text, source)),
                _ => {}
            }
        }
        for (other, spans) in repeated {
            let bytes = spans.iter().map(|span| source.doc.size_of(span)).sum();
            if is_first || bytes >= MIN_BYTES_IN_LATER_FILE {
                let message = format!(
                    "repeats {} ({}) of {}, which every session loads; keep one copy",
                    count(spans.len(), "passage"),
                    kilobytes(bytes),
                    quote(other)
                );
                out.add(source, spans[0].clone(), message).about(other);
            }
        }
    }
}

fn within(source: &Source, out: &mut Findings) {
    for repeat in repeats::within(&source.doc) {
        let times = if repeat.copies.len() == 1 {
            "twice".to_owned()
        } else {
            format!("{} times", repeat.copies.len() + 1)
        };
        let message = format!(
            "the text at line {} is in this file {times}; keep one copy",
            source.doc.line_number(repeat.first.start)
        );
        let finding = out.add(source, repeat.copies[0].clone(), message);
        if !repeat.is_redundant {
            finding.hint();
        } else if source.secrets.is_empty() {
            // Two different credentials look alike once masked, so offer no fix in a file with any.
            // The fix is never safe, since either copy could be the one to keep.
            finding.offer(Fix::delete(repeat.copies), false);
        }
    }
}
