//! What the client sends a hook. Fields come and go between versions, so all are optional.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::env::Env;
use crate::project::Project;
use crate::repo::Layout;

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
    /// The first of these keys that the tool's input has a string for.
    pub fn input(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.tool_input[key].as_str())
    }

    /// The name under which one kind of state is kept for this session.
    pub fn shelf_name(&self, kind: &str) -> String {
        format!("{kind}-{:08x}.json", crc32fast::hash(self.session_id.as_bytes()))
    }

    pub fn working_dir(&self, env: &Env) -> PathBuf {
        env.locate(self.cwd.as_deref().unwrap_or(Path::new("")))
    }

    /// The file that a Write or Edit is about.
    pub fn file(&self, env: &Env) -> Option<PathBuf> {
        Some(env.locate(&self.working_dir(env).join(self.input(&["file_path", "filePath"])?)))
    }

    /// The session's project. `cwd` follows the shell, so the directory that the client
    /// names wins, unless the session has moved into a worktree of that project.
    pub fn layout(&self, env: &Env) -> Layout {
        let here = Layout::find(env, &self.working_dir(env));
        let Some(start) = env.project_dir.as_ref().filter(|dir| **dir != here.start) else {
            return here;
        };
        let started = Layout::find(env, start);
        let is_other_worktree =
            here.common_dir == started.common_dir && here.git_dir != started.git_dir;
        if is_other_worktree { Layout { start: here.root.clone(), ..here } } else { started }
    }

    pub fn project(&self, env: &Env) -> Project {
        Project::on(crate::repo::Repo::open(env, self.layout(env), Default::default()))
    }
}
