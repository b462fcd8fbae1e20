//! Records answers, and prunes the stored verdicts.

use anyhow::Result;

use super::{ReviewScope, correct};
use crate::base::store::State;
use crate::base::text::{count, printable};
use crate::cli::CommandOutput;
use crate::hooks::session::reviewer::Delegation;
use crate::output::review as render;
use crate::project::{AgentFile, Project, Writer};
use crate::review::answer::Answer;
use crate::review::intake::Recording;
use crate::review::prune;

/// The exit status when nothing of an answer is recorded.
const REFUSED: u8 = 3;

/// Answers after their evidence has been checked.
struct CheckedAnswers {
    files: Vec<AgentFile>,
    recording: Recording,
    /// Lists what was rejected. The status is 1 if only a part was.
    outcome: CommandOutput,
}

/// `asked` are the ids that the answers have to settle.
fn examine(scope: &ReviewScope, answers: &[Answer], asked: &[String]) -> CheckedAnswers {
    let files =
        scope.with_any_verdict(answers.iter().flat_map(|it| &it.ends).map(|(file, _)| file));
    let recording = Recording::of(scope.project, &files, answers);
    let lines = |lead: &str, faults: &[String]| -> String {
        faults.iter().map(|fault| format!("{lead} {}\n", printable(fault))).collect()
    };
    let mut stderr =
        lines("rejected", &recording.rejections) + &lines("left out of", &recording.omissions);
    let open = asked.iter().filter(|id| !recording.settled.contains(*id)).count();
    if open > 0 {
        stderr += &format!("No answer settled {} of {}.\n", open, count(asked.len(), "statement"));
    }
    let is_refused = !recording.rejections.is_empty()
        && (recording.settled.is_empty() || answers.iter().any(|answer| answer.is_atomic));
    let status =
        if is_refused { REFUSED } else { u8::from(open > 0 || !recording.rejections.is_empty()) };
    CheckedAnswers {
        files,
        recording,
        outcome: CommandOutput { stdout: String::new(), stderr, status },
    }
}

pub fn store(
    writer: &Writer,
    scope: &ReviewScope,
    answers: &[Answer],
    asked: &[String],
) -> Result<CommandOutput> {
    let CheckedAnswers { files, recording, outcome } = examine(scope, answers, asked);
    if outcome.status == REFUSED {
        return Ok(outcome);
    }
    let repo = scope.project.repo();
    let written = recording.store(writer, repo)?;
    let mut stdout = format!("Recorded {}", count(recording.verdict_count(), "verdict"));
    if recording.read_count() > 0 {
        stdout += &format!(", and {} as read", count(recording.read_count(), "statement"));
    }
    stdout += ".\n";
    for path in written {
        let sharing = match repo.is_ignored(&path, false) {
            true => "Git ignores it, so it serves only you, in this checkout",
            false => "Commit it with your work",
        };
        stdout += &format!("Wrote {path}. {sharing}.\n");
    }
    let judged = recording.ledger(repo, &files).statements;
    let false_ones = judged.iter().filter(|one| one.refutation().is_some()).count();
    if false_ones > 0 && scope.args.record {
        let statements = count(false_ones, "statement");
        stdout +=
            &format!("Found {statements} false; `evolve-md review --diff` has the details.\n");
    }
    Ok(CommandOutput { stdout, ..outcome })
}

/// With `--since`, the answer has to settle every touched statement.
pub fn dry_run(scope: &ReviewScope, answer: Answer) -> Result<CommandOutput> {
    let mut asked = Vec::new();
    if scope.args.since.is_some() {
        asked.extend(scope.queue(&scope.listed())?.waiting.into_iter().map(|it| it.statement.id));
    }
    let CheckedAnswers { files, recording, outcome } = examine(scope, &[answer], &asked);
    if outcome.status == REFUSED {
        return Ok(outcome);
    }
    let shown = correct::show(scope, &recording.ledger(scope.project.repo(), &files))?;
    Ok(CommandOutput { stdout: shown.stdout, stderr: outcome.stderr + &shown.stderr, ..outcome })
}

/// Everything goes to standard output, in the order in which the model is to pass it on.
pub fn collect(writer: &Writer, scope: &ReviewScope) -> Result<CommandOutput> {
    let state = State::of(scope.project.env(), scope.project.repo().root());
    let (answers, mut outcome) = (Delegation::answers(&state), CommandOutput::default());
    if let Some(delegation) = Delegation::load(&state) {
        anyhow::ensure!(
            !answers.is_empty(),
            "no reviewer has answered, so nothing was reviewed; if one ran, see `evolve-md doctor` about the hooks"
        );
        outcome = store(writer, scope, &answers, &delegation.asked)?;
        Delegation::clear(&state);
    }
    let mut shown = correct::diff(scope)?;
    if shown.stdout.is_empty() {
        shown.stdout = "There is no correction to apply.\n".to_owned();
    }
    let stdout = [outcome.stdout, outcome.stderr, shown.stderr, shown.stdout].concat();
    Ok(CommandOutput { stdout, stderr: String::new(), status: outcome.status })
}

pub fn prune(writer: &Writer, project: &Project) -> Result<CommandOutput> {
    let pruned = prune::prune(writer, project)?;
    let mut stdout: String = pruned.deleted.iter().map(|name| printable(name) + "\n").collect();
    stdout += &format!("Removed {}.", count(pruned.removed, "verdict"));
    if !pruned.kept.is_empty() {
        stdout += &format!(" The others are in {}.", pruned.kept.join(" and "));
    }
    Ok(CommandOutput {
        stdout: stdout + "\n",
        stderr: render::skipped(&pruned.problems),
        status: 0,
    })
}
