//! What a tool call does, whichever agent made it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::codex::patch;
use super::tool_call::COMMAND_KEYS;
use crate::base::env::Env;

/// Detected from the input's keys and not the tool's name, since agents rename their tools.
#[derive(PartialEq)]
pub enum ToolAction<'a> {
    Edit(Vec<PathBuf>),
    Command(&'a str),
    /// It reads or searches a file or a directory.
    Read(PathBuf),
    /// It calls a skill, a command or a subagent by this name.
    Call(&'a str),
    Other,
}

/// `working_dir` is where the call's relative paths start.
pub fn action<'a>(env: &Env, working_dir: &Path, input: &'a Value) -> ToolAction<'a> {
    let string = |keys: &[&str]| keys.iter().find_map(|key| input[key].as_str());
    let locate = |path: &str| env.locate(&working_dir.join(path));
    if let Some(text) = input.as_str().or(string(COMMAND_KEYS)) {
        let patched: Vec<PathBuf> = patch::files(text).iter().map(|path| locate(path)).collect();
        if patched.is_empty() { ToolAction::Command(text) } else { ToolAction::Edit(patched) }
    } else if let Some(path) = string(&["file_path", "filePath", "path"]) {
        let writes = ["content", "new_string", "edits"].iter().any(|key| !input[key].is_null());
        if writes { ToolAction::Edit(vec![locate(path)]) } else { ToolAction::Read(locate(path)) }
    } else if let Some(name) = string(&["skill", "subagent_type"]) {
        ToolAction::Call(name.trim_start_matches('/'))
    } else {
        ToolAction::Other
    }
}
