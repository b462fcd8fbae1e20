//! Records what a session loads, in the projects that have asked for it.

use std::io::{self, ErrorKind};

use super::Session;
use crate::config::Settings;
use crate::project::adoption;
use crate::project::loads::{self, Load};
use crate::store::Disk;

pub fn record(session: &Session, files: Vec<String>, reason: &str) {
    let (env, layout) = (session.env, session.layout());
    let is_on = || Settings::load(&Disk::default(), &layout.config_files(env)).config.load_evidence;
    let is_adopted = || layout.state_dir().is_dir() || adoption::keeps_a_log(env, layout, &files);
    if files.is_empty() || !is_on() || !is_adopted() {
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
