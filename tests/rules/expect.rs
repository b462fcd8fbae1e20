//! Compares a `check` step's expectations with its outcome.

use anyhow::{Context, Result, bail, ensure};
use evolving_claude_md::base::finding::{Finding, Fix};
use evolving_claude_md::check;
use evolving_claude_md::markdown::claims::Claim;
use evolving_claude_md::project::Source;
use evolving_claude_md::proof::ClaimResult;

use crate::outcome::{Outcome, level, proof, reason};
use crate::parse::Line;

/// These are silent when no claim is read at all, so their silence needs a reason.
const PROVING_CHECKS: &str = "missing-path path-case broken-link dead-command version-mismatch \
    stale-sequence stale-number missing-symbol missing-skill dead-import dead-script stale-permission";
/// Those that `no-claim` accepts. With a misspelled kind it would always hold.
const KINDS: [&str; 6] = ["path", "task", "name", "version", "count", "sequence"];
const STANCES: [&str; 7] = ["asserted", "hedged", "output", "example", "negated", "past", "void"];

pub fn verify(outcome: &Outcome, lines: &[Line]) -> Result<()> {
    // A table's empty cell leaves an empty line.
    let lines = Vec::from_iter(lines.iter().filter(|line| !line.text.is_empty()));
    ensure!(!lines.is_empty(), "a check needs an expectation");
    let (mut unmatched, mut faults) = (Vec::from_iter(&outcome.report.findings), Vec::new());
    for line in lines {
        if let Err(error) = verify_line(outcome, line, &mut unmatched) {
            faults.push(format!("line {}, `{}`: {error}", line.number, line.text));
        }
    }
    let unexpected = unmatched.iter().filter(|it| outcome.counts(it));
    faults.extend(unexpected.map(|it| format!("not expected: {} {:?}", it.check, it.text)));
    ensure!(faults.is_empty(), "\n{}", faults.join("\n"));
    Ok(())
}

fn verify_line(outcome: &Outcome, line: &Line, unmatched: &mut Vec<&Finding>) -> Result<()> {
    let (words, report) = (line.words()?, &outcome.report);
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        [severity @ ("error" | "warning" | "advice" | "hint"), check, text, ref rest @ ..] => {
            let keys = "in line column fix suggests commit says omits";
            let details = Details::parse(rest, keys, &["no-edit", "uncommitted"])?;
            let is_any_text = text == "*" && !proves_claims(check);
            let found = unmatched.iter().position(|it| {
                (level(it), &*it.check) == (severity, check)
                    && (is_any_text || it.text == text)
                    && details.fit(it)
            });
            unmatched.remove(found.context("no such finding")?);
        }
        ["silent", text, why, ref rest @ ..] => {
            silent(outcome, text, why, &Details::parse(rest, "in line kind because", &STANCES)?)?;
        }
        ["no-claim", text, ref rest @ ..] => {
            no_claim(outcome, text, &Details::parse(rest, "in line kind", &[])?)?;
        }
        ["unread", file] => {
            ensure!(outcome.project.path(file).is_file(), "no such file");
            ensure!(outcome.files.iter().all(|it| it.source.name != file), "the file is checked");
        }
        ["none", id] => {
            ensure!(check::find(id).is_some(), "no such check");
            ensure!(!proves_claims(id), "say why the claim is silent");
            ensure!(report.findings.iter().all(|it| it.check != id), "it reports something");
        }
        ["skipped", id, words] => ensure!(
            report.skipped.iter().any(|it| it.check == id && it.reason.contains(words)),
            "no such reason"
        ),
        ["not-skipped", words] => {
            ensure!(report.skipped.iter().all(|it| !it.reason.contains(words)), "it is listed");
        }
        _ => bail!("no such expectation"),
    }
    Ok(())
}

fn proves_claims(check: &str) -> bool {
    PROVING_CHECKS.split(' ').any(|it| it == check)
}

fn silent(outcome: &Outcome, text: &str, why: &str, details: &Details) -> Result<()> {
    let is_meant = |it: &&ClaimResult| {
        let claim = it.claim();
        it.file.doc.slice(&claim.span) == text
            && details.allow_offset(&it.file, claim.span.start)
            && details.allow_kind(claim)
    };
    let results = Vec::from_iter(outcome.claims.iter().filter(is_meant));
    ensure!(!results.is_empty(), "no claim marks that text");
    let stance = STANCES.into_iter().find(|it| details.get(it).is_some());
    let stance = stance.or(matches!(why, "went-stale" | "never-held").then_some("asserted"));
    for result in results {
        let claim = result.claim();
        let is_its = |it: &Finding| it.file == result.file.name && it.span == claim.span;
        ensure!(!outcome.report.findings.iter().any(is_its), "the claim is reported");
        ensure!(
            proof(result) == why
                && stance.is_none_or(|it| it == claim.stance.name())
                && details.get("because").is_none_or(|it| reason(result).contains(it)),
            "it is silent for another reason"
        );
    }
    Ok(())
}

fn no_claim(outcome: &Outcome, text: &str, details: &Details) -> Result<()> {
    ensure!(details.get("kind").is_none_or(|it| KINDS.contains(&it)), "no such kind");
    let mut is_written = false;
    for file in outcome.files.iter().map(|it| &it.source) {
        let starts = file.doc.text().match_indices(text).map(|(start, _)| start);
        for start in starts.filter(|start| details.allow_offset(file, *start)) {
            is_written = true;
            let mut spans =
                file.claims().iter().filter(|it| details.allow_kind(it)).map(|it| &it.span);
            let end = start + text.len();
            ensure!(!spans.any(|it| start <= it.start && it.end <= end), "a claim is read there");
        }
    }
    ensure!(is_written, "no checked file has that text");
    Ok(())
}

/// The words that follow an expectation, each with its value. A flag's is empty.
struct Details<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Details<'a> {
    fn parse(words: &[&'a str], keys: &str, flags: &[&str]) -> Result<Self> {
        let (mut words, mut details) = (words.iter().copied(), Vec::new());
        while let Some(word) = words.next() {
            if flags.contains(&word) {
                details.push((word, ""));
            } else {
                ensure!(keys.split(' ').any(|key| key == word), "unknown word `{word}`");
                details.push((word, words.next().context("a value is missing")?));
            }
        }
        Ok(Self(details))
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(word, _)| *word == key).map(|(_, value)| *value)
    }

    fn allow_offset(&self, file: &Source, offset: usize) -> bool {
        self.get("in").is_none_or(|name| name == file.name)
            && self.get("line").is_none_or(|it| it.parse() == Ok(file.doc.line_number(offset)))
    }

    fn allow_kind(&self, claim: &Claim) -> bool {
        self.get("kind").is_none_or(|kind| kind == claim.kind.name())
    }

    fn fit(&self, finding: &Finding) -> bool {
        fn text(edit: Option<&Fix>) -> Option<&str> {
            edit.map(|it| it.replacement.as_str())
        }
        let evidence = finding.evidence.clone().unwrap_or_default();
        text(finding.fix.as_ref()) == self.get("fix")
            && self.0.iter().all(|&(word, value)| match word {
                "in" => finding.file == value,
                "line" => value.parse() == Ok(finding.line),
                "column" => value.parse() == Ok(finding.column),
                "suggests" => text(finding.suggestion.as_ref()) == Some(value),
                "no-edit" => finding.suggestion.is_none(),
                "commit" => evidence.commit == Some(format!("<{value}>")),
                "uncommitted" => evidence.uncommitted,
                "says" => finding.message.contains(value),
                "omits" => !finding.message.contains(value),
                _ => word == "fix",
            })
    }
}
