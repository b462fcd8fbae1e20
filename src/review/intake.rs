//! Validates a reader's answers, and turns the accepted verdicts into a recording.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::answer::{self, Answer, SHORT_ID, SubmittedVerdict};
use super::evidence::{self, Rejection};
use super::ledger::{Ledger, Reviewed};
use super::preview::EditedDocument;
use super::record::{self, EVIDENCE_DIR, Header, Judgement, LOCAL_DIR, VerdictGroup, VerdictLine};
use super::since::Checkout;
use super::watch::EvidenceChecker;
use super::{correction, rewording};
use crate::base::store::fingerprint;
use crate::base::text::{Span, clip, quote};
use crate::markdown::secrets;
use crate::project::{AgentFile, Project, Writer};
use crate::repo::{History, Repo};

const REASON_LIMIT: usize = 400;
const UNKNOWN_ID: &str = "no statement has this id; its words may have changed, so list them again";

/// The accepted verdicts of some answers, and what was rejected.
#[derive(Default)]
pub struct Recording {
    /// One for each file that was reviewed.
    groups: Vec<VerdictGroup>,
    /// The ids of the statements that it settles.
    pub settled: HashSet<String>,
    /// Messages about rejected verdicts, whose statements stay unreviewed.
    pub rejections: Vec<String>,
    /// Messages about quotes and replacements that were dropped from accepted verdicts.
    pub omissions: Vec<String>,
}

impl Recording {
    /// `files` have to include those that the answers' end marks name.
    pub fn of(project: &Project, files: &[AgentFile], answers: &[Answer]) -> Self {
        let repo = project.repo();
        let (ledger, history) = (Ledger::of(repo, files), History::new(repo));
        let mut intake = AnswerChecker {
            project,
            statements: &ledger.statements,
            checker: EvidenceChecker::new(&history),
            entries: BTreeMap::new(),
            read: Vec::new(),
            recording: Self::default(),
        };
        answers.iter().for_each(|answer| intake.take(answer));
        intake.finish(Checkout::marked(repo, answers.iter().find_map(|it| it.checkout.as_deref())))
    }

    pub fn verdict_count(&self) -> usize {
        self.groups.iter().map(|group| group.entries.len()).sum()
    }

    pub fn read_count(&self) -> usize {
        self.groups.iter().map(|group| group.header.read.len()).sum()
    }

    /// The statements of some files as this recording alone judges them.
    pub fn ledger(&self, repo: &Repo, files: &[AgentFile]) -> Ledger {
        Ledger::with(repo, files, &self.groups)
    }

    /// Returns the files that it wrote.
    pub fn store(&self, writer: &Writer, repo: &Repo) -> Result<Vec<String>> {
        let is_private = |it: &VerdictGroup| repo.keeps_private(&repo.absolute(&it.header.file));
        let (local, shared): (Vec<_>, Vec<_>) = self.groups.iter().cloned().partition(is_private);
        let written = [
            record::write(writer, EVIDENCE_DIR, &shared)?,
            record::write(writer, LOCAL_DIR, &local)?,
        ];
        Ok(written.into_iter().flatten().collect())
    }
}

/// `entries` and `read` refer to statements by their index.
struct AnswerChecker<'a> {
    project: &'a Project,
    statements: &'a [Reviewed],
    checker: EvidenceChecker<'a>,
    entries: BTreeMap<usize, VerdictLine>,
    read: Vec<usize>,
    recording: Recording,
}

impl AnswerChecker<'_> {
    fn take(&mut self, answer: &Answer) {
        let listed = self.listed(answer);
        // Two ids can start alike. Then the one that the reader was shown is meant.
        let mut by_id: HashMap<&str, usize> = HashMap::new();
        for index in listed.iter().copied().chain(0..self.statements.len()) {
            let id = self.statements[index].id.as_str();
            by_id.entry(id).or_insert(index);
            by_id.entry(&id[..SHORT_ID]).or_insert(index);
        }
        let names_one = |line: &str| {
            let mut words = line.split(|c: char| !c.is_ascii_hexdigit());
            words.any(|word| by_id.contains_key(word))
        };
        // A verdict without a known id may be about any statement, so then none counts as read.
        let mut is_ambiguous = answer.damaged.iter().any(|(_, line)| !names_one(line));
        let mut rejected = HashSet::new();
        for submitted in &answer.verdicts {
            let index = by_id.get(submitted.id.trim().to_lowercase().as_str()).copied();
            is_ambiguous |= index.is_none() && submitted.verdict != "holds";
            let faults = match index {
                Some(index) => self.examine(index, submitted, answer.is_atomic),
                None => vec![UNKNOWN_ID.to_owned()],
            };
            rejected.extend(index.filter(|_| !faults.is_empty()));
            let lines = faults.iter().map(|fault| format!("{}: {fault}", clip(&submitted.id, 20)));
            self.recording.rejections.extend(lines);
        }
        if is_ambiguous && !listed.is_empty() {
            let fault = "the rest: a verdict names no statement, and may be meant for any of them";
            return self.recording.rejections.push(fault.to_owned());
        }
        for index in listed.into_iter().filter(|index| !rejected.contains(index)) {
            let one = &self.statements[index];
            if self.entries.contains_key(&index) || one.refutation().is_some() {
                continue;
            }
            if answer.mentioned.contains(&one.id[..SHORT_ID]) {
                let fault = "the answer mentions it, but not in a verdict";
                self.recording.rejections.push(format!("{:.SHORT_ID$}: {fault}", one.id));
            } else {
                self.read.push(index);
            }
        }
    }

    /// The statements that the answer says were read.
    fn listed(&mut self, answer: &Answer) -> Vec<usize> {
        let rejections = &mut self.recording.rejections;
        for (line, _) in &answer.damaged {
            rejections.push(format!("line {line}: it is no verdict"));
        }
        if answer.ends.is_empty() && !answer.is_atomic {
            let fault = "the rest: the answer lacks the brief's last line, so it may be cut short";
            rejections.push(fault.to_owned());
        }
        let mut listed = Vec::new();
        for (file, mark) in &answer.ends {
            let is_own = |one: &Reviewed| one.file().name == *file;
            let start = self.statements.iter().position(is_own).unwrap_or(0);
            let length = self.statements[start..].iter().take_while(|one| is_own(one)).count();
            match answer::listed(mark, &self.statements[start..start + length]) {
                Some(own) => listed.extend(own.into_iter().map(|index| start + index)),
                None => rejections.push(format!(
                    "the rest of {}: the file has changed since the brief, or its last line was not copied exactly",
                    quote(file)
                )),
            }
        }
        listed
    }

    /// Keeps the verdict, or returns its faults.
    fn examine(
        &mut self,
        index: usize,
        submitted: &SubmittedVerdict,
        is_strict: bool,
    ) -> Vec<String> {
        let Ok(verdict) = serde_json::from_value::<Judgement>(submitted.verdict.as_str().into())
        else {
            return vec!["the verdict has to be holds, false, no-claim or unknown".to_owned()];
        };
        let one = &self.statements[index];
        let mut entry = VerdictLine {
            verdict,
            statement: one.wording.clone(),
            reason: clip(submitted.reason.as_deref().unwrap_or(""), REASON_LIMIT),
            replacement: None,
            evidence: Vec::new(),
            corrected: Vec::new(),
            while_file_is: None,
        };
        let (mut faults, mut omissions) = (Vec::new(), Vec::new());
        for citation in submitted.evidence.iter().flatten() {
            match evidence::validate(self.project, &self.checker, citation) {
                Ok(citation) => entry.evidence.push(citation),
                Err(Rejection::Untrue(why)) => faults.push(why),
                Err(Rejection::Unusable(why)) => omissions.push(why),
            }
        }
        if verdict == Judgement::False {
            // A reader may correct several parts of one statement, each on a line of its own.
            let earlier = self.entries.get(&index);
            let earlier = earlier.filter(|it| it.verdict == verdict && submitted.old.is_some());
            let so_far = earlier.and_then(|it| it.replacement.as_deref());
            entry.replacement = replacement(one, submitted, so_far).unwrap_or_else(|why| {
                omissions.push(why);
                so_far.map(str::to_owned)
            });
            if let Some(earlier) = earlier {
                entry.reason = clip(&format!("{} {}", earlier.reason, entry.reason), REASON_LIMIT);
                entry.evidence.extend(earlier.evidence.iter().cloned());
            }
            if entry.reason.is_empty() {
                faults.push("`false` needs a reason".to_owned());
            }
        }
        if !secrets::with_passwords(&entry.reason).is_empty() {
            faults.push("the reason holds a credential".to_owned());
        }
        let lacks_evidence = verdict == Judgement::Holds && entry.evidence.is_empty();
        if is_strict {
            faults.append(&mut omissions);
            if lacks_evidence && faults.is_empty() {
                faults.push("`holds` needs evidence; without any, answer `unknown`".to_owned());
            }
        }
        if !faults.is_empty() {
            return faults;
        }
        let lines = omissions.iter().map(|why| format!("{}: {why}", submitted.id));
        self.recording.omissions.extend(lines);
        if matches!(verdict, Judgement::NoClaim | Judgement::Unknown) {
            entry.evidence.clear();
        }
        if lacks_evidence {
            self.read.push(index);
        } else {
            self.entries.insert(index, entry);
        }
        faults
    }

    fn finish(mut self, checkout: Checkout) -> Recording {
        let repo = self.project.repo();
        let mut indices: Vec<usize> = self.entries.keys().chain(&self.read).copied().collect();
        indices.sort_unstable();
        indices.dedup();
        let (statements, Checkout { head, uncommitted }) = (self.statements, checkout);
        let source = |index: &usize| &statements[*index].agent_file.source;
        for own in indices.chunk_by(|a, b| Rc::ptr_eq(source(a), source(b))) {
            self.preview_replacements(own);
            let (mut entries, mut read) = (Vec::new(), Vec::new());
            for index in own {
                match self.entries.remove(index) {
                    Some(entry) => entries.push(Rc::new(entry)),
                    None => read.push(fingerprint(&statements[*index].wording)),
                }
                self.recording.settled.insert(statements[*index].id.clone());
            }
            let header = Header {
                version: record::VERSION,
                file: source(&own[0]).name.clone(),
                home: source(&own[0]).home().to_owned(),
                recorded: repo.env.now,
                head: head.map(|head| head.to_string()),
                head_time: head.and_then(|head| repo.git().ok()?.time(head)),
                uncommitted: uncommitted.clone(),
                read,
                path: String::new(),
            };
            self.recording.groups.push(VerdictGroup { header: header.into(), entries });
        }
        self.recording
    }

    /// Drops the replacements in one file that would disturb other lines, and notes what the rest
    /// will read as, so that those words count as confirmed.
    fn preview_replacements(&mut self, indices: &[usize]) {
        /// Each round parses the file, so after this many the rest are dropped untried.
        const ROUNDS: usize = 50;
        let doc = &self.statements[indices[0]].file().doc;
        let replacement =
            |index: &usize| Some((*index, self.entries.get(index)?.replacement.clone()?));
        let mut own: Vec<(usize, String)> = indices.iter().filter_map(replacement).collect();
        let (mut results, mut dropped) = (Vec::new(), Vec::new());
        while !own.is_empty() && dropped.len() < ROUNDS {
            let spans = own.iter().map(|(index, text)| (self.statements[*index].span(), &**text));
            let replacements: Vec<(Span, &str)> = spans.collect();
            let preview = EditedDocument::of(doc, &replacements);
            let Some(culprit) = preview.first_structure_change() else {
                results = preview.results();
                break;
            };
            dropped.push(own.remove(culprit).0);
        }
        dropped.extend(own.drain(results.len()..).map(|(index, _)| index));
        for index in dropped {
            let fault = "the edit would change where other lines belong, so make it by hand";
            let id = &self.statements[index].id;
            self.recording.omissions.push(format!("{id:.SHORT_ID$}: {fault}"));
            self.entries.entry(index).and_modify(|entry| entry.replacement = None);
        }

        // One correction may make the words of a false statement, as when two values are swapped.
        let (made, mut ambiguous): (HashSet<&String>, _) =
            (results.iter().flatten().collect(), HashSet::new());
        for entry in self.entries.range_mut(..=indices[indices.len() - 1]).map(|(_, entry)| entry) {
            if entry.verdict == Judgement::False && made.contains(&entry.fingerprint()) {
                entry.while_file_is = Some(record::checksum(doc.text()));
                ambiguous.insert(entry.fingerprint());
            }
        }
        for ((index, _), mut corrected) in own.into_iter().zip(results) {
            corrected.retain(|key| !ambiguous.contains(key));
            self.entries.entry(index).and_modify(|entry| entry.corrected = corrected);
        }
    }
}

/// The whole statement's new text. `so_far` is what earlier verdicts have made of it.
fn replacement(
    one: &Reviewed,
    submitted: &SubmittedVerdict,
    so_far: Option<&str>,
) -> Result<Option<String>, String> {
    let Some(new) = &submitted.replacement else { return Ok(None) };
    let (doc, span) = (&one.file().doc, &one.statement.span);
    let shown = rewording::shown(doc, span);
    let as_written = |text: &str| {
        let text = rewording::without_marker(doc, span, text).replace("\r\n", "\n");
        // A reader may copy the brief's margin.
        let text = text.replace("\n+| ", "\n");
        // A brief escapes an `@` that a client would take for a file to attach.
        if shown.contains("\\@") { text } else { text.replace("\\@", "@") }
    };
    let whole = match submitted.old.as_deref().map(as_written).filter(|old| !old.is_empty()) {
        None => as_written(new),
        Some(old) => match so_far.unwrap_or(&shown) {
            text if text.matches(&old).count() == 1 => text.replace(&old, &as_written(new)),
            _ => return Err(format!("{} is not in the statement exactly once", quote(&old))),
        },
    };
    let whole = if whole.contains(char::is_alphanumeric) { whole.trim() } else { "" };
    correction::fault(one, whole).map_or(Ok(Some(whole.to_owned())), |fault| Err(fault.to_owned()))
}
