//! The capture hook: asks for a lesson while it is fresh.

use super::{Payload, Reply};
use crate::base::env::Env;
use crate::hooks::session::capture;

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let session = payload.session(env);
    let command = ["command", "cmd"].iter().find_map(|key| payload.tool_input[key].as_str());
    match payload.event.as_str() {
        "Stop" if !payload.is_continuing() => capture::at_stop(&session).map(Reply::Continue),
        "PostToolUse" => {
            capture::after_command(&session, command.unwrap_or_default()).map(Reply::Context)
        }
        "PostToolUseFailure" => capture::after_command(&session, "").map(Reply::Context),
        _ => None,
    }
}
