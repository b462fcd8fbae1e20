//! The lint hook: denies an edit that would damage the log.

use super::{Payload, Reply};
use crate::base::env::Env;
use crate::hooks::session::lint;

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    lint::check_call(&payload.session(env), &payload.tool_input)
}
