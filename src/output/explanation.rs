//! One line's claims, each from its words to its result.

use crate::base::finding::Finding;
use crate::base::text::{clip, printable, quote};
use crate::check::explain::Explanation;
use crate::markdown::claims::{Binding, Cue};
use crate::proof::{ClaimResult, Level, Proof};
use crate::repo::{Change, When};

pub fn render(explained: &Explanation) -> String {
    let Explanation { file, line, results, findings } = explained;
    let text = file.doc.lines().nth(line - 1).unwrap_or("");
    let mut out = format!("{}:{line}: {}\n", printable(&file.name), clip(text, 200));
    if results.is_empty() {
        out += "\nNo claim is read here: no path, link, import, command, name or version.\n";
    }
    for result in results {
        let claim = result.claim();
        out += &format!("\n{} {}\n", claim.kind.name(), quote(file.doc.slice(&claim.words)));
        out += &format!("  stance  {}\n", stance(result));
        out += &format!("  proof   {}\n", printable(&proof(result)));
        if result.diagnostic.is_some() {
            out += &format!("  binding {}\n", binding(result));
        }
        out += &format!("  result  {}\n", outcome(result, explained.finding_for(result)));
    }
    let is_explained = |finding: &Finding| results.iter().any(|it| it.claim().span == finding.span);
    for finding in findings.iter().filter(|finding| !is_explained(finding)) {
        out += &format!("\nalso {}\n", summary(finding));
    }
    out
}

fn stance(result: &ClaimResult) -> String {
    let (claim, doc) = (result.claim(), &result.file.doc);
    let name = claim.stance.name();
    match &claim.cue {
        None => name.to_owned(),
        Some(Cue::Form(form)) => format!("{name}: {form}"),
        Some(Cue::UnreadLanguage) => format!("{name}: there are no cue words for its language"),
        Some(Cue::Words(span)) => {
            format!("{name}, by {} on line {}", quote(doc.slice(span)), doc.line_number(span.start))
        }
    }
}

fn binding(result: &ClaimResult) -> String {
    match result.binding() {
        Binding::Exact => "exact".to_owned(),
        Binding::Inferred(guess) => format!("inferred: {guess}"),
    }
}

fn proof(result: &ClaimResult) -> String {
    let place = |change: &Change| match change.after {
        When::At(commit) => format!("commit {:.7}", commit.to_string()),
        When::Now => "a change that is not committed yet".to_owned(),
    };
    match (&result.proof, result.obstacle()) {
        (Proof::Holds, _) => "holds".to_owned(),
        (Proof::Unknown(why), _) => format!("unknown: {why}"),
        (Proof::WentStale(change), _) => format!("held when written, until {}", place(change)),
        (Proof::NeverHeld(Some(change)), _) => {
            format!("did not hold when written; it had gone in {}", place(change))
        }
        (Proof::NeverHeld(None), None) => "fails, and did when it was written".to_owned(),
        (Proof::NeverHeld(None), Some(gap)) => format!("fails, and its past is unknown: {gap}"),
    }
}

fn outcome(result: &ClaimResult, finding: Option<&Finding>) -> String {
    let reason = result.decision.reason;
    match (finding, result.decision.level) {
        (Some(finding), Level::Nothing) => summary(finding),
        (Some(finding), _) => format!("reported: {reason}\n          {}", summary(finding)),
        (None, Level::Nothing) => format!("not reported: {reason}"),
        (None, _) => format!(
            "not reported: {} is switched off here, by a comment or a setting, or does not apply to this file",
            result.check()
        ),
    }
}

fn summary(finding: &Finding) -> String {
    let level = if finding.is_hint { "hint" } else { finding.severity.name() };
    let edit = match (&finding.fix, &finding.suggestion) {
        (Some(_), _) => " (--fix corrects it)",
        (None, Some(_)) => " (the edit is only a suggestion)",
        (None, None) => "",
    };
    format!("{level}[{}] {}{edit}", finding.check, printable(&finding.message))
}
