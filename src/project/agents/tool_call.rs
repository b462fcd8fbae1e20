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

impl ToolCall<'_> {
    /// The first of these keys that the input has a string for.
    pub fn string(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.input[key].as_str())
    }

    /// The file `from`, changed by `edit` and saved as `to`. `None` unless that is Markdown
    /// which could load, and the edit applies.
    pub fn propose(
        &self,
        from: &str,
        to: &str,
        edit: impl FnOnce(&str) -> Option<String>,
    ) -> Option<Proposal> {
        if !Path::new(to).extension()?.eq_ignore_ascii_case("md") {
            return None;
        }
        let locate = |path| self.env.locate(&self.working_dir.join(path));
        let bytes = Disk::default().read_if_present(&locate(from), INSTRUCTION_LIMIT).ok()?;
        let before = Text::from(bytes.unwrap_or_default()).content.replace("\r\n", "\n");
        let after = edit(&before)?;
        (after.len() as u64 <= INSTRUCTION_LIMIT).then(|| Proposal {
            path: locate(to),
            before,
            after,
        })
    }
}

/// What a call has put into a Markdown file, and what stood there before.
pub struct Addition {
    pub path: PathBuf,
    pub added: String,
    pub removed: String,
}

impl ToolCall<'_> {
    pub(super) fn addition(&self, path: &str, added: &str, removed: &str) -> Option<Addition> {
        crate::base::paths::is_markdown(path).then(|| Addition {
            path: self.env.locate(&self.working_dir.join(path)),
            added: added.to_owned(),
            removed: removed.to_owned(),
        })
    }
}
