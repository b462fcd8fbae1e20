use std::collections::BTreeMap;

use super::citation::said_since;
use super::{Check, Facts, Findings, Subject};
use crate::document::claims::{Stance, SymbolClaim};
use crate::finding::Evidence;
use crate::finding::Severity;
use crate::project::Source;
use crate::repo::{Moment, OUT_OF_TIME};
use crate::text::{has_word, quote};

pub const CHECK: Check = Check {
    id: "missing-symbol",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A name or flag that the code once declared and now holds nowhere",
    run,
};

type Citations<'a> = Vec<(&'a Source, &'a SymbolClaim)>;

fn run(facts: &Facts, out: &mut Findings) {
    let repo = facts.repo;
    let mut cited: BTreeMap<&str, Citations> = BTreeMap::new();
    for file in facts.files() {
        for claim in &file.doc.claims().symbols {
            cited.entry(file.doc.slice(&claim.span)).or_default().push((file, claim));
        }
    }
    if cited.is_empty() || repo.tree().gap.is_some() {
        return;
    }
    if repo.tree().is_sparse {
        return out
            .skip("sparse checkout, so not all code is here; run `git sparse-checkout disable`");
    }
    let names: Vec<&str> = cited.keys().copied().collect();
    let Some(held) = repo.holds(&names) else { return out.skip(OUT_OF_TIME) };
    let since = |name: &str| {
        cited[name]
            .iter()
            .map(|(file, claim)| said_since(repo, file, &claim.span))
            .max()
            .unwrap_or(0)
    };
    let absent: Vec<(&str, Moment)> = names
        .iter()
        .zip(held)
        .filter(|(_, is_held)| !is_held)
        .map(|(name, _)| (*name, since(name)))
        .collect();
    if absent.is_empty() {
        return;
    }
    let declarations = repo.declarations(&absent);
    if declarations.len() < absent.len() {
        out.skip_without_history();
    }
    if !declarations.is_empty() {
        repo.witness_code();
    }
    for (name, declaration) in &declarations {
        let path = &declaration.path;
        let ended = repo.end_of(declaration.at, |moment| {
            repo.text_at(moment, path).is_some_and(|text| has_word(&text, name))
        });
        let evidence = Evidence { path: Some(path.clone()), ..repo.evidence(ended) };
        let message = format!(
            "{} is nowhere in the code; it left {} {}",
            quote(name),
            quote(path),
            evidence.when()
        );
        let is_generated = ["get", "set", "is"].iter().any(|verb| name.starts_with(verb))
            && repo.text(path).is_some_and(|text| text.contains("import lombok."));
        for (file, claim) in &cited[name.as_str()] {
            let finding =
                out.add(file, claim.span.clone(), &message).proved_by(Some(evidence.clone()));
            // Parsers compose flags, so one may work without being spelled anywhere.
            let is_later = claim.stance != Stance::Asserts
                && said_since(repo, file, &claim.span) <= ended
                && ended > 0;
            if name.starts_with('-') || is_later || is_generated {
                finding.hint();
            }
        }
    }
}
