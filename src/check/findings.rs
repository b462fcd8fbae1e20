//! Collects one check's findings, drops the suppressed ones, and turns unsafe fixes into
//! suggestions.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Check, Facts, Subject};
use crate::base::finding::{Excerpt, Finding, Fix, Position, Report, Severity, Skipped};
use crate::base::text::Span;
use crate::markdown::{Document, secrets};
use crate::project::{Owner, Source};
use crate::proof::{ClaimResult, Level, Offer};

/// Bytes of a long line that are shown on each side of a finding.
const EXCERPT_MARGIN: usize = 200;

pub struct Findings<'a, 'f> {
    check: &'a Check,
    facts: &'a Facts<'f>,
    /// Each with whether a comment suppresses it.
    found: Vec<(Finding, bool)>,
    skipped: Vec<String>,
}

impl<'a, 'f> Findings<'a, 'f> {
    pub fn new(check: &'a Check, facts: &'a Facts<'f>) -> Self {
        Self { check, facts, found: Vec::new(), skipped: Vec::new() }
    }

    pub fn check_id(&self) -> &'static str {
        self.check.id
    }

    /// Reports a span of a file.
    pub fn add(&mut self, file: &Source, span: Span, message: impl Into<String>) -> &mut Finding {
        let doc = &file.doc;
        let whole_line = doc.line(span.start);
        let line_start = doc.span_of(whole_line).start;
        let within = |offset: usize| offset.saturating_sub(line_start).min(whole_line.len());
        let marked = within(span.start)..within(span.end);
        let from = (0..=marked.start.saturating_sub(EXCERPT_MARGIN))
            .rfind(|&at| whole_line.is_char_boundary(at));
        let to = (marked.end + EXCERPT_MARGIN..whole_line.len())
            .find(|&at| whole_line.is_char_boundary(at));
        let (from, to) = (from.unwrap_or(0), to.unwrap_or(whole_line.len()));

        self.add_file(&file.name, message);
        let (finding, is_suppressed) = self.found.last_mut().expect("one was just added");
        if self.check.subject != Subject::Safety && file.owner_at(span.start) == Owner::MarkedBlock
        {
            finding.severity = finding.severity.max(Severity::Warning);
        }
        finding.is_whole_file = false;
        finding.line = doc.line_number(span.start);
        finding.column = doc.column(line_start + marked.start);
        finding.text = whole_line[marked.clone()].to_owned();
        finding.excerpt = Some(Excerpt {
            line: whole_line[from..to].to_owned(),
            marked: marked.start - from..marked.end - from,
        });
        *is_suppressed = doc.suppressions().covers(self.check.id, finding.line);
        finding.span = span;
        finding
    }

    /// Reports a file as a whole.
    pub fn add_whole(&mut self, file: &Source, message: impl Into<String>) -> &mut Finding {
        let finding = self.add(file, file.doc.full_line(0), message);
        finding.excerpt = None;
        finding.is_whole_file = true;
        finding.about(&file.name)
    }

    /// Reports a file that was not read as Markdown.
    pub fn add_file(&mut self, name: &str, message: impl Into<String>) -> &mut Finding {
        let finding = Finding {
            check: self.check.id.to_owned(),
            severity: self.check.severity,
            file: name.to_owned(),
            project: None,
            is_whole_file: true,
            line: 1,
            column: 1,
            text: name.to_owned(),
            message: message.into(),
            evidence: None,
            fix: None,
            suggestion: None,
            span: 0..0,
            excerpt: None,
            is_hint: false,
            is_falsehood: false,
            is_for_others: false,
            is_at_launch: false,
            is_of_a_claim: self.check.subject == Subject::Claims,
        };
        self.found.push((finding, false));
        &mut self.found.last_mut().expect("one was just added").0
    }

    /// Says that the check could not run in full, and what would let it.
    pub fn skip(&mut self, reason: impl Into<String>) {
        self.skipped.push(reason.into());
    }

    /// Reports a claim's result, if it belongs to this check.
    pub fn add_result(&mut self, result: &ClaimResult) -> Option<&mut Finding> {
        if result.check() != self.check.id {
            return None;
        }
        self.skipped.extend(result.obstacle());
        let diagnostic = result.diagnostic.as_ref()?;
        let severity = match result.decision.level {
            Level::Nothing => return None,
            Level::Hint if !self.facts.request.hints => return None,
            Level::Hint if self.facts.ledger().dismisses(&result.file, &result.claim().span) => {
                return None;
            }
            Level::Hint => Severity::Advice,
            Level::Warning => Severity::Warning,
            Level::Error => Severity::Error,
        };
        let finding = self.add(&result.file, result.claim().span.clone(), &diagnostic.message);
        finding.rated(severity).proved_by(result.evidence.clone());
        finding.is_falsehood = result.is_falsehood();
        finding.is_for_others = result.is_for_others;
        finding.is_hint = result.decision.level == Level::Hint;
        let offer = result.decision.offer;
        if let Some(edit) = diagnostic.edit.as_ref().filter(|_| offer != Offer::Nothing) {
            finding.offer(Fix::edit(edit.clone()), offer == Offer::SafeFix);
        }
        Some(finding)
    }

    /// The same for a claim in settings, where any value beside it may be a credential.
    pub fn add_wiring_result(&mut self, result: &ClaimResult) -> Option<&mut Finding> {
        let finding = self.add_result(result)?;
        // `--fix` prints the lines that it changes.
        if finding.fix.is_some() {
            let rest = result.file.doc.line(finding.span.start).replace(&finding.text, "");
            if secrets::may_hold_one(&rest) {
                finding.suggestion = finding.fix.take();
            }
        }
        Some(finding.without_excerpt())
    }

    pub fn finish(self, report: &mut Report) {
        let (mut places, mut files) = (HashSet::new(), HashMap::new());
        for (mut finding, is_suppressed) in self.found {
            let is_wanted = !is_suppressed
                && self.facts.request.covers(&finding.file)
                && (self.facts.request.hints || !finding.is_hint);
            if is_wanted
                && places.insert((
                    finding.identity(),
                    finding.line,
                    finding.column,
                    finding.message.clone(),
                ))
            {
                if finding.excerpt.is_some()
                    || finding.fix.is_some()
                    || finding.suggestion.is_some()
                {
                    let file = files
                        .entry(finding.file.clone())
                        .or_insert_with(|| Editable::of(self.facts, &finding.file));
                    restrict_fixes(&mut finding, file.as_ref());
                }
                finding.is_falsehood |=
                    finding.severity == Severity::Error && self.check.subject == Subject::Claims;
                if !finding.is_hint
                    && let Some(severity) = self.facts.config.severity.get(self.check.id)
                {
                    finding.severity = *severity;
                }
                finding.is_at_launch = self.facts.loads_at_launch(&finding.file);
                report.findings.push(finding);
            }
        }
        let mut reasons = self.skipped;
        reasons.sort_unstable();
        reasons.dedup();
        report.skipped.extend(reasons.into_iter().map(|reason| Skipped {
            check: self.check.id.to_owned(),
            reason,
            is_about_a_file: false,
        }));
    }
}

/// What decides whether a file may be edited.
struct Editable {
    source: Rc<Source>,
    has_conflict: bool,
}

impl Editable {
    fn of(facts: &Facts, name: &str) -> Option<Self> {
        let source = facts.project.loader.source(&facts.repo.located(name))?;
        let has_conflict = !source.doc.conflicts().is_empty();
        Some(Self { has_conflict, source })
    }
}

/// Turns a fix that is not safe in this file into a suggestion, and fills in line and column
/// ranges.
fn restrict_fixes(finding: &mut Finding, file: Option<&Editable>) {
    let remedy = file.and_then(|file| file.source.owner_at(finding.span.start).remedy());
    if finding.is_hint || remedy.is_some() || file.is_none_or(|file| file.has_conflict) {
        finding.suggestion = finding.fix.take().or(finding.suggestion.take());
    }
    if let Some(remedy) = remedy {
        finding.message += &format!("; {remedy}");
    }
    let Some(Editable { source, .. }) = file else { return };
    // The edit was made from the masked text, and would write the mask over the credential.
    let touches_secret = |span: &Span| {
        source
            .secrets
            .iter()
            .any(|secret| secret.span.start < span.end && span.start < secret.span.end)
    };
    for offered in [&mut finding.fix, &mut finding.suggestion] {
        offered.take_if(|fix| fix.spans().iter().any(touches_secret));
        if let Some(fix) = offered {
            let range =
                |span: &Span| position(&source.doc, span.start)..position(&source.doc, span.end);
            fix.ranges = fix.spans().iter().map(range).collect();
        }
    }
}

fn position(doc: &Document, offset: usize) -> Position {
    Position { line: doc.line_number(offset), column: doc.column(offset) }
}
