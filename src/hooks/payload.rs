//! What the client sends a hook. Fields come and go between versions, so all are optional.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::base::env::Env;
use crate::hooks::session::Session;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    #[serde(rename = "hook_event_name")]
    pub event: String,
    pub session_id: String,
    pub cwd: Option<PathBuf>,
    pub tool_name: String,
    pub tool_input: Value,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

impl Payload {
    /// Empty if the field is absent.
    pub fn text(&self, key: &str) -> &str {
        self.rest.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    /// Whether a hook has already kept the model from stopping once.
    pub fn is_continuing(&self) -> bool {
        self.rest.get("stop_hook_active").is_some_and(|active| active == true)
    }

    pub fn session<'a>(&'a self, env: &'a Env) -> Session<'a> {
        let working_dir = env.locate(self.cwd.as_deref().unwrap_or(Path::new("")));
        let mut session = Session::new(env, &self.session_id, working_dir);
        session.transcript =
            Some(self.text("transcript_path")).filter(|it| !it.is_empty()).map(Path::new);
        session.is_compacted = self.text("source") == "compact";
        session.subagent = self.text("agent_id");
        session
    }
}
