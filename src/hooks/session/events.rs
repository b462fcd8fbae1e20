//! What a session is told after a tool call, with a prompt, and at the end of a turn.

use super::audit::Audit;
use super::call::Call;
use super::deferred::{self, LoadEvent};
use super::drift::{self, Audience};
use super::touched::TouchTracker;
use super::{Session, authored, capture, followed};
use crate::base::paths;
use crate::output::model::CONTEXT_LIMIT;
use crate::project::agents::ToolAction;

pub fn after_call(session: &Session, call: &Call) -> Option<String> {
    let (config, mut parts) = (session.config(), Vec::new());
    match &call.action {
        ToolAction::Call(name) => deferred::note(session, &LoadEvent::Called((*name).to_owned())),
        ToolAction::Read(_) | ToolAction::Command(_) => {
            let is_document = |path: &&String| {
                paths::is_markdown(path) && session.layout().root.join(path).is_file()
            };
            for path in call.paths.iter().filter(is_document) {
                deferred::note(session, &LoadEvent::File(path.clone()));
            }
        }
        ToolAction::Edit(_) => parts.extend(authored::failures(session, call.input, call.response)),
        ToolAction::Other => {}
    }
    let may_write = !matches!(call.action, ToolAction::Read(_) | ToolAction::Call(_));
    if may_write && (config.drift_alerts || config.commit_mining) {
        let mut tracker = TouchTracker::new(session);
        let may_have_committed = tracker.may_have_committed;
        if config.drift_alerts {
            tracker.at_call(call);
            // A call that is not understood may have done anything.
            if tracker.needs_audit() || call.action == ToolAction::Other {
                let audit = Audit::of(session);
                parts.extend(drift::alert(session, &audit, Audience::Model));
                tracker.drop_proved(&audit);
            }
            parts.extend(tracker.report_to_model());
        }
        if may_have_committed {
            parts.extend(capture::after_command(session, call.successful_command()));
        }
    }
    if config.drift_alerts {
        parts.extend(followed::notice(session, call));
    }
    with_deferred(session, parts, &call.paths)
}

/// A skill, a command or a subagent is starting.
pub fn on_call_of(session: &Session, name: &str) -> Option<String> {
    deferred::note(session, &LoadEvent::Called(name.to_owned()));
    with_deferred(session, Vec::new(), &[])
}

/// In Codex a prompt calls a skill as `$name`.
pub fn on_prompt(session: &Session, prompt: &str) -> Option<String> {
    const CALL_LIMIT: usize = 8;
    let is_name_char = |c: char| c.is_alphanumeric() || "-_:".contains(c);
    let names = prompt.split_whitespace().filter_map(|word| word.strip_prefix('$'));
    for name in names.map(|name| name.trim_end_matches(|c| !is_name_char(c))).take(CALL_LIMIT) {
        deferred::note(session, &LoadEvent::Called(name.to_owned()));
    }
    let parts = [TouchTracker::new(session).take_held(), with_deferred(session, Vec::new(), &[])];
    joined(parts.into_iter().flatten().collect())
}

/// The message for the user when a turn ends.
pub fn at_end_of_turn(session: &Session) -> Option<String> {
    if !session.config().drift_alerts {
        return None;
    }
    let has_worked = drift::has_worked_this_turn(session);
    let audit = Audit::of(session);
    let alert = drift::alert(session, &audit, Audience::User);
    let mut tracker = TouchTracker::new(session);
    tracker.at_end_of_turn(has_worked);
    tracker.drop_proved(&audit);
    joined([alert, tracker.report_to_user()].into_iter().flatten().collect())
}

fn with_deferred(session: &Session, mut parts: Vec<String>, used: &[String]) -> Option<String> {
    /// With fewer characters left than this, deferred findings wait for the next event.
    const LEAST_ROOM: usize = 700;
    let taken: usize = parts.iter().map(|part| part.chars().count() + 1).sum();
    if let Some(room) = CONTEXT_LIMIT.checked_sub(taken).filter(|room| *room >= LEAST_ROOM) {
        parts.extend(deferred::due(session, used, room));
    }
    joined(parts)
}

/// Joins the messages, shortest first, since text over the limit is cut off at the end.
fn joined(mut parts: Vec<String>) -> Option<String> {
    parts.sort_by_key(String::len);
    (!parts.is_empty()).then(|| parts.join("\n"))
}
