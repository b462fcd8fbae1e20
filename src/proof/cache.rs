//! Proofs by their probes. A proof depends only on its probe, its words and the commits, so it
//! outlasts any edit, and holds until HEAD moves.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::prove::Proof;
use crate::base::store::{Cache, hash, settled_stamp};
use crate::repo::{Change, CommitId, History, When};

#[derive(Serialize, Deserialize)]
struct StoredProof {
    went_stale: bool,
    /// Commit ids. `after` is `None` for the work tree.
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
    holder: Option<String>,
}

pub(super) struct ProofCache<'a> {
    history: History<'a>,
    /// A hash of the head commit and of this executable, since two builds can share a version.
    owner: u64,
    proofs: HashMap<u64, StoredProof>,
    is_changed: bool,
}

fn location(history: &History) -> (Cache, &'static str) {
    let name = if history.repo.is_work_tree() { "proofs" } else { "proofs-committed" };
    (Cache::of(&history.repo.env, history.repo.root()), name)
}

impl<'a> ProofCache<'a> {
    pub fn load(history: History<'a>) -> Self {
        let program = std::env::current_exe().ok().and_then(|path| settled_stamp(&path));
        let owner = hash(&(history.repo.head(), program));
        let (cache, name) = location(&history);
        let proofs = match cache.load::<(u64, _)>(name) {
            Some((stored, proofs)) if stored == owner && history.gap().is_none() => proofs,
            _ => HashMap::new(),
        };
        Self { history, owner, proofs, is_changed: false }
    }

    /// Nothing is kept of an incomplete history, since a fetch may add to it.
    pub fn save(&self) {
        if self.is_changed && self.history.gap().is_none() {
            let (cache, name) = location(&self.history);
            cache.save(name, &(self.owner, &self.proofs));
        }
    }

    /// With the file that a name left.
    pub fn get(&self, key: u64) -> Option<(Proof, Option<String>)> {
        let stored = self.proofs.get(&key)?;
        let Some(before) = &stored.before else { return Some((Proof::NeverHeld(None), None)) };
        let after = match &stored.after {
            Some(after) => When::At(CommitId::from_bytes(after).ok()?),
            None => When::Now,
        };
        let change = Change { before: CommitId::from_bytes(before).ok()?, after };
        let proof = if stored.went_stale {
            Proof::WentStale(change)
        } else {
            Proof::NeverHeld(Some(change))
        };
        Some((proof, stored.holder.clone()))
    }

    pub fn insert(&mut self, key: u64, proof: &Proof, holder: Option<String>) {
        let change = proof.change();
        let after = match change.map(|change| change.after) {
            Some(When::At(commit)) => Some(commit.as_bytes().to_vec()),
            _ => None,
        };
        let before = change.map(|change| change.before.as_bytes().to_vec());
        let went_stale = matches!(proof, Proof::WentStale(_));
        self.proofs.insert(key, StoredProof { went_stale, before, after, holder });
        self.is_changed = true;
    }
}
