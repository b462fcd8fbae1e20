//! What makes each file load that does not load at launch.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Project, Reason, Role, Source};
use crate::base::paths;
use crate::markdown::frontmatter::Frontmatter;
use crate::project::agents::claude::rules::Matcher;
use crate::project::agents::claude::skills::SKILL_FILE;

/// Besides this, any file loads when the model reads it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LoadTrigger {
    Reading,
    /// The use of a file below this directory.
    Below(String),
    /// The use of a file that matches a rule's globs, from this directory.
    Matching(String, Vec<String>),
    /// A call of a skill, a command or a subagent by one of these names.
    Call(Vec<String>),
}

impl LoadTrigger {
    pub fn follows_use_of(&self, path: &str) -> bool {
        match self {
            Self::Below(dir) => paths::below(dir, path).is_some(),
            Self::Matching(dir, globs) => {
                paths::below(dir, path).is_some_and(|path| Matcher::new(globs).matches(path))
            }
            Self::Reading | Self::Call(_) => false,
        }
    }

    /// A plugin's name may stand before the called one, with a colon.
    pub fn follows_call_of(&self, called: &str) -> bool {
        let Self::Call(names) = self else { return false };
        let bare = called.split_once(':').map(|(_, bare)| bare);
        names.iter().any(|name| name == called || Some(name.as_str()) == bare)
    }
}

impl Project {
    /// By the file's name.
    pub fn load_triggers(&self) -> HashMap<&str, LoadTrigger> {
        let repo = self.repo();
        let mut triggers: HashMap<&str, LoadTrigger> = HashMap::new();
        for agent_file in self.agent_files() {
            let names = called_by(&agent_file.source);
            let trigger =
                if names.is_empty() { LoadTrigger::Reading } else { LoadTrigger::Call(names) };
            triggers.insert(&agent_file.source.name, trigger);
        }
        for file in self.files() {
            let trigger = match &file.reason {
                Reason::Nested => {
                    LoadTrigger::Below(Role::of(&repo.display(&file.seen_as), |_| false).home)
                }
                Reason::Rule { base, globs } => {
                    LoadTrigger::Matching(repo.relative(base).unwrap_or_default(), globs.clone())
                }
                Reason::Import { by } => {
                    triggers.get(by.as_str()).cloned().unwrap_or(LoadTrigger::Reading)
                }
                Reason::Hidden { .. } => LoadTrigger::Reading,
                Reason::Launch => {
                    triggers.remove(file.source.name.as_str());
                    continue;
                }
            };
            triggers.insert(&file.source.name, trigger);
        }
        for file in self.launch() {
            triggers.remove(file.source.name.as_str());
        }
        triggers
    }
}

/// The names of a skill, a command or a subagent: the one from its path, and any that it gives.
fn called_by(file: &Source) -> Vec<String> {
    let in_collection = |dir| matches!(paths::name(dir), "commands" | "agents");
    let from_path = if paths::name(&file.name) == SKILL_FILE {
        paths::name(file.dir()).to_owned()
    } else if file.role.is_portable
        && file.role.skill.is_none()
        && let Some(dir) = paths::parents(&file.name).find(|dir| in_collection(dir))
    {
        file.name[dir.len() + 1..].trim_end_matches(".md").replace('/', ":")
    } else {
        return Vec::new();
    };
    let own = Frontmatter::read(file.doc.text()).ok().and_then(|front| front.string("name"));
    [from_path].into_iter().chain(own).collect()
}
