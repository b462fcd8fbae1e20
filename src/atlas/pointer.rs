//! What a skill's body can point at, and why a pointer may lead nowhere.

use std::path::PathBuf;

use serde::Serialize;

use super::collection::Member;
use crate::markdown::Document;
use crate::markdown::claims::Stances;

#[derive(Clone)]
pub enum Node<'a> {
    Member(&'a Member),
    /// `bytes` is `None` when it does not exist.
    File {
        path: PathBuf,
        bytes: Option<u64>,
    },
    /// A name that leads to no registered skill, with its place among the unregistered.
    Lost {
        token: String,
        unregistered: Option<usize>,
    },
}

impl Node<'_> {
    pub fn id(&self) -> String {
        match self {
            Self::Member(member) => member.id.clone(),
            Self::File { path, .. } => format!("file:{}", path.display()),
            Self::Lost { token, .. } => format!("skill?:{token}"),
        }
    }
}

/// Why a reader cannot follow an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Missing,
    Disabled,
    Unregistered,
    Absent,
}

/// One place in a skill's body that points at something.
#[derive(Clone)]
pub(super) struct Pointer<'a> {
    pub target: Node<'a>,
    pub fault: Option<Fault>,
    pub line: usize,
    /// What `check` says of a missing file.
    pub message: Option<String>,
}

/// A skill's text below its frontmatter.
pub(super) struct Body<'a> {
    pub doc: &'a Document,
    pub stances: Stances<'a>,
    pub lines_above: usize,
}

impl Body<'_> {
    pub fn is_fenced(&self, offset: usize) -> bool {
        let fences = &self.doc.outline.fences;
        let next = fences.partition_point(|fence| fence.span.end <= offset);
        fences.get(next).is_some_and(|fence| fence.span.contains(&offset))
    }
}
