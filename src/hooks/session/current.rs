//! The session that a hook is running for.

use std::path::{Path, PathBuf};

use once_cell::unsync::OnceCell;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::config::{Config, Settings};
use crate::base::env::Env;
use crate::base::store::{Disk, State};
use crate::project::Project;
use crate::repo::{Layout, Repo};

pub struct Session<'a> {
    pub env: &'a Env,
    /// Empty when the client gave none.
    pub id: &'a str,
    pub working_dir: PathBuf,
    /// The client's record of the conversation.
    pub transcript: Option<&'a Path>,
    /// The session is starting again after a compaction.
    pub is_compacted: bool,
    /// The id of the subagent whose event this is. Empty for the main conversation.
    pub subagent: &'a str,
    layout: OnceCell<Layout>,
}

impl<'a> Session<'a> {
    pub fn new(env: &'a Env, id: &'a str, working_dir: PathBuf) -> Self {
        Self {
            env,
            id,
            working_dir,
            transcript: None,
            is_compacted: false,
            subagent: "",
            layout: OnceCell::new(),
        }
    }

    /// The working directory follows the shell, so the directory that the client names wins,
    /// unless the session has moved into a worktree of that project.
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let env = self.env;
            let here = Layout::find(env, &self.working_dir);
            let Some(start) = env.project_dir.as_ref().filter(|dir| **dir != here.start) else {
                return here;
            };
            let started = Layout::find(env, start);
            let is_other_worktree =
                here.common_dir == started.common_dir && here.git_dir != started.git_dir;
            if is_other_worktree { Layout { start: here.root.clone(), ..here } } else { started }
        })
    }

    pub fn config(&self) -> Config {
        Settings::load(&Disk::default(), &self.layout().config_files(self.env)).config
    }

    pub fn repo(&self) -> Repo {
        Repo::open(self.env, self.layout().clone(), Disk::default())
    }

    pub fn project(&self) -> Project {
        Project::on(self.repo())
    }

    pub(super) fn state(&self) -> State {
        State::of(self.env, &self.layout().root)
    }

    /// The state of the other work trees in which the session may have begun.
    pub(super) fn earlier_states(&self) -> Vec<State> {
        let started = self.env.project_dir.iter().map(|dir| Layout::find(self.env, dir).root);
        let roots = started.chain(self.layout().main_checkout().map(Path::to_owned));
        roots.map(|root| State::of(self.env, &root)).collect()
    }

    /// A hash of the id that is safe in a file name.
    pub(super) fn label(&self) -> String {
        format!("{:08x}", crc32fast::hash(self.id.as_bytes()))
    }

    /// The name under which one kind of state is kept for this session.
    pub(super) fn state_name(&self, kind: &str) -> String {
        format!("{kind}-{}.json", self.label())
    }

    pub(super) fn load<T: DeserializeOwned>(&self, kind: &str) -> Option<T> {
        self.state().load(&self.state_name(kind))
    }

    /// Returns whether the value was stored.
    pub(super) fn save(&self, kind: &str, value: &impl Serialize) -> bool {
        self.state().save(&self.state_name(kind), value)
    }
}
