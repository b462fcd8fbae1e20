//! One line's claims, each from its words to its result.

use crate::claims::{Binding, Cue};
use crate::explanation::Explanation;
use crate::finding::Finding;
use crate::proof::{Level, Proof, Verdict};
use crate::repo::{Change, When};
use crate::text::{clip, printable, quote};

pub fn render(explained: &Explanation) -> String {
    let Explanation { file, line, verdicts, findings } = explained;
    let text = file.doc.lines().nth(line - 1).unwrap_or("");
    let mut out = format!("{}:{line}: {}\n", printable(&file.name), clip(text, 200));
    if verdicts.is_empty() {
        out += "\nNo claim is read here: no path, link, import, command, name or version.\n";
    }
    for verdict in verdicts {
        let claim = verdict.claim();
        out += &format!("\n{} {}\n", claim.kind.name(), quote(file.doc.slice(&claim.words)));
        out += &format!("  stance  {}\n", stance(verdict));
        out += &format!("  proof   {}\n", printable(&proof(verdict)));
        if verdict.account.is_some() {
            out += &format!("  binding {}\n", binding(verdict));
        }
        out += &format!("  result  {}\n", result(verdict, explained.finding_for(verdict)));
    }
    let is_explained =
        |finding: &Finding| verdicts.iter().any(|it| it.claim().span == finding.span);
    for finding in findings.iter().filter(|finding| !is_explained(finding)) {
        out += &format!("\nalso {}\n", summary(finding));
    }
    out
}

fn stance(verdict: &Verdict) -> String {
    let (claim, doc) = (verdict.claim(), &verdict.file.doc);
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

fn binding(verdict: &Verdict) -> String {
    match verdict.binding() {
        Binding::Exact => "exact".to_owned(),
        Binding::Inferred(guess) => format!("inferred: {guess}"),
    }
}

fn proof(verdict: &Verdict) -> String {
    let place = |change: &Change| match change.after {
        When::At(commit) => format!("commit {:.7}", commit.to_string()),
        When::Now => "a change that is not committed yet".to_owned(),
    };
    match (&verdict.proof, verdict.obstacle()) {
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

fn result(verdict: &Verdict, finding: Option<&Finding>) -> String {
    let reason = verdict.decision.reason;
    match (finding, verdict.decision.level) {
        (Some(finding), Level::Nothing) => summary(finding),
        (Some(finding), _) => format!("reported: {reason}\n          {}", summary(finding)),
        (None, Level::Nothing) => format!("not reported: {reason}"),
        (None, _) => format!(
            "not reported: {} is switched off here, by a comment or a setting, or does not apply to this file",
            verdict.check()
        ),
    }
}

fn summary(finding: &Finding) -> String {
    let level = if finding.is_hint { "hint" } else { finding.severity.name() };
    let edit = match (&finding.fix, &finding.suggestion) {
        (Some(_), _) => " (--fix mends it)",
        (None, Some(_)) => " (the edit is only a suggestion)",
        (None, None) => "",
    };
    format!("{level}[{}] {}{edit}", finding.check, printable(&finding.message))
}
