//! Holds back the findings of files that do not load at launch, until each file loads.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::{Session, findings};
use crate::project::LoadTrigger;

const OPENING: &str = "evolving-claude-md checked the instructions that have just loaded. This is background, \
    not a task: do not rely on a line marked as an error, and offer to fix these when it suits the user's work.";

#[derive(Default, Serialize, Deserialize)]
struct Deferred {
    files: Vec<(String, LoadTrigger)>,
    /// Each file with the subagent that was told of it, which is empty for the main conversation.
    told: BTreeSet<(String, String)>,
}

/// Something that has loaded. Hooks that run at once can all append one, without a lock.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum LoadEvent {
    File(String),
    /// A skill, a command or a subagent.
    Called(String),
}

impl LoadEvent {
    pub fn includes(&self, file: &str, trigger: &LoadTrigger) -> bool {
        match self {
            Self::File(name) => name == file,
            Self::Called(name) => trigger.follows_call_of(name),
        }
    }
}

pub fn note(session: &Session, loaded: &LoadEvent) {
    session.state().append(&session.state_name("loaded"), &(session.subagent, loaded));
}

/// What has loaded into this conversation since its start or its last compaction.
pub fn loaded(session: &Session) -> Vec<LoadEvent> {
    let all: Vec<(String, LoadEvent)> =
        session.state().load_appended(&session.state_name("loaded"));
    all.into_iter().filter(|(listener, _)| listener == session.subagent).map(|it| it.1).collect()
}

pub fn begin(session: &Session, audit: &Audit) {
    let (state, name) = (session.state(), session.state_name("deferred"));
    state.remove(&session.state_name("loaded"));
    if audit.deferred.is_empty() {
        state.remove(&name);
    } else {
        state.save(&name, &Deferred { files: audit.deferred.clone(), told: BTreeSet::new() });
    }
}

/// `used` are the paths that a call has just named.
pub fn due(session: &Session, used: &[String], limit: usize) -> Option<String> {
    let (state, name) = (session.state(), session.state_name("deferred"));
    let key = |file: &String| (file.clone(), session.subagent.to_owned());
    let Deferred { mut files, told } = state.load(&name)?;
    files.retain(|(file, _)| !told.contains(&key(file)));
    let (loaded, root) = (loaded(session), &session.layout().root);
    let is_due = |(file, trigger): &&(String, LoadTrigger)| {
        let loads_it = |path: &String| {
            (path == file || trigger.follows_use_of(path)) && root.join(path).is_file()
        };
        used.iter().any(loads_it) || loaded.iter().any(|it| it.includes(file, trigger))
    };
    let mut due: Vec<&String> = files.iter().filter(is_due).map(|(file, _)| file).collect();
    if due.is_empty() {
        return None;
    }
    // Parallel calls may each have loaded the file, so the state is read again under the lock.
    let _only_one = state.try_lock()?;
    let mut deferred: Deferred = state.load(&name)?;
    due.retain(|file| deferred.told.insert(key(file)));
    let audit = Audit::of(session);
    let is_wanted = |file: Option<&String>| file.is_some_and(|file| due.contains(&file));
    let text = findings::report(&audit, &state, OPENING, limit, is_wanted);
    if audit.is_complete || text.is_some() {
        state.save(&name, &deferred);
    }
    text
}
