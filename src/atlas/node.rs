//! The graph's nodes, and the links to them that are found in a skill's text.

use std::path::PathBuf;

use serde::Serialize;

use super::collection::Member;

#[derive(Clone)]
pub enum GraphNode<'a> {
    Member(&'a Member),
    /// `bytes` is `None` when it does not exist.
    File {
        path: PathBuf,
        bytes: Option<u64>,
    },
    /// A name that matches no registered skill. `unregistered` indexes `Graph::unregistered`.
    Unresolved {
        token: String,
        unregistered: Option<usize>,
    },
}

impl GraphNode<'_> {
    pub fn id(&self) -> String {
        match self {
            Self::Member(member) => member.id.clone(),
            Self::File { path, .. } => format!("file:{}", path.display()),
            Self::Unresolved { token, .. } => format!("skill?:{token}"),
        }
    }
}

/// Why an edge is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeFault {
    /// The file does not exist.
    Missing,
    Disabled,
    /// There is a `SKILL.md` of that name, but not where the client looks.
    Unregistered,
    /// The plugin has no skill of that name.
    Absent,
}

/// A link from one line of a skill or a subagent.
#[derive(Clone)]
pub(super) struct OutLink<'a> {
    pub target: GraphNode<'a>,
    pub fault: Option<EdgeFault>,
    pub line: usize,
    /// For a missing file, the message that `check` gives.
    pub message: Option<String>,
}
