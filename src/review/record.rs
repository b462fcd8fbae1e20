//! Verdicts as they are stored. Each recording is one new file, named after its content and never
//! changed, so two branches can add verdicts and merge without a conflict.

use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::quotes::Placement;
use crate::base::paths;
use crate::base::store::fingerprint;
use crate::base::store::{Kind, PAYLOAD_LIMIT, decode, read_bounded};
use crate::markdown::claims::statements::wording;
use crate::project::Writer;
use crate::repo::Repo;

pub const EVIDENCE_DIR: &str = ".claude/evolving-claude-md/evidence";
/// For verdicts on files that git ignores, since a verdict repeats its statement.
pub const LOCAL_DIR: &str = ".claude/evolving-claude-md/evidence/local";
pub const VERSION: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    Holds,
    False,
    NoClaim,
    Unknown,
    /// A reader was shown the statement and gave no verdict.
    #[serde(skip)]
    Read,
}

/// A quote from a file, a path's absence, or a word's absence from a file, a directory or all code.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Citation {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
    #[serde(flatten)]
    pub placement: Placement,
}

/// When and on what some verdicts were given.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    /// The file that was reviewed. Version 1 does not say.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// The directory that it gave instructions for.
    pub home: String,
    pub recorded: jiff::Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// When the head commit was made, in seconds.
    pub head_time: Option<i64>,
    /// A fingerprint of each file that differed from the head commit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncommitted: Vec<String>,
    /// The fingerprints of the statements about which the reader had nothing to say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    /// The file that holds it, from the root.
    #[serde(skip)]
    pub path: String,
}

/// One verdict's line.
#[derive(Clone, Serialize, Deserialize)]
pub struct VerdictLine {
    pub verdict: Judgement,
    pub statement: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Citation>,
    /// The fingerprints of the statements that the replacement makes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<String>,
    /// The checksum of its file, where a correction makes these very words. Once the file has
    /// changed, they may be that correction's, so the verdict no longer counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub while_file_is: Option<String>,
}

/// A header and the verdicts below it. A file of version 1 is one object that is both.
#[derive(Clone)]
pub struct VerdictGroup {
    pub header: Rc<Header>,
    pub entries: Vec<Rc<VerdictLine>>,
}

/// The verdict on one statement, with the header and the line that it comes from.
#[derive(Clone)]
pub struct StoredVerdict {
    pub header: Rc<Header>,
    pub verdict: Judgement,
    /// `None` for a statement that was only read.
    pub entry: Option<Rc<VerdictLine>>,
}

impl VerdictLine {
    pub fn fingerprint(&self) -> String {
        fingerprint(&wording(&self.statement))
    }
}

impl VerdictGroup {
    /// Pairs of a statement's fingerprint and its verdict.
    pub fn records(&self) -> Vec<(String, StoredVerdict)> {
        let record = |verdict, entry: Option<&Rc<VerdictLine>>| StoredVerdict {
            header: Rc::clone(&self.header),
            verdict,
            entry: entry.cloned(),
        };
        let mut all = Vec::new();
        for key in &self.header.read {
            all.push((key.clone(), record(Judgement::Read, None)));
        }
        for entry in &self.entries {
            for key in &entry.corrected {
                all.push((key.clone(), record(Judgement::Holds, Some(entry))));
            }
        }
        for entry in &self.entries {
            all.push((entry.fingerprint(), record(entry.verdict, Some(entry))));
        }
        all
    }
}

impl StoredVerdict {
    pub fn evidence(&self) -> &[Citation] {
        self.entry.as_ref().map_or(&[], |entry| &entry.evidence)
    }

    /// Whether the statement was only read, or was made by a correction, and so has no quote.
    pub fn is_unquoted(&self) -> bool {
        self.entry.as_ref().is_none_or(|entry| entry.verdict != self.verdict)
    }
}

/// A hash of a file's text that ignores its line endings.
pub fn checksum(text: &str) -> String {
    format!("{:.8}", fingerprint(&text.replace("\r\n", "\n")))
}

/// Every stored group, oldest first, and a message for each file that cannot be read.
pub fn read_all(repo: &Repo) -> (Vec<VerdictGroup>, Vec<String>) {
    let (mut groups, mut problems) = (Vec::new(), Vec::new());
    let mut dirs = vec![EVIDENCE_DIR.to_owned()];
    while let Some(dir) = dirs.pop() {
        for (name, kind) in repo.list(&repo.absolute(&dir)) {
            let path = paths::child(&dir, &name);
            if kind == Kind::Dir && path == LOCAL_DIR {
                dirs.push(path);
            } else if kind == Kind::File && matches!(paths::extension(&name), "json" | "jsonl") {
                match read(repo, &path) {
                    Ok(own) => groups.extend(own),
                    Err(error) => problems.push(format!("{path} {error}")),
                }
            }
        }
    }
    groups.sort_by_key(|group| (group.header.recorded, group.header.path.clone()));
    (groups, problems)
}

/// The files that the stored verdicts were given on.
pub fn reviewed_files(repo: &Repo) -> Vec<String> {
    read_all(repo).0.iter().map(|group| group.header.file.clone()).collect()
}

fn read(repo: &Repo, path: &str) -> Result<Vec<VerdictGroup>> {
    let file = repo.absolute(path);
    // These files never change, so caches need to depend only on their directory.
    let bytes = if repo.is_work_tree() {
        read_bounded(&file, PAYLOAD_LIMIT)
    } else {
        repo.read(&file, PAYLOAD_LIMIT)
    };
    let bytes = bytes.map_err(|error| anyhow!("cannot be read ({error})"))?;
    let text = decode(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let mut groups: Vec<VerdictGroup> = Vec::new();
    while let Some(object) = objects.next() {
        // The parser's own message could quote the file.
        let damaged = || {
            let line = text[..objects.byte_offset()].matches('\n').count() + 1;
            anyhow!("is no verdict (line {line} does not parse); restore or delete it")
        };
        let object = object.map_err(|_| damaged())?;
        let version = object["version"].as_u64();
        if let Some(version) = version {
            ensure!(version <= VERSION.into(), "is from a later version; upgrade");
            let header = Header::deserialize(&object).map_err(|_| damaged())?;
            let header = Rc::new(Header { path: path.to_owned(), ..header });
            groups.push(VerdictGroup { header, entries: Vec::new() });
        }
        if version != Some(VERSION.into()) {
            let entry = VerdictLine::deserialize(&object).map_err(|_| damaged())?;
            groups.last_mut().with_context(damaged)?.entries.push(entry.into());
        }
    }
    Ok(groups)
}

/// Writes groups, oldest first, as one file in `dir`, and returns its path.
pub fn write(writer: &Writer, dir: &str, groups: &[VerdictGroup]) -> Result<Option<String>> {
    let Some(newest) = groups.last() else { return Ok(None) };
    let mut text = String::new();
    for group in groups {
        text += &(serde_json::to_string(&*group.header)? + "\n");
        for entry in &group.entries {
            text += &(serde_json::to_string(&**entry)? + "\n");
        }
    }
    let root = &writer.layout().root;
    if dir == LOCAL_DIR {
        writer.overwrite(&root.join(dir).join(".gitignore"), b"*\n", true)?;
    }
    let date = newest.header.recorded.strftime("%Y-%m-%d");
    let path = format!("{dir}/{date}-{:.8}.jsonl", fingerprint(&text));
    writer.overwrite(&root.join(&path), text.as_bytes(), true)?;
    Ok(Some(path))
}
