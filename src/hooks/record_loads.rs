//! The record-loads hook: notes each instruction file that the client loads.

use serde_json::Value;

use super::{Payload, Reply};
use crate::base::env::Env;
use crate::hooks::session::loads;

/// Clients have named the file under each of these.
const FILE_KEYS: [&str; 6] = ["file_path", "filePath", "path", "file", "files", "paths"];

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let values = FILE_KEYS.iter().filter_map(|key| payload.rest.get(*key));
    let named = values
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let mut files: Vec<String> = Vec::new();
    for file in named.filter_map(Value::as_str).take(64) {
        if !file.is_empty() && files.iter().all(|other| other != file) {
            files.push(file.to_owned());
        }
    }
    let reason =
        ["load_reason", "loadReason"].iter().find_map(|key| payload.rest.get(*key)?.as_str());
    loads::record(&payload.session(env), files, reason.unwrap_or_default());
    None
}
