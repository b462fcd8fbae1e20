//! The lint hook: denies an edit that would damage the log.

use super::{Payload, Reply};
use crate::base::env::Env;
use crate::hooks::session::lint::{self, Verdict};

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    Some(match lint::judge_call(&payload.session(env), &payload.tool_input)? {
        Verdict::Deny(reason) => Reply::Deny(reason),
        Verdict::Note(text) => Reply::Context(text),
    })
}
