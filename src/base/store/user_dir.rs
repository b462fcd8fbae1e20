//! Our own small files under the client's config directory: the cache and the state.
//!
//! Any of them may be missing, corrupt or unwritable, so nothing here fails.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Serialize, de::DeserializeOwned};

use super::{Lock, MIB, digest, read_bounded, write_atomic};
use crate::base::env::Env;

const EXPIRY: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Data that can be computed again. It is binary, and another version of the program ignores it.
pub struct Cache {
    dir: Option<PathBuf>,
}

impl Cache {
    pub fn of(env: &Env, owner: &Path) -> Self {
        let name = digest(&(owner, env!("CARGO_PKG_VERSION")));
        Self { dir: env.user_dir().map(|dir| dir.join("cache").join(name)) }
    }

    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        postcard::from_bytes(&self.load_encoded(name)?).ok()
    }

    /// For a value that borrows from its bytes.
    pub fn load_encoded(&self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = read(self.dir.as_ref()?, name)?;
        let (body, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(body).to_le_bytes() != *checksum {
            return None;
        }
        bytes.truncate(body.len());
        Some(bytes)
    }

    /// Whether the value was stored.
    pub fn save(&self, name: &str, value: &impl Serialize) -> bool {
        let (Some(dir), Ok(mut bytes)) = (&self.dir, postcard::to_stdvec(value)) else {
            return false;
        };
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        write(dir, name, &bytes)
    }

    pub fn remove(&self, name: &str) {
        remove(self.dir.as_ref(), name);
    }
}

/// What happened in a work tree. JSON, so that later versions can read it.
pub struct State {
    dir: Option<PathBuf>,
}

impl State {
    pub fn of(env: &Env, work_tree: &Path) -> Self {
        let label = work_tree.file_name().unwrap_or_default().to_string_lossy();
        let checksum = crc32fast::hash(work_tree.as_os_str().as_encoded_bytes());
        let name = format!("{label:.40}-{checksum:08x}");
        Self { dir: env.user_dir().map(|dir| dir.join("state").join(name)) }
    }

    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&read(self.dir.as_ref()?, name)?).ok()
    }

    /// Whether the value was stored.
    pub fn save(&self, name: &str, value: &impl Serialize) -> bool {
        let (Some(dir), Ok(bytes)) = (&self.dir, serde_json::to_vec(value)) else { return false };
        write(dir, name, &bytes)
    }

    pub fn remove(&self, name: &str) {
        remove(self.dir.as_ref(), name);
    }

    /// Adds a line to a list, in one write, so that processes which run at once lose none.
    pub fn append(&self, name: &str, value: &impl Serialize) {
        let (Some(dir), Ok(line)) = (&self.dir, serde_json::to_string(value)) else { return };
        let open = || fs::File::options().create(true).append(true).open(dir.join(name));
        let file = fs::create_dir_all(dir).and_then(|()| open());
        if let Err(error) = file.and_then(|mut file| file.write_all((line + "\n").as_bytes())) {
            log::warn!("{}: {:?}", dir.display(), error.kind());
        }
    }

    pub fn load_appended<T: DeserializeOwned>(&self, name: &str) -> Vec<T> {
        let bytes = self.dir.as_ref().and_then(|dir| read(dir, name)).unwrap_or_default();
        let lines = bytes.split(|byte| *byte == b'\n');
        lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    /// `None` while another process is using this state.
    pub fn try_lock(&self) -> Option<Lock> {
        let dir = self.dir.as_ref()?;
        fs::create_dir_all(dir).ok()?;
        Lock::attempt(dir)
    }
}

fn remove(dir: Option<&PathBuf>, name: &str) {
    if let Some(dir) = dir {
        let _ = fs::remove_file(dir.join(name));
    }
}

fn read(dir: &Path, name: &str) -> Option<Vec<u8>> {
    read_bounded(&dir.join(name), 512 * MIB).ok()
}

fn write(dir: &Path, name: &str, bytes: &[u8]) -> bool {
    write_atomic(&dir.join(name), bytes, false)
        .inspect_err(|error| log::warn!("{}: {:?}", dir.display(), error.kind()))
        .is_ok()
}

/// Deletes what nobody has written for a month. Looks at most once a day.
pub fn expire_old_files(env: &Env) {
    let Some(base) = env.user_dir().filter(|dir| dir.is_dir()) else { return };
    let age = |path: &Path| path.symlink_metadata().ok()?.modified().ok()?.elapsed().ok();
    let marker = base.join("state/.swept");
    if age(&marker).is_some_and(|age| age < EXPIRY / 30)
        || write_atomic(&marker, b"", false).is_err()
    {
        return;
    }
    let children = |dir: &Path| fs::read_dir(dir).into_iter().flatten().flatten().map(|e| e.path());
    for dir in children(&base.join("cache")).chain(children(&base.join("state"))) {
        for file in children(&dir).filter(|file| age(file).is_some_and(|age| age > EXPIRY)) {
            let _ = fs::remove_file(file);
        }
        // This fails, as intended, while the directory has files.
        let _ = fs::remove_dir(dir);
    }
}
