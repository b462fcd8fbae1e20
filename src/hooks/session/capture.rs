//! Asks for a lesson while it is fresh. Both triggers are off by default.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::base::config::CapturePrompt;
use crate::base::store::digest;
use crate::base::text::{clip, list, one_line, quote};
use crate::markdown::secrets;
use crate::project::Project;
use crate::repo::ReflogMark;

/// Phrases that suggest that a commit message holds a lesson.
const LESSON_PHRASES: &[&str] = &[
    "found the hard way",
    "turns out",
    "silently",
    "reports success",
    "does not actually",
    "doesn't actually",
    "was wrong",
    "hid behind",
    "root cause",
    "the fix was",
    "off by one",
    "red herring",
];

/// If the session's start was not seen, a commit counts as the last command's up to this age.
const JUST_NOW_SECONDS: i64 = 120;

/// No field has a default, so a state in another format is ignored.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct CaptureState {
    /// Marks in the reflog: where the session began, and how far mining has read.
    began_at: ReflogMark,
    mined_to: ReflogMark,
    /// A digest of the log, its archives and the spools at the start.
    lessons: String,
    /// Digests of the messages already mined, which an amend repeats.
    mined: Vec<String>,
    has_prompted: bool,
}

impl CaptureState {
    fn new(project: &Project) -> Self {
        let mark = project.repo().reflog().mark(project.env().now);
        let lessons = lessons(project);
        Self { began_at: mark.clone(), mined_to: mark, lessons, ..Self::default() }
    }
}

/// Notes where a session starts. A compaction or a resume is the same session.
pub(super) fn begin(session: &Session) {
    if session.load::<CaptureState>("capture").is_none() {
        session.save("capture", &CaptureState::new(&session.project()));
    }
}

/// The question for a session that is about to stop, if it is due.
pub fn at_stop(session: &Session) -> Option<String> {
    let project = session.project();
    if project.config().capture_prompt != CapturePrompt::SessionEnd || session.id.is_empty() {
        return None;
    }
    let mut progress = session.load("capture").unwrap_or_else(|| CaptureState::new(&project));
    let question = session_end(&project, &mut progress)?;
    // Ask only if that could be recorded, or the question would be repeated.
    (session.save("capture", &progress) && project.main_file().is_some()).then_some(question)
}

/// An offer to log a new commit's lesson. `command` has just run, and is empty if it failed.
pub fn after_command(session: &Session, command: &str) -> Option<String> {
    let project = session.project();
    if !project.config().commit_mining || session.id.is_empty() {
        return None;
    }
    let saved = session.load::<CaptureState>("capture");
    let mut progress = saved.clone().unwrap_or_else(|| state_without_start(&project, command));
    let offer = mine(&project, &mut progress);
    if saved.as_ref() == Some(&progress) {
        return None;
    }
    let is_saved = session.save("capture", &progress);
    offer.filter(|_| is_saved && project.main_file().is_some())
}

/// A session whose start was not seen owns the last commit only if its command has just made it.
fn state_without_start(project: &Project, command: &str) -> CaptureState {
    let mut progress = CaptureState::new(project);
    let words = shlex::split(command).unwrap_or_default();
    let commits = words.first().is_some_and(|first| first != "echo")
        && words.iter().any(|word| word == "commit");
    if commits
        && let Some((last, before)) = project.repo().reflog().last()
        && project.env().now.as_second() - last.time < JUST_NOW_SECONDS
    {
        (progress.began_at, progress.mined_to) = (before.clone(), before);
    }
    progress
}

fn lessons(project: &Project) -> String {
    let main = project.main_file();
    let local = project.loader.source(&project.repo().absolute("CLAUDE.local.md"));
    let archives = main.iter().flat_map(|main| project.archives(main)).collect::<Vec<_>>();
    let files = main.into_iter().chain(local).chain(archives).chain(project.spools());
    digest(&files.map(|file| digest(&file.doc.text())).collect::<Vec<_>>())
}

fn session_end(project: &Project, progress: &mut CaptureState) -> Option<String> {
    let has_committed = || {
        project.repo().reflog().since(&progress.began_at).iter().any(|step| step.kind.is_commit())
    };
    if progress.has_prompted || !has_committed() || lessons(project) != progress.lessons {
        return None;
    }
    progress.has_prompted = true;
    Some(format!(
        "evolving-claude-md asks, once: did this session's commits teach anything that the code does not show and that \
         would change what a later session does? Record up to three such lessons. None is the usual answer, and then just finish. {}",
        note_instructions(project)
    ))
}

fn mine(project: &Project, progress: &mut CaptureState) -> Option<String> {
    let git = project.repo().git().ok()?;
    let log = project.repo().reflog();
    let moves = log.since(&progress.mined_to);
    if !moves.is_empty() {
        progress.mined_to = log.mark(project.env().now);
    }
    let commits = moves.iter().rev().filter(|step| step.kind.is_commit());
    let (message, phrases) =
        commits.filter_map(|step| git.message(step.to)).find_map(|message| {
            let plain = one_line(&message).to_lowercase().replace('-', " ").replace('’', "'");
            let phrases: Vec<&str> =
                LESSON_PHRASES.iter().copied().filter(|phrase| plain.contains(phrase)).collect();
            (!phrases.is_empty() && !progress.mined.contains(&digest(&message)))
                .then_some((message, phrases))
        })?;
    progress.mined.push(digest(&message));
    let subject = secrets::masked(message.lines().next().unwrap_or_default());
    Some(format!(
        "evolving-claude-md: the commit {} reads like a lesson ({}). If it would change what a later session does, it is worth one entry; if not, go on. {}",
        quote(&clip(&subject, 70)),
        list(phrases, 3),
        note_instructions(project)
    ))
}

fn note_instructions(project: &Project) -> String {
    let team = match (project.lane_spool(), project.log_file()) {
        (_, None) => "after `evolve-md init` has added the log".to_owned(),
        (Some(spool), _) => {
            format!("which in this lane writes to {}", quote(&project.repo().display(&spool)))
        }
        (None, Some(log)) => format!("which writes to {}", quote(&log.name)),
    };
    format!(
        "For the team, run `evolve-md note TAG \"statement\" --why \"reason\"`, {team}. For this machine or this user alone, add `--local`."
    )
}
