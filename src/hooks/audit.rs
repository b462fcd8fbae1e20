//! The audit hook: tells the model what is wrong with the instructions it has loaded.

use serde_json::Value;

use super::{Payload, Reply};
use crate::base::env::Env;
use crate::hooks::session::briefing::{self, Briefing};
use crate::hooks::session::reviewer::{self, REVIEWER};
use crate::hooks::session::{Call, events};
use crate::project::agents;

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let session = payload.session(env);
    if payload.text("agent_type") == REVIEWER {
        // The reviewer gets nothing but its brief.
        let answer =
            (payload.event == "SubagentStop").then(|| payload.text("last_assistant_message"))?;
        let reminder = reviewer::keep_answer(&session, answer).filter(|_| !payload.is_continuing());
        return reminder.map(|it| Reply::Continue(it.to_owned()));
    }
    match payload.event.as_str() {
        "PreToolUse" => match reviewer::with_brief(&session, &payload.tool_input)? {
            Ok(input) => Some(Reply::Input(input)),
            Err(reason) => Some(Reply::Deny(reason.to_owned())),
        },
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
        "PostToolUse" | "PostToolUseFailure" => {
            let response = payload.rest.get("tool_response").unwrap_or(&Value::Null);
            let error = (payload.event == "PostToolUseFailure").then(|| payload.text("error"));
            let id = payload.text("tool_use_id");
            let call = Call::new(&session, id, &payload.tool_input, response, error);
            events::after_call(&session, &call).map(Reply::Context)
        }
        "UserPromptSubmit" => {
            events::on_prompt(&session, payload.text("prompt")).map(Reply::Context)
        }
        "UserPromptExpansion" => {
            events::on_call_of(&session, payload.text("command_name")).map(Reply::Context)
        }
        "SubagentStart" => {
            events::on_call_of(&session, payload.text("agent_type")).map(Reply::Context)
        }
        // Context at Stop would force another turn.
        "Stop" => events::at_end_of_turn(&session).map(Reply::Notice),
        _ => None,
    }
}
