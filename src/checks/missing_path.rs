use super::cited::Cited;
use super::locate::Verdict;
use super::{Check, Facts, Findings, Subject};
use crate::document::claims::{Origin, Stance};
use crate::finding::Severity;
use crate::store::paths;
use crate::text::quote;

pub const CHECK: Check = Check {
    id: "missing-path",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A cited file or directory that was moved or deleted",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for cited in facts.cited(|origin| !matches!(origin, Origin::Link | Origin::Script)) {
        let is_layout = cited.claim().is_dir || cited.claim().origin == Origin::Diagram;
        let skips_layout = !facts.config.layout_drift
            || cited.file.doc.suppressions().covers_file("unmentioned-dir");
        if is_layout && skips_layout {
            continue;
        }
        cited.report_proved(facts, out);
        if facts.request.hints && matches!(cited.verdict, Verdict::Unproved) {
            suspect(facts, cited, out);
        }
    }
}

/// A path that never existed is suspicious beside a near twin, or in a directory of the project.
fn suspect(facts: &Facts, cited: &Cited, out: &mut Findings) {
    let claim = cited.claim();
    let is_path = claim.is_dir
        || !paths::extension(&claim.path).is_empty()
            && (claim.is_nested() || claim.origin != Origin::Prose);
    if claim.stance != Stance::Asserts || !is_path {
        return;
    }
    let has_home =
        || cited.home_dir(facts.repo).is_some_and(|dir| !dir.is_empty() && claim.is_nested());
    let message = match cited.near_twin(facts.repo) {
        Some(twin) => format!("{} does not exist; did you mean {}?", cited.written(), quote(&twin)),
        None if has_home() => {
            format!("{} does not exist, though its directory does", cited.written())
        }
        None => return,
    };
    out.add(&cited.file, claim.span.clone(), message).hint();
}
