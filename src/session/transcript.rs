//! Whether a session has run a tool that could change a file, by the client's transcript.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use crate::store::MIB;

/// A turn that wrote more than this did more than talk.
const TURN_LIMIT: u64 = 8 * MIB;
const READING_TOOLS: &[&str] = &["Read", "Grep", "Glob", "WebFetch", "WebSearch"];

/// A place in a transcript, which only grows.
pub fn end(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// `None` when the transcript does not say: its format is the client's own, and may change.
pub fn shows_work(path: &Path, from: u64) -> Option<bool> {
    if !path.is_file() {
        return None;
    }
    if end(path).checked_sub(from)? > TURN_LIMIT {
        return Some(true);
    }
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(from)).ok()?;
    file.take(TURN_LIMIT).read_to_end(&mut bytes).ok()?;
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

fn may_write(block: &Value) -> bool {
    block["type"] == "tool_use" && !READING_TOOLS.iter().any(|tool| block["name"] == *tool)
}
