//! The record-loads hook: notes each instruction file that the client loads.

use serde_json::Value;

use super::{Payload, Reply};
use crate::config::Settings;
use crate::env::Env;
use crate::project::loads::{self, Load};
use crate::store::Disk;

/// Clients have named the file under each of these.
const FILE_KEYS: [&str; 6] = ["file_path", "filePath", "path", "file", "files", "paths"];

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let values = FILE_KEYS.iter().filter_map(|key| payload.rest.get(*key));
    let named = values
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let mut files: Vec<String> = Vec::new();
    for file in named.filter_map(Value::as_str).take(64) {
        files.extend(
            (!file.is_empty() && files.iter().all(|other| other != file)).then(|| file.to_owned()),
        );
    }
    let layout = payload.layout(env);
    let is_on = || Settings::load(&Disk::default(), &layout.config_files(env)).config.load_evidence;
    if files.is_empty()
        || !is_on()
        || !(layout.state_dir().is_dir() || payload.project(env).log_file().is_some())
    {
        return None;
    }
    let reason =
        ["load_reason", "loadReason"].iter().find_map(|key| payload.rest.get(*key)?.as_str());
    let load = Load {
        ts: format!("{:.0}", env.now),
        session: payload.session_id.clone(),
        reason: reason.unwrap_or_default().to_owned(),
        files,
    };
    if let Err(error) = loads::record(&layout, &load) {
        log::warn!("{}: {:?}", loads::path(&layout).display(), error.kind());
    }
    None
}
