//! How far a run got before its time was up, so that the next can go on from there.

use std::cell::RefCell;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::base::store::hash;
use crate::markdown::claims::Claim;
use crate::project::Source;
use crate::proof::{ClaimResult, Proof};
use crate::repo::Unknown;

/// The claims that have been dealt with. It is good for as long as no file changes.
#[derive(Default, Serialize, Deserialize)]
pub struct Settled(RefCell<HashSet<u64>>);

fn key(file: &Source, claim: &Claim) -> u64 {
    hash(&(&file.name, &claim.span, claim.kind.name()))
}

impl Settled {
    pub(super) fn has(&self, file: &Source, claim: &Claim) -> bool {
        let keys = self.0.borrow();
        !keys.is_empty() && keys.contains(&key(file, claim))
    }

    pub(super) fn add(&self, results: &[ClaimResult]) {
        let done = results.iter().filter(|it| it.proof != Proof::Unknown(Unknown::OutOfTime));
        self.0.borrow_mut().extend(done.map(|result| key(&result.file, result.claim())));
    }
}
