//! Caches a result until one of the files that it depends on changes.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::{Cache, Dependencies, digest};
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
        let (inputs, dependencies, result): (String, Dependencies, T) =
            self.cache.load(&self.name)?;
        (inputs == self.inputs && dependencies.are_unchanged()).then_some(result)
    }

    pub fn keep(&self, mut dependencies: Dependencies, result: &impl Serialize) {
        // Depend on the executable too, since two builds can share a version number.
        let Ok(program) = std::env::current_exe() else { return };
        dependencies.also(program);
        self.cache.save(&self.name, &(&self.inputs, dependencies, result));
    }
}
