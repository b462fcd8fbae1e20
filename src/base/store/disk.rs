//! Reads the file system, and records each path that was read as a dependency.
//!
//! A dependency is a path with a hash of its metadata. A result that was computed through one
//! `Disk` is valid for as long as none of its dependencies has changed.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{CONFIG_LIMIT, MIB, hash};
use crate::base::env::canonical;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    File,
    Dir,
    Link,
    /// A pipe, socket or device: never opened.
    Special,
}

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Dir,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

/// A file decoded as the client decodes it.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub content: String,
    /// False when decoding replaced bytes, so that writing it back would damage the file.
    pub is_utf8: bool,
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        let content = decode(&bytes).into_owned();
        Self { is_utf8: content.as_bytes() == bytes && !bytes.contains(&0), content }
    }
}

/// `String::from_utf8_lossy`, which is several times slower on text that is valid.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    bstr::ByteSlice::to_str_lossy(bytes)
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_bounded(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would block, so look before opening.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "not a regular file"));
    }
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file that is text. One that is binary, too large or gone is `None`, and is read no
/// further than it takes to tell.
pub fn read_text_file(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    /// Git looks for a NUL in as many bytes.
    const SNIFF: u64 = 8000;
    let length = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() <= limit => metadata.len(),
        Err(error) if !is_absent(&error) => return Err(error),
        _ => return Ok(None),
    };
    let (mut file, mut bytes) = (File::open(path)?, vec![0; length.min(SNIFF) as usize]);
    file.read_exact(&mut bytes)?;
    if memchr::memchr(0, &bytes).is_some() {
        return Ok(None);
    }
    if length > SNIFF {
        bytes.resize(length as usize, 0);
        file.read_exact(&mut bytes[SNIFF as usize..])?;
    }
    Ok(Some(bytes))
}

/// When a path last changed. A removal leaves its time on the directory above.
pub fn last_modified(path: &Path) -> Option<Timestamp> {
    modified(&path.ancestors().find_map(|path| path.symlink_metadata().ok())?)
}

pub fn modified(file: &Metadata) -> Option<Timestamp> {
    let since_epoch = file.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    Timestamp::UNIX_EPOCH.checked_add(since_epoch).ok()
}

pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_str(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'))
}

#[derive(Debug, Default)]
pub struct Disk {
    /// `None` unless dependencies are tracked.
    seen: Option<RefCell<HashMap<OsString, u64>>>,
    /// A file changed so recently that a second change might get the same timestamp.
    unsettled: Cell<bool>,
    /// Text that stands in for a file's, by its real path: an editor's buffer, or standard input.
    unsaved: RefCell<HashMap<PathBuf, Vec<u8>>>,
}

impl Disk {
    pub fn tracked() -> Self {
        Self { seen: Some(RefCell::default()), ..Self::default() }
    }

    pub fn tracks_dependencies(&self) -> bool {
        self.seen.is_some()
    }

    /// Notes that the result depends on `path`. Call it before reading.
    pub fn depend_on(&self, path: &Path) {
        self.depend_on_unless(path, is_unsettled);
    }

    fn depend_on_unless(&self, path: &Path, is_too_new: impl Fn(SystemTime) -> bool) {
        let Some(seen) = &self.seen else { return };
        if !seen.borrow().contains_key(path.as_os_str()) {
            let (stamp, modified) = stamp(path);
            self.unsettled.set(self.unsettled.get() || modified.is_some_and(is_too_new));
            seen.borrow_mut().insert(path.into(), stamp);
        }
    }

    /// The same for a path that may have been read already, at any time since `began`.
    pub fn depend_on_since(&self, path: &Path, began: SystemTime) {
        self.depend_on_unless(path, |modified| {
            is_unsettled(modified) || modified >= began && modified.elapsed().is_ok()
        });
    }

    /// `None` when a change could go unnoticed.
    pub fn dependencies(&self) -> Option<Dependencies> {
        if self.unsettled.get() {
            return None;
        }
        let seen = self.seen.as_ref()?.borrow();
        Some(Dependencies(seen.iter().map(|(path, stamp)| (path.into(), *stamp)).collect()))
    }

    /// Whether everything that was looked at is surely as it was.
    pub fn is_unchanged(&self) -> bool {
        let Some(seen) = self.seen.as_ref().filter(|_| !self.unsettled.get()) else { return false };
        seen.borrow().iter().all(|(path, expected)| stamp(path.as_ref()).0 == *expected)
    }

    /// From now on the file reads as `bytes`, whether or not it exists. Returns its real path.
    pub fn set_unsaved(&self, path: &Path, bytes: Vec<u8>) -> PathBuf {
        let real = self.real_path(path).unwrap_or_else(|| path.to_owned());
        self.unsaved.borrow_mut().insert(real.clone(), bytes);
        real
    }

    fn is_unsaved(&self, path: &Path) -> bool {
        self.unsaved.borrow().contains_key(path)
    }

    /// Everything that was looked at, in order.
    pub fn tracked_paths(&self) -> Vec<PathBuf> {
        let seen = self.seen.iter().map(RefCell::borrow);
        let mut paths: Vec<PathBuf> =
            seen.flat_map(|seen| Vec::from_iter(seen.keys().map(PathBuf::from))).collect();
        paths.sort_unstable();
        paths
    }

    pub fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.unsaved.borrow().get(path) {
            return if bytes.len() as u64 > limit {
                Err(too_large(limit))
            } else {
                Ok(bytes.clone())
            };
        }
        self.depend_on(path);
        read_bounded(path, limit).inspect_err(|error| {
            // Do not record an invalid path, such as one with a NUL in it.
            if !is_absent(error) && path.symlink_metadata().is_ok() {
                log::warn!("{}: {:?}", path.to_string_lossy().escape_debug(), error.kind());
            }
        })
    }

    /// `None` when there is no such file.
    pub fn read_if_present(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
        match self.read(path, limit) {
            Err(error) if is_absent(&error) => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    pub fn read_json<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        let Some(bytes) = self.read_if_present(path, CONFIG_LIMIT)? else { return Ok(None) };
        parse_json(&bytes).map(Some).with_context(|| format!("{} is not valid", path.display()))
    }

    /// Follows links.
    pub fn metadata(&self, path: &Path) -> Option<Metadata> {
        self.depend_on(path);
        fs::metadata(path).ok()
    }

    /// Follows links.
    pub fn kind(&self, path: &Path) -> Option<Kind> {
        if self.is_unsaved(path) {
            return Some(Kind::File);
        }
        Some(self.metadata(path)?.file_type().into())
    }

    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        if self.is_unsaved(path) {
            return Some(path.to_owned());
        }
        self.depend_on(path);
        canonical(path).ok()
    }

    /// What a symbolic link holds.
    pub fn link_target(&self, path: &Path) -> Option<PathBuf> {
        self.depend_on(path);
        fs::read_link(path).ok()
    }

    /// A directory's entries by name; none if it cannot be listed.
    pub fn list(&self, dir: &Path) -> Option<Vec<(String, Kind)>> {
        self.depend_on(dir);
        let named = |entry: fs::DirEntry| {
            Some((entry.file_name().to_string_lossy().into_owned(), entry.file_type().ok()?.into()))
        };
        let mut entries: Vec<(String, Kind)> =
            fs::read_dir(dir).ok()?.flatten().filter_map(named).collect();
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Some(entries)
    }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("larger than the limit of {} MiB", limit / MIB))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dependencies(Vec<(PathBuf, u64)>);

impl Dependencies {
    /// These paths, as they are now.
    pub fn of(paths: impl Iterator<Item = PathBuf>) -> Self {
        Self(paths.map(|path| (stamp(&path).0, path)).map(|(stamp, path)| (path, stamp)).collect())
    }

    /// Adds, or renews, a file that the work itself has written.
    pub fn also(&mut self, path: PathBuf) {
        self.0.retain(|(other, _)| *other != path);
        let (stamp, _) = stamp(&path);
        self.0.push((path, stamp));
    }

    /// Adds those of a later run, which saw the same files.
    pub fn extend(&mut self, later: Self) {
        if self.0.is_empty() {
            *self = later;
        } else {
            let all: HashMap<_, _> = later.0.into_iter().chain(self.0.drain(..)).collect();
            self.0 = all.into_iter().collect();
        }
    }

    pub fn are_unchanged(&self) -> bool {
        /// From this many paths, a second thread saves more than it costs.
        const WORTH_SHARING: usize = 200;
        let hold = |some: &[(PathBuf, u64)]| {
            some.iter().all(|(path, expected)| stamp(path).0 == *expected)
        };
        if self.0.len() < WORTH_SHARING {
            return hold(&self.0);
        }
        let (first, second) = self.0.split_at(self.0.len() / 2);
        std::thread::scope(|scope| {
            match std::thread::Builder::new().spawn_scoped(scope, || hold(second)) {
                Ok(other) => hold(first) & other.join().unwrap_or(false),
                Err(_) => hold(&self.0),
            }
        })
    }
}

/// A hash of a path's metadata, and when it last changed.
fn stamp(path: &Path) -> (u64, Option<SystemTime>) {
    let Ok(own) = fs::symlink_metadata(path) else { return (0, None) };
    let target = own.is_symlink().then(|| fs::metadata(path).ok()).flatten();
    let modified = own.modified().ok().max(target.as_ref().and_then(|it| it.modified().ok()));
    (hash(&(identity(&own), target.as_ref().map(identity))), modified)
}

/// A hash of a path's metadata. `None` if a second change could still leave the same.
pub fn settled_stamp(path: &Path) -> Option<u64> {
    let (stamp, modified) = stamp(path);
    (!is_unsettled(modified?)).then_some(stamp)
}

#[cfg(unix)]
fn identity(file: &Metadata) -> impl std::hash::Hash + use<> {
    use std::os::unix::fs::MetadataExt;
    (file.len(), file.modified().ok(), file.ino(), file.mode(), file.ctime(), file.ctime_nsec())
}

#[cfg(windows)]
fn identity(file: &Metadata) -> impl std::hash::Hash + use<> {
    use std::os::windows::fs::MetadataExt;
    (file.len(), file.modified().ok(), file.file_attributes(), file.creation_time())
}

fn is_unsettled(modified: SystemTime) -> bool {
    let since_epoch = modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    // Some file systems keep whole seconds only; the others tick every few milliseconds.
    let tick = Duration::from_millis(if since_epoch.subsec_nanos() == 0 { 2000 } else { 20 });
    modified.elapsed().is_ok_and(|age| age < tick)
}
