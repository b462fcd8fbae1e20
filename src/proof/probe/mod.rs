//! Probes: which files to look at, and for what. A probe is plain data. Testing it reads no
//! history, and is the same for the work tree and for a commit.

mod count;
mod definition;
mod parsed;
mod path;
mod sequence;
mod task;
mod version;

pub use count::CountProbe;
pub use definition::{DefinitionProbe, declared_name};
pub use parsed::{Parsed, PinIndex, has_anchor};
pub use path::{PathProbe, Tail, ends_like, is_like, with_extensions};
pub use sequence::SequenceProbe;
pub use task::{Found, Manifest, TaskLookup, TaskProbe};
pub use version::{VersionProbe, VersionSubject};

use crate::repo::{Files, Known, Unknown, glob_matches, uses};

#[derive(Clone, Debug, Hash)]
pub enum Probe {
    Path(PathProbe),
    /// Some file, in any directory, matches this pattern.
    Glob(String),
    /// This file has the execute bit.
    Executable(String),
    /// The file has a line of this number.
    Line(String, usize),
    /// The Markdown file has this anchor.
    Anchor(String, String),
    /// The code in one of the files has the name. `prove` finds which files to look at.
    Name(String, Vec<String>),
    Count(CountProbe),
    Definition(DefinitionProbe),
    Sequence(SequenceProbe),
    Task(TaskProbe),
    Version(VersionProbe),
}

impl Probe {
    /// `parsed` only spares parsing a file twice.
    pub fn holds(&self, files: &dyn Files, parsed: &Parsed) -> Known<bool> {
        match self {
            Self::Path(probe) => Ok(!probe.find(files)?.is_empty()),
            Self::Glob(pattern) => {
                Ok(!files.matching(&|path| matches_anywhere(pattern, path))?.is_empty())
            }
            Self::Executable(path) => files.is_executable(path),
            // A line may be cited where the next one is to be added.
            Self::Line(path, line) => Ok(*line <= line_count(files, path)? + 1),
            Self::Anchor(path, anchor) => Ok(has_anchor(&*parsed.anchors(files, path)?, anchor)),
            Self::Name(name, paths) => Ok(user_of(files, name, paths)?.is_some()),
            Self::Count(probe) => probe.holds(files),
            Self::Definition(probe) => Ok(probe.find(files)?.is_some()),
            Self::Sequence(probe) => Ok(probe.passed_by(files)?.is_none()),
            Self::Task(probe) => probe.holds(files, parsed),
            Self::Version(probe) => probe.holds(files, parsed),
        }
    }
}

/// Whether a pattern matches a path from any of the directories above it.
pub fn matches_anywhere(pattern: &str, path: &str) -> bool {
    // This rules out nearly every path at once.
    let ending = pattern.rsplit('*').next().unwrap_or_default();
    let pattern = pattern.trim_start_matches("./").trim_start_matches("**/");
    path.ends_with(ending) && glob_matches(&format!("**/{pattern}"), path)
}

pub fn line_count(files: &dyn Files, path: &str) -> Known<usize> {
    let text = files.text(path)?;
    Ok(text.ok_or(Unknown::Vague("there is no such file to count the lines of"))?.lines().count())
}

/// The last of the files whose code has the name.
pub fn user_of(files: &dyn Files, name: &str, paths: &[String]) -> Known<Option<String>> {
    for path in paths.iter().rev() {
        if files.text(path)?.is_some_and(|text| uses(path, &text, name).next().is_some()) {
            return Ok(Some(path.clone()));
        }
    }
    Ok(None)
}
