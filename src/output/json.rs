//! The public JSON of findings. Fields may be added here, and never renamed or removed.

use std::ops::Range;

use serde::Serialize;
use serde_json::json;

use crate::base::finding::{self, Action, Fix, Position, Report};
use crate::review::queue::Coverage;

pub fn check(report: &Report, coverage: Option<&Coverage>, touched: Option<usize>) -> String {
    let findings: Vec<JsonFinding> = report.findings.iter().map(JsonFinding::from).collect();
    let skipped =
        report.skipped.iter().map(|it| JsonSkipped { check: &it.check, reason: &it.reason });
    let mut all = json!({"version": 1, "findings": findings, "skipped": Vec::from_iter(skipped)});
    if let Some(coverage) = coverage {
        all["coverage"] = super::review::coverage_json(coverage);
    }
    if let Some(touched) = touched {
        all["touched"] = json!(touched);
    }
    format!("{all:#}\n")
}

#[derive(Serialize)]
pub(super) struct JsonFinding<'a> {
    check: &'a str,
    severity: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<&'a str>,
    file: &'a str,
    line: usize,
    column: usize,
    text: &'a str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<JsonEvidence<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<JsonFix<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<JsonFix<'a>>,
}

#[derive(Serialize)]
struct JsonEvidence<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    uncommitted: bool,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    replacement: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<JsonRange>,
    /// Further text to replace in the same way. Applying only `range` is harmless.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    more_ranges: Vec<JsonRange>,
    /// `replacement` is a new name for the file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rename: bool,
}

#[derive(Serialize)]
struct JsonRange {
    start: JsonPosition,
    end: JsonPosition,
}

#[derive(Serialize)]
struct JsonPosition {
    line: usize,
    column: usize,
}

#[derive(Serialize)]
struct JsonSkipped<'a> {
    check: &'a str,
    reason: &'a str,
}

impl<'a> From<&'a finding::Finding> for JsonFinding<'a> {
    fn from(finding: &'a finding::Finding) -> Self {
        Self {
            check: &finding.check,
            severity: finding.severity.name(),
            project: finding.project.as_deref(),
            file: &finding.file,
            line: finding.line,
            column: finding.column,
            text: &finding.text,
            message: &finding.message,
            evidence: finding.evidence.as_ref().map(|evidence| JsonEvidence {
                commit: evidence.commit.as_deref(),
                date: evidence.date.as_deref(),
                path: evidence.path.as_deref(),
                uncommitted: evidence.uncommitted,
            }),
            fix: finding.fix.as_ref().map(JsonFix::from),
            suggestion: finding.suggestion.as_ref().map(JsonFix::from),
        }
    }
}

impl<'a> From<&'a Fix> for JsonFix<'a> {
    fn from(fix: &'a Fix) -> Self {
        let mut ranges = fix.ranges.iter().map(JsonRange::from);
        Self {
            replacement: &fix.replacement,
            range: ranges.next(),
            more_ranges: ranges.collect(),
            rename: fix.action == Action::RenameFile,
        }
    }
}

impl From<&Range<Position>> for JsonRange {
    fn from(range: &Range<Position>) -> Self {
        let point = |Position { line, column }| JsonPosition { line, column };
        Self { start: point(range.start), end: point(range.end) }
    }
}
