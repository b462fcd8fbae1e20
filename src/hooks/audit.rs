//! The audit hook: tells the model what is wrong with the instructions it has loaded.

use super::{Payload, Reply};
use crate::env::Env;
use crate::session::authored;
use crate::session::briefing::{self, Briefing};
use crate::session::drift::{self, Reader};
use crate::{agents, paths};

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let session = payload.session(env);
    match payload.event.as_str() {
        "SessionStart" => match briefing::start(&session) {
            Briefing { for_model: Some(context), for_person: Some(notice) } => {
                Some(Reply::Both { context, notice })
            }
            Briefing { for_model, for_person } => {
                for_model.map(Reply::Context).or(for_person.map(Reply::Notice))
            }
        },
        "PostCompact" => {
            let line = briefing::after_compaction(&session)?;
            let is_raw = agents::current(env).hooks.prints_raw_after_compaction;
            Some(if is_raw { Reply::Plain(line) } else { Reply::Notice(line) })
        }
        "PostToolUse" => {
            let response = payload.rest.get("tool_response").unwrap_or(&serde_json::Value::Null);
            let failures = authored::failures(&session, &payload.tool_input, response);
            // Writing a document breaks next to nothing, and what it does break is found at Stop.
            if payload.tool_input["file_path"].as_str().is_some_and(paths::is_markdown) {
                return failures.map(Reply::Context);
            }
            failures.or_else(|| drift::alert(&session, Reader::Model)).map(Reply::Context)
        }
        "PostToolUseFailure" => drift::alert(&session, Reader::Model).map(Reply::Context),
        // Context at Stop would force another turn.
        "Stop" => drift::alert(&session, Reader::User).map(Reply::Notice),
        _ => None,
    }
}
