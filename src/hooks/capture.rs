//! The capture hook: asks for a lesson while it is fresh. Both triggers are off by default.

use serde::{Deserialize, Serialize};

use super::{Payload, Reply};
use crate::config::CapturePrompt;
use crate::env::Env;
use crate::project::Project;
use crate::store::{Shelf, digest};
use crate::text::{clip, list, quote};

/// How a commit message sounds when someone has learned something.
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

/// How lately a commit must have been made to be a command's, when the session's start is unknown.
const JUST_NOW_SECONDS: i64 = 120;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Session {
    /// Marks in the reflog: where the session began, and how far mining has read.
    began_at: u64,
    mined_to: u64,
    /// A digest of the places for lessons, as they were at the start.
    lessons: String,
    /// Digests of the messages already mined, which an amend repeats.
    mined: Vec<String>,
    has_prompted: bool,
}

impl Session {
    fn new(project: &Project) -> Self {
        let mark = project.repo().layout.reflog_mark();
        Self { began_at: mark, mined_to: mark, lessons: lessons(project), ..Self::default() }
    }
}

/// Notes where a session starts. A compaction or a resume is the same session.
pub(super) fn begin(env: &Env, payload: &Payload, state: &Shelf) {
    let name = payload.shelf_name("capture");
    if state.load::<Session>(&name).is_none() {
        state.save(&name, &Session::new(&payload.project(env)));
    }
}

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let project = payload.project(env);
    let is_on = match payload.event.as_str() {
        "Stop" => project.config().capture_prompt == CapturePrompt::SessionEnd,
        "PostToolUse" | "PostToolUseFailure" => project.config().commit_mining,
        _ => false,
    };
    if !is_on || payload.session_id.is_empty() {
        return None;
    }
    let (state, name) = (Shelf::state(env, project.repo().root()), payload.shelf_name("capture"));
    let mut session = state.load(&name).unwrap_or_else(|| joined_late(&project, payload));
    let reply = match payload.event.as_str() {
        "Stop" => Some(session_end(&project, payload, &mut session)?),
        _ => mine(&project, &mut session),
    };
    // Without a record that it has spoken, it would speak again.
    let is_recorded = state.save(&name, &session);
    reply.filter(|_| is_recorded && project.main_file().is_some())
}

/// A session whose start was not seen owns the last commit only if its command has just made it.
fn joined_late(project: &Project, payload: &Payload) -> Session {
    let mut session = Session::new(project);
    let words =
        shlex::split(payload.input(&["command", "cmd"]).unwrap_or_default()).unwrap_or_default();
    let commits = words.first().is_some_and(|first| first != "echo")
        && words.iter().any(|word| word == "commit");
    let last = project.repo().layout.moves_since(0).pop();
    if let Some(last) = last.filter(|last| {
        commits
            && payload.event == "PostToolUse"
            && project.env().now.as_second() - last.time < JUST_NOW_SECONDS
    }) {
        (session.began_at, session.mined_to) = (last.mark, last.mark);
    }
    session
}

fn lessons(project: &Project) -> String {
    let main = project.main_file();
    let local = project.loader.source(&project.repo().absolute("CLAUDE.local.md"));
    let archives = main.iter().flat_map(|main| project.archives(main)).collect::<Vec<_>>();
    let files = main.into_iter().chain(local).chain(archives).chain(project.spools());
    digest(&files.map(|file| digest(&file.doc.text())).collect::<Vec<_>>())
}

fn session_end(project: &Project, payload: &Payload, session: &mut Session) -> Option<Reply> {
    let is_continuing = payload.rest.get("stop_hook_active").is_some_and(|active| active == true);
    let has_committed =
        || project.repo().layout.moves_since(session.began_at).iter().any(|step| step.is_commit());
    if is_continuing
        || session.has_prompted
        || !has_committed()
        || lessons(project) != session.lessons
    {
        return None;
    }
    session.has_prompted = true;
    Some(Reply::Continue(format!(
        "evolving-claude-md asks, once: did this session's commits teach anything that the code does not show and that \
         would change what a later session does? Record up to three such lessons. None is the usual answer, and then just finish. {}",
        routes(project)
    )))
}

fn mine(project: &Project, session: &mut Session) -> Option<Reply> {
    let layout = &project.repo().layout;
    let moves = layout.moves_since(std::mem::replace(&mut session.mined_to, layout.reflog_mark()));
    let mut messages = moves
        .iter()
        .rev()
        .filter(|step| step.is_commit())
        .filter_map(|step| project.repo().git().ok()?.message(step.to));
    let (message, phrases) = messages.find_map(|message| {
        let plain =
            crate::text::one_line(&message).to_lowercase().replace('-', " ").replace('’', "'");
        let phrases: Vec<&str> =
            LESSON_PHRASES.iter().copied().filter(|phrase| plain.contains(phrase)).collect();
        (!phrases.is_empty() && !session.mined.contains(&digest(&message)))
            .then_some((message, phrases))
    })?;
    session.mined.push(digest(&message));
    let subject = crate::document::secrets::masked(message.lines().next().unwrap_or_default());
    Some(Reply::Context(format!(
        "evolving-claude-md: the commit {} reads like a lesson ({}). If it would change what a later session does, it is worth one entry; if not, go on. {}",
        quote(&clip(&subject, 70)),
        list(phrases, 3),
        routes(project)
    )))
}

fn routes(project: &Project) -> String {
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
