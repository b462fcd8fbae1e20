use std::collections::BTreeMap;

use super::{Check, Facts, Findings, Subject};
use crate::document::claims::SequenceClaim;
use crate::finding::Evidence;
use crate::finding::Severity;
use crate::paths;
use crate::project::Source;
use crate::text::{has_word, quote};

pub const CHECK: Check = Check {
    id: "stale-sequence",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A “latest” or “next” number that the tree has passed",
    run,
};

/// The numbered files of one directory.
type Series<'a> = BTreeMap<u64, &'a str>;

fn run(facts: &Facts, out: &mut Findings) {
    for file in facts.files() {
        for claim in &file.doc.claims().sequences {
            let Ok(number) = claim.digits.parse::<u64>() else { continue };
            let candidates = series_meant(facts, file, claim, number);
            let is_passed = |last: u64| last > number || claim.is_next && last == number;
            let lasts: Vec<_> =
                candidates.iter().filter_map(|series| series.last_key_value()).collect();
            if let Some((_, path)) =
                lasts.first().filter(|_| lasts.iter().all(|(last, _)| is_passed(**last)))
            {
                let role = if claim.is_next { "is taken" } else { "is no longer the latest" };
                let message = format!(
                    "{} {role}: the series has reached {}; point to the directory instead",
                    quote(file.doc.slice(&claim.span)),
                    quote(path)
                );
                out.add(file, claim.span.clone(), message).proved_by(Some(Evidence::in_file(path)));
            }
        }
    }
}

/// Numbers are compared within a directory. These are the ones that the claim may be about.
fn series_meant<'a>(
    facts: &Facts<'a>,
    file: &Source,
    claim: &SequenceClaim,
    number: u64,
) -> Vec<Series<'a>> {
    let mut by_dir: BTreeMap<&str, Series> = BTreeMap::new();
    for path in facts.repo.tree().files_below(file.home()) {
        let Some(rest) = paths::name(path).strip_prefix(&claim.prefix) else { continue };
        let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
        if let Some(own) = digits
            .parse()
            .ok()
            .filter(|_| !claim.prefix.is_empty() || digits.len() == claim.digits.len())
        {
            by_dir.entry(paths::parent(path)).or_default().insert(own, path);
        }
    }
    let line = file.doc.line(claim.span.start).to_lowercase();
    let mentions = |dir: &str| {
        dir.split('/')
            .filter(|part| !part.is_empty() && has_word(&line, &part.to_lowercase()))
            .count()
    };
    let most = by_dir.keys().map(|dir| mentions(dir)).max().unwrap_or(0);
    by_dir.retain(|dir, _| mentions(dir) == most);
    if by_dir.len() > 1 || claim.prefix.is_empty() {
        by_dir.retain(|_, series| {
            series.contains_key(&number)
                || claim.is_next && series.contains_key(&number.saturating_sub(1))
        });
    }
    by_dir.into_values().collect()
}
