//! What the hooks after a tool call need to know of the instructions. Reading those takes far
//! longer than a hook may on every call, so each index is built on first use and cached.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::base::store::{Cache, Witnesses, digest};
use crate::project::Project;
use crate::review::EVIDENCE_DIR;

#[derive(Clone, Copy, Hash)]
pub enum Index {
    Commands,
    Statements,
}

/// Left behind by a build that the time limit ended, which would otherwise delay every call. The
/// next session tries again.
const UNFINISHED: &str = "index-unfinished";

fn name(session: &Session, key: impl std::hash::Hash) -> String {
    format!("index-{}", digest(&(key, &session.env.agent)))
}

/// An index after its witnesses, as the cache has them.
#[derive(Default)]
pub struct Encoded(Vec<u8>);

impl Encoded {
    /// Empty where there are no instructions.
    pub fn decode<'a, T: Default + Deserialize<'a>>(&'a self) -> T {
        postcard::from_bytes::<(Witnesses, T)>(&self.0).unwrap_or_default().1
    }
}

impl Index {
    /// It is built again when an instruction file that it knows of changes.
    pub fn get<T: Serialize>(
        self,
        session: &Session,
        build: impl FnOnce(&Project) -> T,
    ) -> Encoded {
        let (cache, name) = (Cache::of(session.env, &session.layout().root), name(session, self));
        if let Some(bytes) = cache.load_encoded(&name)
            && postcard::from_bytes::<Witnesses>(&bytes).is_ok_and(|it| it.still_hold())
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
        // Two builds can share a version number.
        let program = std::env::current_exe().unwrap_or_default();
        let others = [project.repo().absolute(EVIDENCE_DIR), program];
        let entry = (Witnesses::of(sources.chain(settings).chain(others)), build(&project));
        cache.save(&name, &entry);
        cache.remove(UNFINISHED);
        Encoded(postcard::to_stdvec(&entry).expect("an index is plain data"))
    }
}

/// For when there may be an instruction file that the indexes do not know of.
pub fn discard(session: &Session) {
    let cache = Cache::of(session.env, &session.layout().root);
    cache.remove(&name(session, Index::Commands));
    cache.remove(&name(session, Index::Statements));
}

/// Discards them unless they were built for the same list of files, on the same day.
pub fn keep_for(session: &Session, edition: &str) {
    let (cache, name) = (Cache::of(session.env, &session.layout().root), name(session, "edition"));
    cache.remove(UNFINISHED);
    if cache.load::<String>(&name).as_deref() != Some(edition) {
        discard(session);
        cache.save(&name, &edition);
    }
}
