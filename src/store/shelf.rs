//! Our own small files under the client's config directory: the cache and the state.
//!
//! Any of them may be missing, corrupt or unwritable, so nothing here fails.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Serialize, de::DeserializeOwned};

use super::{Lock, MIB, read_bounded, write_atomic};
use crate::env::Env;

const EXPIRY: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A short name for a value, stable for one build of the program.
pub fn digest(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

pub struct Shelf {
    dir: Option<PathBuf>,
    is_cache: bool,
}

impl Shelf {
    /// For what can be computed again. Compact, and dropped by every new version.
    pub fn cache(env: &Env, owner: &Path) -> Self {
        let name = digest(&(owner, env!("CARGO_PKG_VERSION")));
        Self { dir: env.user_dir().map(|dir| dir.join("cache").join(name)), is_cache: true }
    }

    /// For what happened in a work tree. JSON, so that later versions can read it.
    pub fn state(env: &Env, work_tree: &Path) -> Self {
        let label = work_tree.file_name().unwrap_or_default().to_string_lossy();
        let checksum = crc32fast::hash(work_tree.as_os_str().as_encoded_bytes());
        let name = format!("{label:.40}-{checksum:08x}");
        Self { dir: env.user_dir().map(|dir| dir.join("state").join(name)), is_cache: false }
    }

    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let bytes = read_bounded(&self.dir.as_ref()?.join(name), 512 * MIB).ok()?;
        if !self.is_cache {
            return serde_json::from_slice(&bytes).ok();
        }
        let (body, checksum) = bytes.split_last_chunk()?;
        (crc32fast::hash(body).to_le_bytes() == *checksum)
            .then(|| postcard::from_bytes(body).ok())?
    }

    /// Whether the value was stored.
    pub fn save(&self, name: &str, value: &impl Serialize) -> bool {
        let encoded = if self.is_cache {
            postcard::to_stdvec(value).ok().map(|mut body| {
                body.extend(crc32fast::hash(&body).to_le_bytes());
                body
            })
        } else {
            serde_json::to_vec(value).ok()
        };
        let (Some(dir), Some(bytes)) = (&self.dir, encoded) else { return false };
        write_atomic(&dir.join(name), &bytes, false)
            .inspect_err(|error| log::warn!("{}: {:?}", dir.display(), error.kind()))
            .is_ok()
    }

    pub fn remove(&self, name: &str) {
        if let Some(dir) = &self.dir {
            let _ = fs::remove_file(dir.join(name));
        }
    }

    /// `None` while another process is using this shelf.
    pub fn try_lock(&self) -> Option<Lock> {
        let dir = self.dir.as_ref()?;
        fs::create_dir_all(dir).ok()?;
        Lock::attempt(dir)
    }

    /// Deletes what nobody has written for a month. Looks at most once a day.
    pub fn expire(env: &Env) {
        let Some(base) = env.user_dir().filter(|dir| dir.is_dir()) else { return };
        let age = |path: &Path| path.symlink_metadata().ok()?.modified().ok()?.elapsed().ok();
        let marker = base.join("state/.swept");
        if age(&marker).is_some_and(|age| age < EXPIRY / 30)
            || write_atomic(&marker, b"", false).is_err()
        {
            return;
        }
        let children =
            |dir: &Path| fs::read_dir(dir).into_iter().flatten().flatten().map(|e| e.path());
        for shelf in children(&base.join("cache")).chain(children(&base.join("state"))) {
            for file in children(&shelf).filter(|file| age(file).is_some_and(|age| age > EXPIRY)) {
                let _ = fs::remove_file(file);
            }
            // Succeeds only once it is empty.
            let _ = fs::remove_dir(shelf);
        }
    }
}
