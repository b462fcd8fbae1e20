//! The checks, a run of them all, and fixes and explanations of their findings.

pub mod explain;
mod facts;
mod findings;
pub mod fix;
mod invocation;
mod rules;
mod run;
mod settled;
mod since;

use std::rc::Rc;

pub use facts::Facts;
pub use findings::Findings;
pub use invocation::{Checked, Options, named_files};
pub use rules::{CHECKS, find};
pub use run::run;
pub use settled::Settled;
pub use since::Since;

use crate::base::finding::Severity;
use crate::project::{Project, Source};

pub struct Check {
    pub id: &'static str,
    pub severity: Severity,
    pub about: &'static str,
    pub subject: Subject,
    pub run: fn(&Facts, &mut Findings),
}

/// What a check looks at, which decides when it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// What any Markdown file says about the repository.
    Claims,
    /// The text of any Markdown file, including one that is named on the command line.
    Text,
    /// What no text that an agent reads may hold, whoever wrote it.
    Safety,
    /// Only the project's instruction files, or all of them together. Not run on named files.
    Project,
    /// What sessions recorded. It changes with every session, so it is never cached.
    Sessions,
}

impl Subject {
    /// Those that the project's files alone decide.
    pub const OF_FILES: &[Self] = &[Self::Claims, Self::Text, Self::Safety, Self::Project];
}

/// Which checks to run, on what.
#[derive(Default)]
pub struct Request<'a> {
    /// `None` is every instruction file of the project.
    pub files: Option<Vec<Rc<Source>>>,
    /// `None` is every check.
    pub subjects: Option<&'a [Subject]>,
    /// The ids of the only checks to run, whatever the config says. None at all is every check.
    pub only: &'a [String],
    /// The directory or the file, from the root, that alone is reported on.
    pub within: &'a str,
    pub hints: bool,
    /// An earlier state of the project, whose findings are left out.
    pub base: Option<&'a Project>,
    /// The claims that an earlier run has judged, and that are skipped. This run adds its own.
    pub settled: Option<&'a Settled>,
}

impl Request<'_> {
    pub fn covers(&self, file: &str) -> bool {
        file == self.within || crate::base::paths::below(self.within, file).is_some()
    }
}
