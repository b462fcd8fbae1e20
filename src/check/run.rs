//! Runs the checks that a request asks for.

use std::rc::Rc;

use super::rules::CHECKS;
use super::{Check, Facts, Findings, Request, Since, Subject};
use crate::base::finding::{Finding, Report};
use crate::project::{Project, Source};
use crate::repo::History;

/// Runs the checks, for the hook and for the command alike.
pub fn run(project: &Project, request: &Request) -> Report {
    let facts = Facts::new(project, request);
    let is_wanted = |check: &&Check| {
        let fits_files = request.files.is_none()
            || matches!(check.subject, Subject::Claims | Subject::Text | Subject::Safety);
        let is_chosen = match request.only {
            [] => !project.config().is_disabled(check.id),
            ids => ids.iter().any(|id| id == check.id),
        };
        fits_files
            && is_chosen
            && request.subjects.is_none_or(|subjects| subjects.contains(&check.subject))
    };
    let mut checks: Vec<&Check> = CHECKS.iter().filter(is_wanted).collect();
    // Claims may need history. If time runs out there, the quick checks have still run.
    checks.sort_by_key(|check| check.subject == Subject::Claims);
    if checks.iter().any(|check| check.subject == Subject::Claims) {
        History::new(project.repo()).read_ahead();
    }
    let mut report = Report::default();
    for check in checks {
        let mut findings = Findings::new(check, &facts);
        (check.run)(&facts, &mut findings);
        findings.finish(&mut report);
    }
    report.skipped.extend(facts.unchecked_files());
    report.sort();
    if let Some(base) = request.base {
        report.findings = new_findings(&report, Since { base, now: project }, request);
    }
    report
}

fn new_findings(report: &Report, since: Since, request: &Request) -> Vec<Finding> {
    let then = |files: &Vec<Rc<Source>>| {
        let mut origins: Vec<_> = files.iter().flat_map(|file| since.origins(file)).collect();
        origins.sort_by(|a, b| a.name.cmp(&b.name));
        origins.dedup_by(|a, b| a.name == b.name);
        origins
    };
    // An old fault may have moved in from outside the directory that is asked about.
    let files = request.files.as_ref().map(then);
    let old =
        run(since.base, &Request { files, within: "", base: None, settled: None, ..*request });
    since.new_findings(&old.findings, &report.findings).into_iter().cloned().collect()
}
