//! The drift alert: which instructions the session's own work has made false.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Session;
use super::audit::{self, Audit, Cause, Notice};
use crate::checks::Subject;
use crate::repo::HeadMove;
use crate::report::model;

const TO_THE_MODEL: &str = "evolving-claude-md: the work in this session has made these instructions false. \
    Unless the user has said otherwise, update them along with that work; `evolve-md check --fix` applies the safe fixes.";
const TO_THE_USER: &str = "evolving-claude-md: this session has made these instructions false:";

/// What a session is not to be told about.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Baseline {
    /// Digests of the faults that were there at the start, were brought in, or have been told.
    known: BTreeSet<String>,
    /// False when the first audit ran out of time, so that only dated evidence can be trusted.
    is_complete: bool,
    reflog_mark: u64,
}

pub enum Reader {
    Model,
    User,
}

fn faults(audit: &Audit) -> BTreeSet<String> {
    audit.falsehoods().map(|notice| notice.fault.clone()).collect()
}

/// Whatever is wrong when a session starts is told then, and is not its doing.
pub(super) fn begin(session: &Session, audit: &Audit) {
    if audit.alerts_on_drift {
        let baseline = Baseline {
            known: faults(audit),
            is_complete: audit.is_complete,
            reflog_mark: session.layout().reflog_mark(),
        };
        session.state().save(&session.state_name("drift"), &baseline);
    }
}

/// What the session has made false and has not been told yet.
pub fn alert(session: &Session, reader: Reader) -> Option<String> {
    let (layout, state, name) = (session.layout(), session.state(), session.state_name("drift"));
    // One command can match several handlers, which then run at once.
    let _only_one = state.try_lock()?;
    if !session.project().config().drift_alerts {
        return None;
    }
    let audit = Audit::of(session);
    let Some(mut baseline) = state.load::<Baseline>(&name) else {
        begin(session, &audit);
        return None;
    };
    let present = faults(&audit);
    let mut fresh: Vec<&Notice> =
        audit.falsehoods().filter(|notice| !baseline.known.contains(&notice.fault)).collect();
    if !fresh.is_empty() {
        keep_own(&mut fresh, &baseline, session);
    }
    // A fault that was mended is news again if it returns. One that a checkout hid is not.
    let has_travelled =
        || layout.moves_since(baseline.reflog_mark).iter().any(|step| !step.is_commit());
    let forgets = audit.is_complete && (present.is_superset(&baseline.known) || !has_travelled());
    let known = if forgets { present } else { &present | &baseline.known };
    if known != baseline.known || audit.is_complete && !baseline.is_complete {
        (baseline.known, baseline.is_complete) = (known, baseline.is_complete || audit.is_complete);
        state.save(&name, &baseline);
    }
    let opening = match reader {
        Reader::Model => TO_THE_MODEL,
        Reader::User => TO_THE_USER,
    };
    let lines: Vec<&str> = fresh.iter().map(|notice| notice.line.as_str()).collect();
    (!lines.is_empty()).then(|| model::digest(opening, &lines, model::CONTEXT_LIMIT).0)
}

/// Drops what a checkout, merge, pull or rebase brought.
fn keep_own(fresh: &mut Vec<&Notice>, baseline: &Baseline, session: &Session) {
    let layout = session.layout();
    if layout.is_merging() {
        return fresh.clear();
    }
    let moves = layout.moves_since(baseline.reflog_mark);
    let is_own = |commit: &String| {
        let is_replayed =
            |step: &HeadMove| moves.iter().any(|own| own.is_commit() && step.replays(own));
        moves
            .iter()
            .any(|step| step.to.to_string() == *commit && (step.is_commit() || is_replayed(step)))
    };
    fresh.retain(|notice| match &notice.cause {
        Cause::Commit(commit) => is_own(commit),
        Cause::Uncommitted => true,
        Cause::Unknown => baseline.is_complete,
    });

    if fresh.iter().any(|notice| notice.cause == Cause::Unknown)
        && let Some(arrival) = moves.iter().rfind(|step| !step.is_commit())
    {
        let then = audit::notices(&session.project().at(arrival.to), &[Subject::Claims]);
        let brought: BTreeSet<String> = then.into_iter().map(|notice| notice.fault).collect();
        fresh.retain(|notice| {
            notice.cause != Cause::Unknown
                || !brought.contains(&notice.fault) && !session.env.deadline.passed()
        });
    }
}
