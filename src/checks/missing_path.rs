use super::cited::Cited;
use super::locate::Verdict;
use super::{Check, Facts, Findings, Subject};
use crate::document::claims::{Origin, Stance};
use crate::finding::Severity;
use crate::paths;
use crate::text::quote;

pub const CHECK: Check = Check {
    id: "missing-path",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A cited file or directory that was moved or deleted",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let all: Vec<&Cited> =
        facts.cited(|origin| !matches!(origin, Origin::Link | Origin::Script)).collect();
    for (index, cited) in all.iter().enumerate() {
        let is_layout = cited.claim().is_dir || cited.claim().origin == Origin::Diagram;
        let skips_layout = !facts.config.layout_drift
            || cited.file.doc.suppressions().covers_file("unmentioned-dir");
        if is_layout && skips_layout {
            continue;
        }
        cited.report_proved(facts, out);
        if facts.request.hints && matches!(cited.verdict, Verdict::Unproved) {
            suspect(facts, cited, is_odd_one_out(&all, index), out);
        }
    }
}

/// A path that never existed is suspicious beside a near twin, or in a directory of the project.
fn suspect(facts: &Facts, cited: &Cited, has_company: bool, out: &mut Findings) {
    let claim = cited.claim();
    let extension = paths::extension(&claim.path);
    let is_file =
        (1..=5).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase());
    let is_path = claim.is_dir || is_file && (claim.is_nested() || claim.origin != Origin::Prose);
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
        None if has_company => {
            format!("{} does not exist, unlike the paths around it", cited.written())
        }
        None => return,
    };
    out.add(&cited.file, claim.span.clone(), message).hint();
}

/// Whether a path is drawn or listed among others that do exist.
fn is_odd_one_out(all: &[&Cited], index: usize) -> bool {
    const REACH: usize = 3;
    let line = |cited: &Cited| cited.file.doc.line_number(cited.claim().span.start);
    let this = all[index];
    let is_peer = |other: &&&Cited| {
        other.file.name == this.file.name
            && other.claim().origin == this.claim().origin
            && line(other).abs_diff(line(this)) <= REACH
    };
    let peers: Vec<_> = all[index.saturating_sub(REACH)..all.len().min(index + REACH + 1)]
        .iter()
        .filter(is_peer)
        .collect();
    let present = peers.iter().filter(|peer| matches!(peer.verdict, Verdict::Present(_))).count();
    present >= 2 && present + 1 == peers.len()
}
