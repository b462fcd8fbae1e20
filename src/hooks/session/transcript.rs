//! Reads from the client's transcript whether a turn ran a tool, and how a command ended.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use crate::base::store::MIB;

/// A turn with a longer transcript is assumed to have changed files.
const TURN_LIMIT: u64 = 8 * MIB;
const READING_TOOLS: &[&str] = &["Read", "Grep", "Glob", "WebFetch", "WebSearch"];

/// The offset of the end. A transcript only grows.
pub fn end(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// `None` when the transcript does not say: its format is the client's own, and may change.
pub fn shows_work(path: &Path, from: u64) -> Option<bool> {
    if end(path).checked_sub(from)? > TURN_LIMIT {
        return Some(true);
    }
    let bytes = read_from(path, from)?;
    let mut answer = None;
    for line in bytes.split(|byte| *byte == b'\n') {
        let Ok(record) = serde_json::from_slice::<Value>(line) else { continue };
        if record["type"] == "assistant"
            && let Some(blocks) = record["message"]["content"].as_array()
        {
            if blocks.iter().any(may_write) {
                return Some(true);
            }
            answer = Some(false);
        }
    }
    answer
}

/// Codex gives a hook no exit code, but has written it near the end of its transcript.
pub fn exit_code(path: &Path, call: &str) -> Option<i64> {
    let bytes = read_from(path, end(path).saturating_sub(2 * MIB))?;
    let is_about_it = |line: &&[u8]| memchr::memmem::find(line, call.as_bytes()).is_some();
    bytes.rsplit(|byte| *byte == b'\n').filter(is_about_it).find_map(|line| {
        let record: Value = serde_json::from_slice(line).ok()?;
        let item = &record["payload"]["item"];
        item["exit_code"].as_i64().filter(|_| item["id"] == call)
    })
}

fn read_from(path: &Path, from: u64) -> Option<Vec<u8>> {
    // Opening a pipe would block.
    if !path.is_file() {
        return None;
    }
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(from)).ok()?;
    file.take(TURN_LIMIT).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn may_write(block: &Value) -> bool {
    block["type"] == "tool_use" && !READING_TOOLS.iter().any(|tool| block["name"] == *tool)
}
