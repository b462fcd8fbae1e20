//! A file that the editor has open, and its findings in the editor's terms.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::base::finding::{Finding, Severity};
use crate::base::text::{Span, printable};

#[derive(Default)]
pub struct Buffer {
    pub uri: String,
    pub version: Option<i64>,
    pub path: PathBuf,
    /// Its project's root.
    pub root: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
    pub findings: Vec<Finding>,
    /// Why it could not be checked in full.
    pub read_errors: Vec<String>,
    /// Git ignores it, so under another name it might be committed.
    pub is_private: bool,
}

impl Buffer {
    pub fn new(uri: &str, version: Option<i64>, path: PathBuf, root: PathBuf, text: &str) -> Self {
        Self {
            uri: uri.to_owned(),
            version,
            path,
            root,
            text: text.to_owned(),
            line_starts: line_starts(text),
            ..Self::default()
        }
    }

    /// Lines count from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset) - 1
    }

    /// The protocol counts columns in UTF-16.
    pub fn range(&self, span: &Span) -> Value {
        let position = |offset: usize| {
            let offset = self.text.floor_char_boundary(offset);
            let line = self.line_of(offset);
            let character = self.text[self.line_starts[line]..offset].encode_utf16().count();
            json!({"line": line, "character": character})
        };
        json!({"start": position(span.start), "end": position(span.end)})
    }

    /// What a finding underlines, which is never more than the rest of one line.
    fn underlined(&self, finding: &Finding) -> Span {
        let start = self.text.floor_char_boundary(finding.span.start);
        let line_end =
            self.text[start..].find(['\r', '\n']).map_or(self.text.len(), |at| start + at);
        start..finding.span.end.min(line_end)
    }

    pub fn diagnostic(&self, finding: &Finding) -> Value {
        let severity = match finding.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Advice => 3,
        };
        json!({
            "range": self.range(&self.underlined(finding)),
            "severity": severity,
            "source": "evolve-md",
            "code": finding.check,
            "message": printable(&finding.message),
        })
    }

    /// The parameters of `textDocument/publishDiagnostics`.
    pub fn diagnostics(&self) -> Value {
        let read_error = |why: &String| {
            let (range, message) = (self.range(&(0..0)), printable(why));
            json!({"range": range, "severity": 3, "source": "evolve-md", "message": message})
        };
        let found = self.findings.iter().map(|finding| self.diagnostic(finding));
        let all: Value = found.chain(self.read_errors.iter().map(read_error)).collect();
        json!({"uri": self.uri, "version": self.version, "diagnostics": all})
    }
}

/// A line ends in LF, in CRLF or in CR.
fn line_starts(text: &str) -> Vec<usize> {
    let ends = memchr::memchr2_iter(b'\r', b'\n', text.as_bytes());
    let starts = ends.filter(|at| !text[*at..].starts_with("\r\n")).map(|at| at + 1);
    [0].into_iter().chain(starts).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_and_every_line_ending() {
        let text = "a\r\nb\rc\n😀é x";
        let buffer = Buffer::new("", None, PathBuf::new(), PathBuf::new(), text);
        let (start, end) = (json!({"line": 3, "character": 4}), json!({"line": 3, "character": 5}));
        assert_eq!(
            buffer.range(&(text.len() - 1..text.len())),
            json!({"start": start, "end": end})
        );
    }
}
