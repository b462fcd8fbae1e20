//! A verdict as it is stored: one small file, named after its content and never changed.
//!
//! So two branches can add verdicts, on the same statement too, and merge without a conflict.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::paths;
use crate::repo::Repo;
use crate::store::{CONFIG_LIMIT, Kind, parse_json, read_bounded};

pub const EVIDENCE_DIR: &str = ".claude/evolving-claude-md/evidence";
/// Below that, for verdicts on files that git ignores. Git ignores it too.
pub const LOCAL_DIR: &str = "local";
pub const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    Holds,
    False,
    NoClaim,
    Unknown,
}

/// A quote from a file, a path's absence, or a word's absence from a file, a directory or all code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Exhibit {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub statement: String,
    /// The directory that the statement's file gave instructions for.
    pub home: String,
    pub verdict: Judgement,
    pub reason: String,
    pub evidence: Vec<Exhibit>,
    pub recorded: jiff::Timestamp,
    /// When the head commit of that moment was made, in seconds.
    pub head_time: Option<i64>,
    /// Its file, from the root.
    #[serde(skip)]
    pub path: String,
}

/// A short name that is the same on every machine and in every version.
pub fn fingerprint(text: &str) -> String {
    Sha256::digest(text)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Every record, oldest first, and what is wrong with the files that are none.
pub fn read_all(repo: &Repo) -> (Vec<Record>, Vec<String>) {
    let (mut records, mut problems) = (Vec::new(), Vec::new());
    let mut dirs = vec![EVIDENCE_DIR.to_owned()];
    while let Some(dir) = dirs.pop() {
        for (name, kind) in repo.list(&repo.absolute(&dir)) {
            let path = paths::child(&dir, &name);
            if kind == Kind::Dir && name == LOCAL_DIR && dir == EVIDENCE_DIR {
                dirs.push(path);
            } else if kind == Kind::File && paths::extension(&name) == "json" {
                match read(repo, &path) {
                    Ok(record) if record.version == VERSION => {
                        records.push(Record { path, ..record })
                    }
                    Ok(_) => problems.push(format!("{path} is from a later version; upgrade")),
                    Err(error) => {
                        problems.push(format!("{path} is no verdict ({error}); delete it"))
                    }
                }
            }
        }
    }
    records.sort_by(|a, b| (a.recorded, &a.path).cmp(&(b.recorded, &b.path)));
    (records, problems)
}

fn read(repo: &Repo, path: &str) -> anyhow::Result<Record> {
    let path = repo.absolute(path);
    // A record never changes, so its directory is witness enough, however many there are.
    let bytes = if repo.is_work_tree() {
        read_bounded(&path, CONFIG_LIMIT)?
    } else {
        repo.read(&path, CONFIG_LIMIT)?
    };
    // The parser's own message could quote the file.
    parse_json(&bytes).map_err(|error| anyhow::anyhow!("line {} does not parse", error.line()))
}
