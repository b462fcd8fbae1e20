//! The audit hook: tells the model what is wrong with the instructions it has loaded.

use super::{Payload, Reply};
use crate::agents;
use crate::env::Env;
use crate::session::briefing;
use crate::session::drift::{self, Reader};

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let session = payload.session(env);
    match payload.event.as_str() {
        "SessionStart" => briefing::start(&session).map(Reply::Context),
        "PostCompact" => {
            let line = briefing::after_compaction(&session)?;
            let is_raw = agents::current(env).hooks.prints_raw_after_compaction;
            Some(if is_raw { Reply::Plain(line) } else { Reply::Notice(line) })
        }
        "PostToolUse" | "PostToolUseFailure" => {
            drift::alert(&session, Reader::Model).map(Reply::Context)
        }
        // Context at Stop would force another turn.
        "Stop" => drift::alert(&session, Reader::User).map(Reply::Notice),
        _ => None,
    }
}
