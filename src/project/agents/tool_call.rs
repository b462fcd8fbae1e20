//! A call of an agent's tool, and what it would do to a file.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::base::env::Env;
use crate::base::store::{Disk, INSTRUCTION_LIMIT, Text};

pub struct ToolCall<'a> {
    pub env: &'a Env,
    pub working_dir: &'a Path,
    pub input: &'a Value,
}

/// A file as it is, and as a call would leave it. Lines end in LF.
pub struct Proposal {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

/// The text that a call wrote to a Markdown file, and the text that it replaced.
pub struct Addition {
    pub path: PathBuf,
    pub added: String,
    pub removed: String,
}

/// The input keys under which tools take a shell command or a patch.
pub(super) const COMMAND_KEYS: &[&str] = &["command", "cmd", "input", "patch"];

impl ToolCall<'_> {
    /// The string under the first of these keys that has one.
    pub(super) fn string(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.input[key].as_str())
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.env.locate(&self.working_dir.join(path))
    }

    /// The file `from`, changed by `edit` and saved as `to`. `None` unless that is Markdown
    /// which could load, and the edit applies.
    pub(super) fn propose(
        &self,
        from: &str,
        to: &str,
        edit: impl FnOnce(&str) -> Option<String>,
    ) -> Option<Proposal> {
        if !Path::new(to).extension()?.eq_ignore_ascii_case("md") {
            return None;
        }
        let bytes = Disk::default().read_if_present(&self.locate(from), INSTRUCTION_LIMIT).ok()?;
        let before = Text::from(bytes.unwrap_or_default()).content.replace("\r\n", "\n");
        let after = edit(&before)?;
        let fits = after.len() as u64 <= INSTRUCTION_LIMIT;
        fits.then(|| Proposal { path: self.locate(to), before, after })
    }

    pub(super) fn addition(&self, path: &str, added: &str, removed: &str) -> Option<Addition> {
        crate::base::paths::is_markdown(path).then(|| Addition {
            path: self.locate(path),
            added: added.to_owned(),
            removed: removed.to_owned(),
        })
    }
}
