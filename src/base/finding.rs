//! What a check reports, and the edits that fix it.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::paths;
use crate::base::text::Span;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Advice,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Advice => "advice",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub check: String,
    pub severity: Severity,
    /// The real file, relative to the project root.
    pub file: String,
    /// That root as the user named it, in a run over several projects.
    pub project: Option<String>,
    /// It is about the file and not a place in it. The line and the column are then 1.
    pub is_whole_file: bool,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The cited token as written.
    pub text: String,
    pub message: String,
    pub evidence: Option<Evidence>,
    /// An edit that `--fix` applies.
    pub fix: Option<Fix>,
    /// An edit that is likely right, for a person to confirm. `--fix` never applies it.
    pub suggestion: Option<Fix>,
    pub span: Span,
    /// The source line to show, with any credential masked.
    pub excerpt: Option<Excerpt>,
    /// Suspicious but unproved.
    pub is_hint: bool,
    /// It proves a claim false. A drifted number or an exceeded budget does not.
    pub is_falsehood: bool,
    /// It is in a file that only other agents read.
    pub is_for_others: bool,
    /// Its file is read when a session starts.
    pub is_at_launch: bool,
    /// It is about something that the text says, and not about how the file loads or what it holds.
    pub is_of_a_claim: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub line: String,
    pub marked: Span,
}

impl Finding {
    /// A key for the finding that does not depend on its line number.
    pub fn identity(&self) -> String {
        format!("{}\0{}\0{}", self.check, self.file, self.text)
    }

    /// What the message says is wrong, without its quotations, its numbers and its advice.
    pub fn message_pattern(&self) -> String {
        let unquoted: String = self.message.split('`').step_by(2).collect();
        unquoted.chars().take_while(|c| *c != ';').filter(|c| c.is_alphabetic()).collect()
    }

    /// The file's path, with its project's before it in a run over several projects.
    pub fn path(&self) -> String {
        match &self.project {
            Some(root) if !self.file.starts_with(['/', '~']) => paths::child(root, &self.file),
            _ => self.file.clone(),
        }
    }

    /// `:12`, to follow the file's name; nothing for a whole file.
    pub fn line_suffix(&self) -> String {
        if self.is_whole_file { String::new() } else { format!(":{}", self.line) }
    }

    pub fn hint(&mut self) -> &mut Self {
        self.is_hint = true;
        self.rated(Severity::Advice)
    }

    pub fn rated(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    /// Sets `text`, where the marked span alone would not name the subject.
    pub fn about(&mut self, text: impl Into<String>) -> &mut Self {
        self.text = text.into();
        self
    }

    /// For a line that is not safe to show.
    pub fn without_excerpt(&mut self) -> &mut Self {
        self.excerpt = None;
        self
    }

    pub fn proved_by(&mut self, evidence: Option<Evidence>) -> &mut Self {
        self.evidence = evidence;
        self
    }

    /// Offers a certain replacement for the marked text.
    pub fn replace_with(&mut self, replacement: impl Into<String>) -> &mut Self {
        self.fix_by(Edit::replace(self.span.clone(), replacement))
    }

    pub fn fix_by(&mut self, edit: Edit) -> &mut Self {
        self.offer(Fix::edit(edit), true)
    }

    /// Offers an edit that is not certain.
    pub fn suggest(&mut self, edit: Edit) -> &mut Self {
        self.offer(Fix::edit(edit), false)
    }

    /// Offers a fix, or only a suggestion if it is not safe.
    pub fn offer(&mut self, fix: Fix, is_safe: bool) -> &mut Self {
        if is_safe {
            self.fix = Some(fix);
        } else {
            self.suggestion = Some(fix);
        }
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    pub commit: Option<String>,
    pub date: Option<String>,
    /// The manifest or other file that contradicts the claim.
    pub path: Option<String>,
    pub uncommitted: bool,
}

impl Evidence {
    pub fn in_file(path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..Self::default() }
    }

    /// `in 1a2b3c4 (2026-06-23)`, to follow a verb.
    pub fn when(&self) -> String {
        match (&self.commit, &self.date) {
            (Some(commit), Some(date)) => format!("in {commit:.7} ({date})"),
            _ => "in the work tree (not committed yet)".to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub replacement: String,
    pub action: Action,
    /// Each of `spans()` in lines and columns. Filled in when the check's findings are collected.
    pub ranges: Vec<Range<Position>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Edit(Edit),
    Delete(Vec<Span>),
    RenameFile,
}

/// Both from 1; the column is in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Fix {
    pub fn edit(edit: Edit) -> Self {
        Self { replacement: edit.text.clone(), action: Action::Edit(edit), ranges: Vec::new() }
    }

    pub fn delete(spans: Vec<Span>) -> Self {
        Self { replacement: String::new(), action: Action::Delete(spans), ranges: Vec::new() }
    }

    /// Gives the file another name, relative to the project root.
    pub fn rename(name: String) -> Self {
        Self { replacement: name, action: Action::RenameFile, ranges: Vec::new() }
    }

    /// The text that it replaces.
    pub fn spans(&self) -> &[Span] {
        match &self.action {
            Action::Edit(edit) => std::slice::from_ref(&edit.span),
            Action::Delete(spans) => spans,
            Action::RenameFile => &[],
        }
    }
}

/// A check that could not run, or not in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub check: String,
    pub reason: String,
    /// An instruction file cannot be read as it stands, which matters in a session too.
    pub is_about_a_file: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Adds another run's results, but for what is here already. `project` names its root, where
    /// there are several.
    pub fn absorb(&mut self, mut other: Self, project: Option<&str>) {
        if let Some(project) = project {
            other.findings.iter_mut().for_each(|it| it.project = Some(project.to_owned()));
            other.skipped.iter_mut().for_each(|it| it.reason = format!("{project}: {}", it.reason));
        }
        let key = |it: &Finding| (it.project.clone(), it.identity(), it.span.clone());
        let known: std::collections::HashSet<_> = self.findings.iter().map(key).collect();
        other.findings.retain(|it| known.is_empty() || !known.contains(&key(it)));
        other.skipped.retain(|it| !self.skipped.contains(it));
        self.findings.append(&mut other.findings);
        self.skipped.append(&mut other.skipped);
    }

    pub fn severities(&self) -> impl Iterator<Item = Severity> + Clone {
        self.findings.iter().map(|finding| finding.severity)
    }

    /// Worst first, then in reading order.
    pub fn sort(&mut self) {
        self.findings.sort_by_cached_key(|f| {
            (f.severity, f.file.matches('/').count(), f.file.clone(), f.line, f.column)
        });
    }
}

/// Replaces one span of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Applies edits in one pass. One that overlaps an earlier edit is left out.
pub fn apply_edits(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let mut result = String::with_capacity(source.len());
    let mut copied = 0;
    for edit in edits {
        if edit.span.start >= copied {
            result.push_str(&source[copied..edit.span.start]);
            result.push_str(&edit.text);
            copied = edit.span.end;
        }
    }
    result + &source[copied..]
}
