//! Findings as SARIF and as GitHub annotations.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::manual;
use crate::base::finding::{Finding, Report, Severity};
use crate::base::text::printable;
use crate::check::CHECKS;

const URI_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn sarif(report: &Report) -> String {
    let level =
        |severity| if severity == Severity::Advice { "note" } else { Severity::name(severity) };
    let rules = CHECKS.iter().map(|check| {
        let entry = manual::entry(check.id).unwrap_or(check.about);
        json!({
            "id": check.id,
            "shortDescription": {"text": check.about},
            "fullDescription": {"text": format!("{}.", check.about)},
            "help": {"text": entry, "markdown": entry},
            "defaultConfiguration": {"level": level(check.severity)},
        })
    });
    let result = |finding: &Finding| {
        let place = json!({
            "artifactLocation": {"uri": utf8_percent_encode(&finding.path(), URI_PATH).to_string(), "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": finding.line, "startColumn": finding.column},
        });
        json!({"ruleId": finding.check, "level": level(finding.severity), "message": sarif_text(&finding.message), "locations": [{"physicalLocation": place}]})
    };
    let notices = report.skipped.iter().map(|skipped| {
        let message = sarif_text(&format!("{} skipped: {}", skipped.check, skipped.reason));
        json!({"level": "note", "message": message})
    });
    let run = json!({
        "tool": {"driver": {"name": "evolve-md", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notices.collect::<Value>()}],
        "results": report.findings.iter().map(result).collect::<Value>(),
    });
    let log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]});
    format!("{log:#}\n")
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn sarif_text(message: &str) -> Value {
    json!({"text": message.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

/// Escapes text for a workflow command. The runner also acts on `##[command]` anywhere in a line.
fn escape(text: &str) -> String {
    printable(text).replace('%', "%25").replace("##[", "## [")
}

/// A GitHub annotation. `place` is a file, a line and a column.
pub fn annotation(level: &str, title: &str, place: (&str, usize, usize), message: &str) -> String {
    let (file, line, column) = place;
    let file = escape(file).replace(':', "%3A").replace(',', "%2C");
    format!("::{level} file={file},line={line},col={column},title={title}::{}\n", escape(message))
}

/// `note` is about the run as a whole.
pub fn github(report: &Report, note: Option<&str>) -> String {
    let annotation = |finding: &Finding| {
        let level =
            if finding.severity == Severity::Advice { "notice" } else { finding.severity.name() };
        // Repeat the location: GitHub shows only ten annotations per level, and the log has no locations.
        let message = format!("{} ({}{})", finding.message, finding.path(), finding.line_suffix());
        annotation(level, &finding.check, (&finding.path(), finding.line, finding.column), &message)
    };
    let notices = report.skipped.iter().map(|skipped| {
        format!("::notice title={} skipped::{}\n", skipped.check, escape(&skipped.reason))
    });
    let note = note.map(|note| format!("::notice::{}\n", escape(note)));
    report.findings.iter().map(annotation).chain(notices).chain(note).collect()
}
