use std::collections::HashSet;

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Evidence, Severity};
use crate::base::paths;
use crate::base::text::{count, quote};
use crate::project::Source;
use crate::project::copies::{self, Divergence, Side};

pub const CHECK: Check = Check {
    id: "diverged-copy",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "Two files that were copies of each other, until a change reached only one",
    run,
};

/// Characters that are shown before the first difference between two lines.
const LEAD: usize = 30;

fn run(facts: &Facts, out: &mut Findings) {
    let mut reported = HashSet::new();
    for pair in copies::pairs(facts.project) {
        match copies::divergence(&facts.history(), pair) {
            Ok(Some(Divergence { change, sides: [one, other] })) => {
                // The copy that the changes reached least is the one that is behind.
                let changes = |own: &Side, other: &Side| own.added.len() + other.kept.len();
                let is_ahead = changes(&one, &other) > changes(&other, &one);
                let (behind, ahead) = if is_ahead { (other, one) } else { (one, other) };
                if reported.insert(&behind.source.name) {
                    report(facts, &behind, &ahead, facts.history().evidence(change), out);
                }
            }
            Ok(None) => {}
            Err(unknown) => out.skip(unknown.to_string()),
        }
    }
}

fn report(facts: &Facts, behind: &Side, ahead: &Side, evidence: Evidence, out: &mut Findings) {
    let (source, other) = (behind.source, ahead.source);
    let (kept, added) = (behind.kept.first().copied(), ahead.added.first().copied());
    let line_there = |line: &str| other.doc.line_number(other.doc.span_of(line).start);
    let difference = match (kept, added) {
        (Some(kept), Some(added)) if are_alike(kept, added) => {
            let (here, there) = from_first_difference(kept, added);
            format!(
                "this says {}, and its line {} says {}",
                quote(here),
                line_there(added),
                quote(there)
            )
        }
        (Some(_), _) => "it no longer has this line".to_owned(),
        (None, Some(added)) => {
            format!("only it has {}, at line {}", quote(added), line_there(added))
        }
        (None, None) => return,
    };
    let import = import_of(facts, source, other);
    let cure = match (&import, &source.role.skill, &other.role.skill) {
        (Some(import), ..) => format!("keep one text there, and {} here", quote(import)),
        (None, Some(_), Some(_)) => "keep one folder, and make the other a link to it".to_owned(),
        _ => "keep one file, and make the other a link to it".to_owned(),
    };
    let differing =
        behind.kept.len().max(ahead.added.len()) + behind.added.len().max(ahead.kept.len());
    let message = format!(
        "this was a copy of {} until they came apart {}, and differs in {}: {difference}; carry the changes over, or {cure}",
        quote(&other.name),
        evidence.when(),
        count(differing, "line"),
    );
    let finding = match kept {
        Some(line) => out.add(source, source.doc.span_of(line), message),
        None => out.add_whole(source, message),
    };
    finding
        .about(&other.name)
        .proved_by(Some(Evidence { path: Some(other.name.clone()), ..evidence }));
    // Replacing the file would lose any line of its own.
    if let Some(import) = import.filter(|_| behind.added.is_empty() && behind.has_no_other_line) {
        let whole = source.doc.text().trim_start_matches('\u{feff}').trim_end();
        finding.suggest(Edit::replace(source.doc.span_of(whole), import));
    }
}

/// The import with which one file would load the other, where its agent follows imports.
fn import_of(facts: &Facts, source: &Source, other: &Source) -> Option<String> {
    let mut loading = facts.project.files().iter().filter(|file| !file.is_hidden());
    let can_import = facts.project.agent().imports.is_some()
        && loading.any(|file| file.source.path == source.path)
        && other.name.ends_with(".md");
    can_import
        .then(|| format!("@{}", paths::relative(source.dir(), &other.name).replace(' ', "\\ ")))
}

/// Whether one line is an edit of the other: they share half of their words.
fn are_alike(one: &str, other: &str) -> bool {
    let words: HashSet<&str> = other.split_whitespace().collect();
    let shared = one.split_whitespace().filter(|word| words.contains(word)).count();
    2 * shared >= one.split_whitespace().count()
}

/// Both lines, from a little before they differ, since a quotation is cut short.
fn from_first_difference<'a>(one: &'a str, other: &'a str) -> (&'a str, &'a str) {
    let same = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let before = &one[..one.floor_char_boundary(same.saturating_sub(LEAD))];
    let start = before.rfind(' ').map_or(before.len(), |space| space + 1);
    (&one[start..], &other[start..])
}
