//! What a hook may answer. There is no way to say `allow`: that would skip the user's
//! permission prompt.

use serde_json::{Value, json};

use crate::output::model::bounded;

#[derive(Debug)]
pub enum Reply {
    /// For the model.
    Context(String),
    /// Stops a tool call, and tells the model why.
    Deny(String),
    /// Lets a tool call go on with this input. The user is asked as they would have been.
    Input(Value),
    /// Keeps the model from stopping, and tells it why.
    Continue(String),
    /// For the user alone.
    Notice(String),
    /// Context for the model, and a notice for the user.
    Both { context: String, notice: String },
    /// One raw line, for the event whose output the client prints as it is.
    Plain(String),
}

impl Reply {
    pub(super) fn render(&self, event: &str) -> String {
        let event = if event.is_empty() { "PreToolUse" } else { event };
        match self {
            Self::Context(text) => json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": bounded(text)}}),
            Self::Deny(reason) => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": bounded(reason),
            }}),
            Self::Input(input) => json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": input}}),
            Self::Continue(reason) => json!({"decision": "block", "reason": bounded(reason)}),
            Self::Notice(text) => json!({"systemMessage": bounded(text)}),
            Self::Both { context, notice } => json!({
                "systemMessage": bounded(notice),
                "hookSpecificOutput": {"hookEventName": event, "additionalContext": bounded(context)},
            }),
            Self::Plain(line) => return line.clone(),
        }
        .to_string()
    }
}
