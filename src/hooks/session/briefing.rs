//! What a session is told when it starts, and after a compaction.

use super::audit::{self, Audit};
use super::{Session, capture, deferred, drift, findings, headline, index, touched};
use crate::atlas;
use crate::base::store::expire_old_files;
use crate::check::Subject;
use crate::output::{model, tally};
use crate::project::agents;
use crate::project::loads;

const OPENING: &str = "evolving-claude-md checked this project's instruction files. This is background, \
    not a task: do not rely on a line marked as an error, and offer to fix these when it suits the user's work.";

pub const CUT_SHORT: &str = "evolving-claude-md ran out of time before it had checked all of this project's \
instructions; `evolve-md check` has no time limit.";

pub struct Briefing {
    pub for_model: Option<String>,
    pub for_person: Option<String>,
}

/// Records the state at the start of a session, and returns the messages for it.
pub fn start(session: &Session) -> Briefing {
    let (env, layout) = (session.env, session.layout());
    let mut audit = Audit::of(session);
    if loads::path(layout).is_file() {
        audit.notices.extend(audit::notices(&session.project(), &[Subject::Sessions]));
    }
    let skills =
        if agents::current(env).has_atlas { atlas::files::refresh(env, layout) } else { None };
    let others: Vec<String> = audit.lane_notes.take().into_iter().chain(skills).collect();
    let taken: usize = others.iter().map(|text| text.chars().count() + 1).sum();
    let room = model::CONTEXT_LIMIT.saturating_sub(taken + CUT_SHORT.len() + 1);
    let found = findings::report(&audit, &session.state(), OPENING, room, |file| file.is_none());
    let timeout_notice = (!audit.is_complete).then(|| CUT_SHORT.to_owned());
    let parts: Vec<String> = found.into_iter().chain(timeout_notice).chain(others).collect();
    drift::begin(session, &audit);
    deferred::begin(session, &audit);
    if audit.alerts_on_drift {
        index::keep_for(session, &audit.edition);
        touched::begin(session);
    }
    if audit.captures {
        capture::begin(session);
    }
    expire_old_files(env);
    Briefing {
        for_model: (!parts.is_empty()).then(|| parts.join("\n")),
        for_person: headline::of(&audit, &session.state()),
    }
}

/// One line for the user.
pub fn after_compaction(session: &Session) -> Option<String> {
    let audit = Audit::of(session);
    let repeated = audit.notices.iter().filter(|notice| audit.is_repeated(notice));
    let tally = tally(repeated.map(|notice| notice.severity))?;
    Some(format!(
        "evolving-claude-md: {tally} in the project's instructions; `evolve-md check` lists them."
    ))
}
