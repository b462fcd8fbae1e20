//! Replacing a file in one step. A project's files get here only through its `Writer`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

const TEMPORARY_PREFIX: &str = ".evolve-md-";
const TEMPORARY_SUFFIX: &str = ".tmp";
const RANDOM_LENGTH: usize = 6;

/// Replaces `path` in one step and keeps its mode. `durable` also survives a power cut.
pub fn write_atomic(path: &Path, bytes: &[u8], durable: bool) -> io::Result<()> {
    write_with_mode_of(path, bytes, durable, path)
}

/// The same, with the mode of another file.
pub fn write_with_mode_of(
    path: &Path,
    bytes: &[u8],
    durable: bool,
    mode_of: &Path,
) -> io::Result<()> {
    let dir = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(dir)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).rand_bytes(RANDOM_LENGTH).suffix(TEMPORARY_SUFFIX);
    // A new file gets the usual mode less the umask, not a temporary file's private one.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(dir)?;
    if let Some(old) = fs::symlink_metadata(mode_of).ok().filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    if durable {
        file.as_file().sync_all()?;
    }
    replace(file, path, durable)?;
    if durable && cfg!(unix) {
        fs::File::open(dir)?.sync_all()?;
    }
    Ok(())
}

#[cfg(unix)]
fn replace(file: NamedTempFile, path: &Path, _may_wait: bool) -> io::Result<()> {
    file.persist(path)?;
    Ok(())
}

/// `persist` fails while anyone reads the old file, and `fs::rename` only if the reader forbids it.
/// Virus scanners and indexers do so for a moment after each write.
#[cfg(windows)]
fn replace(file: NamedTempFile, path: &Path, may_wait: bool) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let temporary = file.into_temp_path().keep()?;
    let mut renamed = fs::rename(&temporary, path);
    for pause in [10, 30, 100, 300, 1000].map(std::time::Duration::from_millis) {
        if !may_wait || !renamed.as_ref().is_err_and(is_held) {
            break;
        }
        std::thread::sleep(pause);
        renamed = fs::rename(&temporary, path);
    }
    renamed.inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Deletes what killed writes left in `dir`. No other process may be writing there.
pub fn clear_temporary_files(dir: &Path) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(TEMPORARY_PREFIX) else { return false };
    let random = match rest.strip_suffix(TEMPORARY_SUFFIX) {
        Some(random) => random,
        // Version 0.1 wrote no suffix. Keep a name such as `.evolve-md-config`, which is the
        // user's.
        None if rest.contains(|c: char| !c.is_ascii_lowercase()) => rest,
        None => return false,
    };
    random.len() == RANDOM_LENGTH && random.chars().all(|c| c.is_ascii_alphanumeric())
}
