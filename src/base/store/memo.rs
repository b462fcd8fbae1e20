//! A result, kept for as long as everything that it was made from stays the same.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::{Cache, Witnesses, digest};
use crate::base::env::Env;

pub struct Memo {
    cache: Cache,
    name: String,
    inputs: String,
}

impl Memo {
    /// `task` says what was asked for in the project at `root`.
    pub fn of(env: &Env, root: &Path, task: &impl std::hash::Hash) -> Self {
        Self {
            cache: Cache::of(env, root),
            name: format!("memo-{}", digest(&(task, &env.cwd, std::env::current_exe().ok()))),
            inputs: digest(&env.identity()),
        }
    }

    pub fn recall<T: DeserializeOwned>(&self) -> Option<T> {
        let (inputs, witnesses, result): (String, Witnesses, T) = self.cache.load(&self.name)?;
        (inputs == self.inputs && witnesses.still_hold()).then_some(result)
    }

    pub fn keep(&self, mut witnesses: Witnesses, result: &impl Serialize) {
        // Two builds can share a version number.
        let Ok(program) = std::env::current_exe() else { return };
        witnesses.also(program);
        self.cache.save(&self.name, &(&self.inputs, witnesses, result));
    }
}
