//! State that the sessions in one work tree share.

use std::collections::{BTreeMap, BTreeSet};

use super::Session;

const STARTS: &str = "sessions.json";
const CLAIMED: &str = "claimed.json";

/// No hook runs when a session ends, so one counts as open for this many seconds.
const OPEN_SECONDS: i64 = 12 * 60 * 60;

/// When each session that may still be open began.
fn open_sessions(session: &Session) -> BTreeMap<String, i64> {
    let mut starts: BTreeMap<String, i64> = session.state().load(STARTS).unwrap_or_default();
    starts.retain(|_, start| session.env.now.as_second().saturating_sub(*start) < OPEN_SECONDS);
    starts
}

pub fn join(session: &Session) {
    let mut starts = open_sessions(session);
    starts.insert(session.label(), session.env.now.as_second());
    session.state().save(STARTS, &starts);
}

pub fn is_alone(session: &Session) -> bool {
    open_sessions(session).keys().all(|label| *label == session.label())
}

/// The present faults that some session has been told are its own.
pub fn claimed(session: &Session) -> BTreeSet<String> {
    session.state().load(CLAIMED).unwrap_or_default()
}

pub fn set_claimed(session: &Session, faults: &BTreeSet<String>) {
    session.state().save(CLAIMED, faults);
}
