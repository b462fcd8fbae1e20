//! Notes what a session loads, and keeps a record of it in the projects that have asked for one.

use std::io::{self, ErrorKind};

use super::Session;
use super::deferred::{self, Loaded};
use crate::base::paths;
use crate::project::adoption;
use crate::project::loads::{self, Load};

pub fn record(session: &Session, files: Vec<String>, reason: &str) {
    let (env, layout) = (session.env, session.layout());
    if !matches!(reason, "session_start" | "compact") {
        let own =
            files.iter().filter_map(|file| paths::inside(&layout.root, &env.locate(file.as_ref())));
        own.for_each(|file| deferred::note(session, &Loaded::File(file)));
    }
    let is_adopted = || layout.state_dir().is_dir() || adoption::keeps_a_log(env, layout, &files);
    if files.is_empty() || !session.config().load_evidence || !is_adopted() {
        return;
    }
    let load = Load {
        ts: format!("{:.0}", env.now),
        session: session.id.to_owned(),
        reason: reason.to_owned(),
        files,
    };
    if let Err(error) = loads::record(env, layout, &load) {
        let kind = error.downcast_ref().map_or(ErrorKind::PermissionDenied, io::Error::kind);
        log::warn!("{}: {kind:?}", loads::path(layout).display());
    }
}
