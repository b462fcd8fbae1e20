//! What a session is told when it starts, and after a compaction.

use std::collections::BTreeSet;

use super::audit::{self, Audit};
use super::notice::{self, Notice};
use super::{Session, capture, drift, headline};
use crate::checks::Subject;
use crate::project::loads;
use crate::report::{model, tally};
use crate::store::{State, expire_old_files};
use crate::{agents, atlas};

/// Digests of the findings that are told only once.
const SAID: &str = "said.json";

const OPENING: &str = "evolving-claude-md checked this project's instruction files. This is background, \
    not a task: do not rely on a line marked as an error, and offer to mend these when it suits the user's work.";

pub const CUT_SHORT: &str = "evolving-claude-md ran out of time before it had checked all of this project's \
instructions; `evolve-md check` has no time limit.";

pub struct Briefing {
    pub for_model: Option<String>,
    pub for_person: Option<String>,
}

/// Notes how things stand at the start, and returns what there is to say.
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
    let room = model::CONTEXT_LIMIT.saturating_sub(taken);
    let parts: Vec<String> =
        findings(&audit, &session.state(), room).into_iter().chain(others).collect();
    drift::begin(session, &audit);
    if audit.captures {
        capture::begin(session);
    }
    expire_old_files(env);
    Briefing {
        for_model: (!parts.is_empty()).then(|| parts.join("\n")),
        for_person: headline::of(&audit, &session.state()),
    }
}

fn findings(audit: &Audit, state: &State, limit: usize) -> Option<String> {
    let said: BTreeSet<String> = state.load(SAID).unwrap_or_default();
    let own = audit.notices.iter().filter(|notice| !notice.is_for_others);
    let (repeated, once): (Vec<&Notice>, Vec<&Notice>) =
        own.partition(|notice| audit.is_repeated(notice));
    let (known, fresh): (Vec<&Notice>, Vec<&Notice>) =
        once.into_iter().partition(|notice| said.contains(&notice.wording));
    let items = notice::items(&[repeated, fresh].concat());
    let due: Vec<&str> = items.iter().map(|item| item.line.as_str()).collect();
    let (text, shown) = model::digest(OPENING, &due, limit.saturating_sub(CUT_SHORT.len() + 1));

    let told =
        items[..shown].iter().flat_map(|item| &item.notices).filter(|it| !audit.is_repeated(it));
    let now_said: BTreeSet<String> =
        known.iter().chain(told).map(|notice| notice.wording.clone()).collect();
    // What a run that was cut short did not reach may still be there.
    let now_said = if audit.is_complete { now_said } else { &now_said | &said };
    if now_said != said {
        state.save(SAID, &now_said);
    }
    match (due.is_empty(), audit.is_complete) {
        (true, true) => None,
        (true, false) => Some(CUT_SHORT.to_owned()),
        (false, true) => Some(text),
        (false, false) => Some(format!("{text}\n{CUT_SHORT}")),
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
