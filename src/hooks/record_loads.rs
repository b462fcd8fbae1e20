//! The record-loads hook: notes each instruction file that the client loads.

use std::io::{self, ErrorKind};

use serde_json::Value;

use super::session::deferred::{self, LoadEvent};
use super::{Payload, Reply};
use crate::base::env::Env;
use crate::base::paths;
use crate::project::adoption;
use crate::project::loads::{self, Load};

/// Clients have named the file under each of these.
const FILE_KEYS: [&str; 6] = ["file_path", "filePath", "path", "file", "files", "paths"];

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let (session, files) = (payload.session(env), loaded_files(payload));
    let layout = session.layout();
    let reason =
        ["load_reason", "loadReason"].iter().find_map(|key| payload.rest.get(*key)?.as_str());
    if !matches!(reason, Some("session_start" | "compact")) {
        let own =
            files.iter().filter_map(|file| paths::inside(&layout.root, &env.locate(file.as_ref())));
        own.for_each(|file| deferred::note(&session, &LoadEvent::File(file)));
    }
    let is_adopted = || layout.state_dir().is_dir() || adoption::keeps_a_log(env, layout, &files);
    if files.is_empty() || !session.config().load_evidence || !is_adopted() {
        return None;
    }
    let load = Load {
        ts: format!("{:.0}", env.now),
        session: session.id.to_owned(),
        reason: reason.unwrap_or_default().to_owned(),
        files,
    };
    if let Err(error) = loads::record(env, layout, &load) {
        let kind = error.downcast_ref().map_or(ErrorKind::PermissionDenied, io::Error::kind);
        log::warn!("{}: {kind:?}", loads::path(layout).display());
    }
    None
}

fn loaded_files(payload: &Payload) -> Vec<String> {
    let values = FILE_KEYS.iter().filter_map(|key| payload.rest.get(*key));
    let named = values
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let mut files: Vec<String> = Vec::new();
    for file in named.filter_map(Value::as_str).take(64) {
        if !file.is_empty() && files.iter().all(|other| other != file) {
            files.push(file.to_owned());
        }
    }
    files
}
