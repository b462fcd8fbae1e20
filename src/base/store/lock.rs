//! Advisory locks, which the system releases when their process dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

pub struct Lock {
    _held: Option<File>,
}

impl Lock {
    /// Waits for exclusive use of a directory. For commands; a hook never waits.
    pub fn wait(dir: &Path) -> Self {
        // Without lock support, a write is still refused when the file has changed.
        Self { _held: handle(dir).and_then(|file| file.lock().map(|()| file)).ok() }
    }

    /// `None` while another process holds the directory.
    pub fn attempt(dir: &Path) -> Option<Self> {
        let Ok(file) = handle(dir) else { return Some(Self { _held: None }) };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            _ => Some(Self { _held: Some(file) }),
        }
    }
}

/// Locking the directory itself leaves no file behind.
#[cfg(unix)]
fn handle(dir: &Path) -> io::Result<File> {
    File::open(dir)
}

#[cfg(not(unix))]
fn handle(dir: &Path) -> io::Result<File> {
    let name = format!("evolve-md-{}.lock", super::digest(&dir));
    File::options().create(true).append(true).read(true).open(std::env::temp_dir().join(name))
}
