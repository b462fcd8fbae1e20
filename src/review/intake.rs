//! Checks a reader's verdicts, and stores them if every one stands.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;

use super::ledger::{Ledger, Reviewed};
use super::quotes::{self, Tokens};
use super::record::{self, EVIDENCE_DIR, Exhibit, Judgement, LOCAL_DIR, Record};
use super::watch::Watch;
use crate::agents::is_instruction_name;
use crate::document::secrets;
use crate::paths;
use crate::project::{Project, Reading, Writer};
use crate::repo::{History, Moves, When};
use crate::text::{clip, quote};

const QUOTE_LIMIT: usize = 600;
const REASON_LIMIT: usize = 400;

#[derive(Deserialize)]
pub struct Submission {
    verdicts: Vec<Submitted>,
}

#[derive(Deserialize)]
struct Submitted {
    id: String,
    verdict: String,
    reason: Option<String>,
    evidence: Option<Vec<Exhibit>>,
}

pub struct Receipt {
    pub stored: usize,
    /// Git ignores the record, so it serves this checkout alone.
    pub is_private: bool,
}

/// The inner error has one line for each fault. Nothing is stored then.
pub fn record(
    writer: &Writer,
    project: &Project,
    files: &[Reading],
    input: &Submission,
) -> Result<Result<Receipt, Vec<String>>> {
    let repo = project.repo();
    let (ledger, history) = (Ledger::of(repo, files), History::new(repo));
    let by_id: HashMap<&str, &Reviewed> =
        ledger.statements.iter().rev().map(|it| (it.id.as_str(), it)).collect();
    let examiner =
        Examiner { project, watch: Watch { history: &history, moves: Moves::default() } };
    let (mut accepted, mut rejections) = (Vec::new(), Vec::new());
    for submitted in &input.verdicts {
        let outcome = match by_id.get(submitted.id.as_str()) {
            Some(statement) => {
                examiner.examine(submitted, statement).map(|record| (*statement, record))
            }
            None => Err(vec![
                "no statement has this id; its words may have changed, so list them again"
                    .to_owned(),
            ]),
        };
        match outcome {
            Ok(pair) => accepted.push(pair),
            Err(faults) => rejections
                .extend(faults.iter().map(|it| format!("{}: {it}", clip(&submitted.id, 20)))),
        }
    }
    if !rejections.is_empty() {
        return Ok(Err(rejections));
    }
    for (statement, record) in &accepted {
        // A verdict repeats its statement, so one on a private file stays private.
        let mut dir = EVIDENCE_DIR.to_owned();
        if repo.keeps_private(&statement.file().path) {
            dir = paths::child(&dir, LOCAL_DIR);
            writer.overwrite(&repo.absolute(&paths::child(&dir, ".gitignore")), b"*\n", true)?;
        }
        let json = serde_json::to_string_pretty(record)? + "\n";
        let name = format!(
            "{}-{:.8}.json",
            record::fingerprint(&statement.wording),
            record::fingerprint(&json)
        );
        writer.overwrite(&repo.absolute(&paths::child(&dir, &name)), json.as_bytes(), false)?;
    }
    let is_private = repo.is_ignored(&paths::child(EVIDENCE_DIR, "any.json"), false);
    Ok(Ok(Receipt { stored: accepted.len(), is_private }))
}

/// Removes the verdicts that stand for no statement of the project, and returns their files' names.
pub fn prune(writer: &Writer, project: &Project) -> Result<Vec<String>> {
    let unused = Ledger::of(project.repo(), project.readings()).unused;
    for path in &unused {
        writer.discard(&project.repo().absolute(path))?;
    }
    Ok(unused)
}

struct Examiner<'a> {
    project: &'a Project,
    watch: Watch<'a>,
}

impl Examiner<'_> {
    fn examine(&self, submitted: &Submitted, statement: &Reviewed) -> Result<Record, Vec<String>> {
        let repo = self.project.repo();
        let Ok(verdict) = serde_json::from_value::<Judgement>(submitted.verdict.as_str().into())
        else {
            return Err(vec!["the verdict has to be holds, false, no-claim or unknown".to_owned()]);
        };
        let reason = clip(submitted.reason.as_deref().unwrap_or(""), REASON_LIMIT);
        let (mut evidence, mut faults) = (Vec::new(), Vec::new());
        for exhibit in submitted.evidence.iter().flatten() {
            match self.admit(exhibit) {
                Ok(exhibit) => evidence.push(exhibit),
                Err(fault) => faults.push(fault),
            }
        }
        if verdict == Judgement::Holds && evidence.is_empty() && faults.is_empty() {
            faults.push("`holds` needs evidence; without any, answer `unknown`".to_owned());
        }
        if verdict == Judgement::False && reason.is_empty() {
            faults.push("`false` needs a reason".to_owned());
        }
        if !secrets::with_passwords(&reason).is_empty() {
            faults.push("the reason holds a credential".to_owned());
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        if matches!(verdict, Judgement::NoClaim | Judgement::Unknown) {
            evidence.clear();
        }
        Ok(Record {
            version: record::VERSION,
            statement: statement.wording.clone(),
            home: statement.file().home().to_owned(),
            verdict,
            reason,
            evidence,
            recorded: repo.env.now,
            head_time: repo.head().and_then(|head| repo.git().ok()?.time(head)),
            path: String::new(),
        })
    }

    /// The exhibit with its path from the root, if it is what it says.
    fn admit(&self, exhibit: &Exhibit) -> Result<Exhibit, String> {
        let repo = self.project.repo();
        let real = repo.real_path(&repo.root().join(&exhibit.path));
        let written = paths::normalize(&repo.root().join(&exhibit.path));
        let path = repo
            .relative(&real.unwrap_or(written))
            .filter(|path| !path.split('/').any(|it| it == ".git"));
        let path =
            path.ok_or_else(|| format!("{} is outside the project", quote(&exhibit.path)))?;
        let admitted = Exhibit { path, ..exhibit.clone() };
        if exhibit
            .quote
            .iter()
            .chain(&exhibit.word)
            .any(|text| !secrets::with_passwords(text).is_empty())
        {
            return Err(format!(
                "the evidence from {} holds a credential; quote something else",
                quote(&admitted.path)
            ));
        }
        match (&exhibit.quote, &exhibit.word, exhibit.absent) {
            (Some(text), None, false) => self.check_quote(&admitted.path, text)?,
            (None, Some(word), true) if word.trim().len() < 3 => {
                return Err(format!("{} is too short to search for", quote(word)));
            }
            (None, _, true) => {
                if let Some((account, _)) =
                    self.watch.presence(&admitted).map_err(|why| why.to_string())?
                {
                    return Err(account);
                }
            }
            _ => {
                return Err(
                    "evidence is a path with a quote, or a path or a word with `\"absent\": true`"
                        .to_owned(),
                );
            }
        }
        Ok(admitted)
    }

    fn check_quote(&self, path: &str, text: &str) -> Result<(), String> {
        let (name, shown) = (quote(path), quote(text));
        let is_read =
            self.project.readings().iter().any(|it| !it.is_linked && it.source.name == path);
        if is_read || is_instruction_name(path) || paths::below(EVIDENCE_DIR, path).is_some() {
            return Err(format!(
                "{name} is an instruction file, and so no evidence; quote the code"
            ));
        }
        if text.len() > QUOTE_LIMIT {
            return Err(format!(
                "the quote from {name} is over {QUOTE_LIMIT} bytes; keep the part that decides it"
            ));
        }
        let content =
            self.watch.history.files(When::Now).text(path).map_err(|why| why.to_string())?;
        let content = content.ok_or_else(|| format!("there is no file {name}"))?;
        match Tokens::of(&content).count(text) {
            times if !quotes::is_distinctive(text, times) => Err(format!(
                "{shown} is too short to identify a place in {name}; quote more, over two lines if need be"
            )),
            0 => Err(format!("{shown} is not in {name}; copy it exactly")),
            _ => Ok(()),
        }
    }
}
