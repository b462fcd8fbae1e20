//! `loads.jsonl`: the files that sessions were seen to load.
//!
//! Many recorders run at once and none waits for another. Each appends in one write, and
//! then looks for its line, in case a trim replaced the file under it. A trim in turn
//! copies whatever reached the old file before the replacement.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::Writer;
use crate::base::env::Env;
use crate::base::store::MIB;
use crate::base::text::ascii_json;
use crate::repo::Layout;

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

pub fn record(env: &Env, layout: &Layout, load: &Load) -> Result<()> {
    let (path, line) = (path(layout), load.line());
    ensure!(line.len() <= LINE_LIMIT, io::Error::from(io::ErrorKind::FileTooLarge));
    for _ in 0..ATTEMPTS {
        Writer::append_to_record(layout, &path, line.as_bytes())?;
        let now = tail(&mut File::open(&path)?)?;
        let starts_a_line = |at: usize| at == 0 || now[at - 1] == b'\n';
        // If the file ended in an unfinished line, the second attempt starts on a new one.
        if memchr::memmem::rfind(&now, line.as_bytes()).is_some_and(starts_a_line) {
            return if is_full(&now) { trim(env, layout) } else { Ok(()) };
        }
    }
    bail!(io::Error::from(io::ErrorKind::Interrupted))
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

fn trim(env: &Env, layout: &Layout) -> Result<()> {
    let Some(writer) = Writer::attempt(env, layout) else { return Ok(()) };
    let path = &path(layout);
    let mut old = File::open(path)?;
    let mut bytes = tail(&mut old)?;
    if !is_full(&bytes) {
        return Ok(());
    }
    let mut late = bytes.split_off(memchr::memrchr(b'\n', &bytes).map_or(0, |at| at + 1));
    let short =
        bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.len() <= LINE_LIMIT);
    let lines: Vec<&[u8]> = short.collect();
    writer.overwrite(path, &lines[lines.len().saturating_sub(KEPT_LINES)..].concat(), false)?;
    old.read_to_end(&mut late)?;
    let new = fs::read(path)?;
    let is_missing =
        |line: &&[u8]| line.ends_with(b"\n") && memchr::memmem::rfind(&new, line).is_none();
    Writer::append_to_record(
        layout,
        path,
        &late
            .split_inclusive(|byte| *byte == b'\n')
            .filter(is_missing)
            .collect::<Vec<_>>()
            .concat(),
    )
}
