//! `loads.jsonl`: the files that sessions were seen to load.
//!
//! Many recorders run at once and none waits for another. Each appends in one write, and
//! then looks for its line, in case a trim replaced the file under it. A trim in turn
//! copies whatever reached the old file before the replacement.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::repo::Layout;
use crate::store::{Lock, MIB, write_atomic};
use crate::text::ascii_json;

const NAME: &str = "loads.jsonl";
const MOST_LINES: usize = 800;
const KEPT_LINES: usize = 400;
const LINE_LIMIT: usize = 4096;
/// No more than the end of a larger file is read.
const READ_LIMIT: u64 = 4 * MIB;
const ATTEMPTS: usize = 3;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Load {
    pub ts: String,
    pub session: String,
    pub reason: String,
    pub files: Vec<String>,
}

pub fn path(layout: &Layout) -> PathBuf {
    layout.state_dir().join(NAME)
}

/// Broken lines are skipped.
pub fn read(layout: &Layout) -> Vec<Load> {
    let path = path(layout);
    let bytes = path
        .is_file()
        .then(|| tail(&mut File::open(&path).ok()?).ok())
        .flatten()
        .unwrap_or_default();
    String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .lines()
        .flat_map(serde_json::from_str)
        .collect()
}

pub fn record(layout: &Layout, load: &Load) -> io::Result<()> {
    let line = load.line();
    if line.len() > LINE_LIMIT {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let path = prepare(layout)?;
    for _ in 0..ATTEMPTS {
        append(&path, line.as_bytes())?;
        let now = tail(&mut File::open(&path)?)?;
        let starts_a_line = |at: usize| at == 0 || now[at - 1] == b'\n';
        // After a line that someone left unfinished, the second attempt stands alone.
        if memchr::memmem::rfind(&now, line.as_bytes()).is_some_and(starts_a_line) {
            return if is_full(&now) { trim(&path) } else { Ok(()) };
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

impl Load {
    fn line(&self) -> String {
        let string =
            |text: &String| ascii_json(&serde_json::Value::from(text.as_str()).to_string());
        let [ts, session, reason] = [&self.ts, &self.session, &self.reason].map(string);
        let files = self.files.iter().map(string).collect::<Vec<_>>().join(", ");
        format!(
            "{{\"ts\": {ts}, \"session\": {session}, \"reason\": {reason}, \"files\": [{files}]}}\n"
        )
    }
}

/// The file's path, once it is known to lie inside the project and git is told to ignore it.
fn prepare(layout: &Layout) -> io::Result<PathBuf> {
    let (dir, path) = (layout.state_dir(), path(layout));
    let existing = dir.ancestors().find(|dir| dir.symlink_metadata().is_ok()).unwrap_or(&dir);
    if !dunce::canonicalize(existing)?.starts_with(&layout.root)
        || path.symlink_metadata().is_ok_and(|file| !file.is_file())
    {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let ignore = dir.join(".gitignore");
    if ignore.symlink_metadata().is_err() {
        write_atomic(&ignore, format!("/{NAME}\n/.gitignore\n").as_bytes(), false)?;
    }
    Ok(path)
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::OpenOptions::new().create(true).append(true).open(path)?.write_all(bytes)
}

fn tail(file: &mut File) -> io::Result<Vec<u8>> {
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(READ_LIMIT)))?;
    let mut bytes = Vec::with_capacity(length.min(READ_LIMIT) as usize + LINE_LIMIT);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_full(bytes: &[u8]) -> bool {
    memchr::memchr_iter(b'\n', bytes).count() > MOST_LINES || bytes.len() as u64 >= READ_LIMIT
}

fn trim(path: &Path) -> io::Result<()> {
    let Some(_only_trimmer) = path.parent().and_then(Lock::attempt) else { return Ok(()) };
    let mut old = File::open(path)?;
    let mut bytes = tail(&mut old)?;
    if !is_full(&bytes) {
        return Ok(());
    }
    let mut late = bytes.split_off(memchr::memrchr(b'\n', &bytes).map_or(0, |at| at + 1));
    let short =
        bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.len() <= LINE_LIMIT);
    let lines: Vec<&[u8]> = short.collect();
    write_atomic(path, &lines[lines.len().saturating_sub(KEPT_LINES)..].concat(), false)?;
    old.read_to_end(&mut late)?;
    let new = fs::read(path)?;
    let is_missing =
        |line: &&[u8]| line.ends_with(b"\n") && memchr::memmem::rfind(&new, line).is_none();
    append(
        path,
        &late
            .split_inclusive(|byte| *byte == b'\n')
            .filter(is_missing)
            .collect::<Vec<_>>()
            .concat(),
    )
}
