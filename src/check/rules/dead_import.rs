use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Finding, Severity};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::{kilobytes, quote};
use crate::markdown::claims::{Claim, ClaimKind};
use crate::markdown::imports::FORGIVEN_PUNCTUATION;
use crate::project::cost::Weight;
use crate::project::{IMPORT_HOPS, Loaded, Reason, Source, is_importable};
use crate::proof::{Diagnostic, Proof};
use crate::repo::is_binary;

pub const CHECK: Check = Check {
    id: "dead-import",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "An @ import that loads nothing",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    if facts.project.agent().imports.is_none() {
        return;
    }
    let loadable: HashMap<&Path, &Loaded> = (facts.project.loadable().iter())
        .filter(|file| !file.is_hidden())
        .map(|file| (file.source.path.as_path(), file))
        .collect();
    // Fixes are applied together, so each is weighed with all of them.
    let results = facts.results(CHECK.id);
    let accounts = results.iter().filter_map(|result| result.diagnostic.as_ref());
    let all_added: HashMap<_, _> = accounts
        .flat_map(|it| added_by(facts, it))
        .map(|it| (it.path.clone(), it.doc.size()))
        .collect();
    let launch = facts.project.launch().iter().map(|file| file.source.doc.size());
    let overflows =
        launch.chain(all_added.into_values()).sum::<usize>() > facts.config.file_ceiling();
    for result in results.iter() {
        let (source, claim) = (&*result.file, result.claim());
        let (Some(file), ClaimKind::Import(written)) = (loadable.get(&*source.path), &claim.kind)
        else {
            continue;
        };
        let loader = &facts.project.loader;
        let diagnostic = match loader.resolve_import(source, written) {
            None if result.proof == Proof::Holds => ignored_type(facts, source, written),
            None => result.diagnostic.clone().map(|diagnostic| {
                let is_harmless = target_loads_anyway(facts, &diagnostic);
                diagnostic.doubted_if(is_harmless, "the file that it means loads in every session")
            }),
            Some(target) => {
                let real = facts.repo.real_path(&target);
                let real = real.filter(|real| real.starts_with(facts.repo.root()));
                if file.hops == IMPORT_HOPS && real.is_some_and(|it| !loadable.contains_key(&*it)) {
                    Some(too_deep(written))
                } else if loader.import_path(source, written) != Some(target) {
                    Some(forgiven_punctuation(source, claim))
                } else {
                    continue;
                }
            }
        };
        let result =
            diagnostic.map_or_else(|| result.clone(), |diagnostic| result.revised(diagnostic));
        if let (Some(finding), Some(diagnostic)) = (out.add_result(&result), &result.diagnostic) {
            weigh_fix(facts, diagnostic, overflows && is_at_launch(facts, source), finding);
        }
    }
}

/// The client's rules for imports are known, whichever project the file is in.
fn refused(message: String) -> Diagnostic {
    Diagnostic { is_intrinsic: true, ..Diagnostic::new(CHECK.id, message).in_closed_set() }
}

fn too_deep(written: &str) -> Diagnostic {
    refused(format!(
        "{} is five imports deep, and Claude Code stops at four; import it from higher up",
        quote(written)
    ))
}

fn ignored_type(facts: &Facts, source: &Source, written: &str) -> Option<Diagnostic> {
    let path = written.trim_end_matches(FORGIVEN_PUNCTUATION);
    let extension = paths::extension(path).to_lowercase();
    let target = facts.project.loader.import_path(source, path)?;
    if is_importable(path.as_ref())
        // Nobody expects a picture to load as text, so the `@` only points at it.
        || is_binary(path)
        || extension == "svg"
        || facts.repo.kind(&target) != Some(Kind::File)
    {
        return None;
    }
    let cure = if paths::is_markdown(path) {
        "give it the extension `.md`"
    } else {
        "name it without the `@`, and say when to read it"
    };
    Some(refused(format!(
        "{} loads nothing: Claude Code does not import {} files; {cure}",
        quote(&format!("@{written}")),
        quote(&format!(".{extension}"))
    )))
}

fn forgiven_punctuation(source: &Source, claim: &Claim) -> Diagnostic {
    let written = source.doc.slice(&claim.span);
    let (path, tail) = written.split_at(written.trim_end_matches(FORGIVEN_PUNCTUATION).len());
    let message = format!(
        "older versions of Claude Code read {} as part of the name, and load nothing; put a space before it",
        quote(tail)
    );
    Diagnostic {
        doubt: Some("today's Claude Code loads it"),
        edit: Some(Edit::replace(claim.span.clone(), format!("{path} {tail}"))),
        ..refused(message)
    }
}

/// Whether the file that a broken import means is part of the launch all the same.
fn target_loads_anyway(facts: &Facts, diagnostic: &Diagnostic) -> bool {
    let target = diagnostic.path.as_ref().map(|path| facts.repo.absolute(path));
    let target = target.and_then(|path| facts.project.loader.source(&path));
    target.is_some_and(|target| is_at_launch(facts, &target))
}

fn is_at_launch(facts: &Facts, file: &Source) -> bool {
    facts.project.launch().iter().any(|other| other.source.path == file.path)
}

/// The files that an import would load once it is fixed, and that the launch does not have yet.
fn added_by(facts: &Facts, diagnostic: &Diagnostic) -> Vec<Rc<Source>> {
    let (Some(target), Some(_)) = (&diagnostic.path, &diagnostic.edit) else { return Vec::new() };
    let mut added = facts.project.loader.with_imports(&facts.repo.absolute(target));
    added.retain(|file| !is_at_launch(facts, file));
    added
}

/// Says how much a fix loads, and leaves it to a person where that is more than can have been meant.
fn weigh_fix(facts: &Facts, diagnostic: &Diagnostic, overflows: bool, finding: &mut Finding) {
    let added = added_by(facts, diagnostic);
    if added.is_empty() {
        return;
    }
    let bytes = added.iter().map(|file| Weight::of_file(file).bytes).sum();
    finding.message += &format!("; fixing this loads {} more", kilobytes(bytes));
    let is_unscoped = |file: &Loaded| {
        matches!(file.reason, Reason::Rule { .. })
            && added.iter().any(|it| it.path == file.source.path)
    };
    if facts.project.loadable().iter().any(is_unscoped) {
        finding.message += ", and a rule for some files would load for all";
    } else if overflows && diagnostic.fixes_syntax {
        finding.message += ", and the launch would be over its budget";
    } else {
        return;
    }
    finding.suggestion = finding.fix.take().or(finding.suggestion.take());
}
