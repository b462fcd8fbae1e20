//! Caches the instructions' commands and statements, which take too long to parse after every tool
//! call. Each index is built on first use.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::base::store::{Cache, Dependencies, digest};
use crate::project::Project;
use crate::review::EVIDENCE_DIR;

#[derive(Clone, Copy, Hash)]
pub enum Index {
    Commands,
    Statements,
}

/// Set while an index is being built. If the time limit ends the build, no other is tried until the
/// next session, since that would delay every call.
const UNFINISHED: &str = "index-unfinished";

fn name(session: &Session, key: impl std::hash::Hash) -> String {
    format!("index-{}", digest(&(key, &session.env.agent)))
}

/// A cache entry: the files that the index depends on, then the index.
#[derive(Default)]
pub struct Encoded(Vec<u8>);

impl Encoded {
    /// Empty where there are no instructions.
    pub fn decode<'a, T: Default + Deserialize<'a>>(&'a self) -> T {
        postcard::from_bytes::<(Dependencies, T)>(&self.0).unwrap_or_default().1
    }
}

impl Index {
    /// Loads the index, or builds it if a file that it depends on has changed.
    pub fn get<T: Serialize>(
        self,
        session: &Session,
        build: impl FnOnce(&Project) -> T,
    ) -> Encoded {
        let (cache, name) = (Cache::of(session.env, &session.layout().root), name(session, self));
        if let Some(bytes) = cache.load_encoded(&name)
            && postcard::from_bytes::<Dependencies>(&bytes).is_ok_and(|it| it.are_unchanged())
        {
            return Encoded(bytes);
        }
        let project = session.project();
        if cache.load::<bool>(UNFINISHED).is_some() || !project.is_worth_searching() {
            return Encoded::default();
        }
        cache.save(UNFINISHED, &true);
        let files = project.agent_files().iter().filter(|it| !it.is_linked && !it.is_for_others);
        let sources = files.map(|it| it.source.path.clone());
        let settings = session.layout().config_files(session.env);
        // The executable is a dependency too, since two builds can share a version number.
        let program = std::env::current_exe().unwrap_or_default();
        let others = [project.repo().absolute(EVIDENCE_DIR), program];
        let entry = (Dependencies::of(sources.chain(settings).chain(others)), build(&project));
        cache.save(&name, &entry);
        cache.remove(UNFINISHED);
        Encoded(postcard::to_stdvec(&entry).expect("an index is plain data"))
    }
}

/// Deletes the indexes, for when there may be a new instruction file.
pub fn discard(session: &Session) {
    let cache = Cache::of(session.env, &session.layout().root);
    cache.remove(&name(session, Index::Commands));
    cache.remove(&name(session, Index::Statements));
}

/// Deletes the indexes unless they were built for the same list of files, on the same day.
pub fn keep_for(session: &Session, edition: &str) {
    let (cache, name) = (Cache::of(session.env, &session.layout().root), name(session, "edition"));
    cache.remove(UNFINISHED);
    if cache.load::<String>(&name).as_deref() != Some(edition) {
        discard(session);
        cache.save(&name, &edition);
    }
}
