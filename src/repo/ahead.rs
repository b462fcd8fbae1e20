//! Reads history on a spare core while the files are listed and parsed. Most projects turn out
//! to need it, and it is the longest part of a first run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;

use git2::Repository;

use super::git::{CommitId, Git};
use super::steps::Steps;
use crate::base::store::Cache;
use crate::base::threads;

pub(super) struct Ahead {
    is_called_off: Arc<AtomicBool>,
    reader: Option<JoinHandle<Option<Steps>>>,
}

impl Ahead {
    /// `None` where there is no core to spare.
    pub fn start(cache: Cache, git: &Git, head: CommitId) -> Option<Self> {
        if threads::cores() < 2 {
            return None;
        }
        let is_called_off = Arc::new(AtomicBool::new(false));
        let (flag, path) = (Arc::clone(&is_called_off), git.repository.path().to_owned());
        let read = move || {
            let repository = Repository::open(path).ok()?;
            let mut steps = Steps::load(cache, &repository);
            steps.read_back(&repository, head, &|| !flag.load(Relaxed));
            Some(steps)
        };
        Some(Self { is_called_off, reader: Some(std::thread::Builder::new().spawn(read).ok()?) })
    }

    /// What has been read so far. Whatever is missing is read again by whoever needs it.
    pub fn finish(&mut self) -> Option<Steps> {
        self.is_called_off.store(true, Relaxed);
        self.reader.take()?.join().ok()?
    }
}

impl Drop for Ahead {
    fn drop(&mut self) {
        self.finish();
    }
}
