//! One project: its repository, its settings and its instruction files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use once_cell::unsync::OnceCell;

use super::{AgentFile, Loaded, Loader, Scope, Source, is_instruction_name};
use crate::base::config::{Config, Settings};
use crate::base::env::Env;
use crate::base::paths;
use crate::base::store::{Disk, Kind};
use crate::project::agents::Agent;
use crate::repo::{CommitId, DirKind, Layout, Patterns, Repo};

/// Where entries go when they leave the log, from the directory that the log is for.
pub const ARCHIVE_DIR: &str = "docs/decisions";

/// Directories, from the root.
pub struct AgentDirs {
    /// Those that may have an agent's files.
    pub bases: BTreeSet<String>,
    pub plugins: BTreeSet<String>,
}

pub struct Project {
    pub loader: Loader,
    pub settings: Settings,
    launch: OnceCell<Vec<Loaded>>,
    loadable: OnceCell<Vec<Loaded>>,
    files: OnceCell<Vec<Loaded>>,
    pub(super) agent_files: OnceCell<(Vec<AgentFile>, usize)>,
    nested_dirs: OnceCell<Vec<PathBuf>>,
    pub(super) agent_dirs: OnceCell<AgentDirs>,
    /// Whether each of the tree's paths, and then of its ignored ones, is a candidate.
    candidates: OnceCell<Vec<bool>>,
    excluded: OnceCell<Patterns>,
}

impl Project {
    pub fn open(env: &Env, start: &Path) -> Self {
        Self::on(Repo::open(env, Layout::find(env, start), Disk::default()))
    }

    pub fn on(repo: Repo) -> Self {
        let settings = Settings::load(&repo.disk, &repo.layout.config_files(&repo.env));
        Self {
            loader: Loader::new(repo),
            settings,
            launch: OnceCell::new(),
            loadable: OnceCell::new(),
            files: OnceCell::new(),
            agent_files: OnceCell::new(),
            nested_dirs: OnceCell::new(),
            agent_dirs: OnceCell::new(),
            candidates: OnceCell::new(),
            excluded: OnceCell::new(),
        }
    }

    /// The project at a commit, under today's settings.
    pub fn at(&self, commit: CommitId) -> Self {
        Self::on(self.repo().at(commit))
    }

    /// Takes `bytes` for the text of a file. What is known of the repository and of the other
    /// files is kept.
    pub fn set_unsaved(&mut self, path: &Path, bytes: Vec<u8>) {
        self.loader.set_unsaved(path, bytes);
        self.launch.take();
        self.loadable.take();
        self.files.take();
        self.agent_files.take();
    }

    pub fn repo(&self) -> &Repo {
        &self.loader.repo
    }

    pub fn env(&self) -> &Env {
        &self.repo().env
    }

    pub fn agent(&self) -> &'static Agent {
        self.loader.agent
    }

    pub fn config(&self) -> &Config {
        &self.settings.config
    }

    /// What a session started here loads at once, the user's files included.
    pub fn launch(&self) -> &[Loaded] {
        self.launch.get_or_init(|| self.loader.session(&self.repo().layout.start, None).0)
    }

    pub fn owns(&self, file: &Loaded) -> bool {
        file.source.path.starts_with(self.repo().root()) && file.scope != Scope::User
    }

    /// Outside git the directory may be huge, so a hook searches it only if it has instructions.
    pub fn is_worth_searching(&self) -> bool {
        self.repo().layout.git_dir.is_some() || self.launch().iter().any(|file| self.owns(file))
    }

    /// The files that load at launch and that the whole team gets.
    pub fn shared(&self) -> impl DoubleEndedIterator<Item = &Loaded> + Clone {
        self.launch().iter().filter(|file| file.scope == Scope::Project && self.owns(file))
    }

    /// Every file that a session started at the root could load, and those that are hidden.
    pub fn loadable(&self) -> &[Loaded] {
        let dirs = || self.nested_dirs.get_or_init(|| self.find_nested_dirs());
        self.loadable.get_or_init(|| self.loader.everything(dirs()))
    }

    /// Whether the config leaves a file unchecked.
    pub fn excludes(&self, name: &str) -> bool {
        self.excluded.get_or_init(|| Patterns::of_setting(&self.config().exclude)).selects(name)
    }

    /// Every Markdown file of the project that can load, for this client or another.
    pub fn files(&self) -> &[Loaded] {
        self.files.get_or_init(|| {
            let mut files = self.loadable().to_vec();
            if let Some(source) = self
                .chosen_file()
                .filter(|chosen| files.iter().all(|file| file.source.path != chosen.path))
            {
                let seen_as = source.path.clone();
                files.push(Loaded {
                    source,
                    seen_as,
                    scope: Scope::Project,
                    reason: super::Reason::Launch,
                    hops: 0,
                });
            }
            files.retain(|file| {
                self.owns(file) && file.source.is_markdown() && !self.excludes(&file.source.name)
            });
            files
        })
    }

    /// The paths in the tree, ignored ones too, where the project's own instructions may be.
    pub fn candidate_paths(&self) -> impl Iterator<Item = &(String, Kind)> {
        let tree = self.repo().tree();
        let all = || tree.index.items().iter().chain(tree.ignored.items());
        let candidates = self.candidates.get_or_init(|| {
            let start = self.repo().relative(&self.repo().layout.start).unwrap_or_default();
            let inside_start = paths::child(&start, "");
            // Instruction files below these are a dependency's, a test's or a user's.
            let is_sample = |dir: &str| {
                let kind = DirKind::of(paths::name(dir));
                (kind.is_foreign() || kind == DirKind::Templates)
                    && paths::below(dir, &inside_start).is_none()
            };
            all().map(|(path, _)| !paths::parents(path).any(is_sample)).collect()
        });
        all().zip(candidates).filter_map(|(item, is_candidate)| is_candidate.then_some(item))
    }

    fn find_nested_dirs(&self) -> Vec<PathBuf> {
        let holds_instructions =
            |path: &&str| is_instruction_name(paths::name(path)) || paths::name(path) == ".claude";
        let found = self
            .candidate_paths()
            .map(|(path, _)| path.as_str())
            .filter(holds_instructions)
            .map(paths::parent);
        let mut dirs: Vec<&str> =
            found.filter(|dir| !dir.is_empty() && paths::name(dir) != ".claude").collect();
        dirs.sort_unstable();
        dirs.dedup();
        dirs.into_iter().map(|dir| self.repo().absolute(dir)).collect()
    }

    fn chosen_file(&self) -> Option<Rc<Source>> {
        self.loader.source(&self.repo().layout.start.join(self.env().instructions_file.as_ref()?))
    }

    /// The shared file that holds the log; the nearest, if several do.
    pub fn log_file(&self) -> Option<Rc<Source>> {
        let has_log = |source: &Rc<Source>| source.doc.log().is_some();
        match self.env().instructions_file {
            Some(_) => self.chosen_file().filter(has_log),
            None => self.shared().rev().map(|file| Rc::clone(&file.source)).find(has_log),
        }
    }

    /// The project's main instruction file: the one with the log, else the largest of the nearest.
    pub fn main_file(&self) -> Option<Rc<Source>> {
        let is_main = |file: &&Loaded| {
            let name = self.repo().display(&file.seen_as);
            is_instruction_name(paths::name(&name)) && !name.contains(".claude/rules/")
        };
        let rank = |file: &&Loaded| (file.source.home().len(), file.source.doc.size());
        let largest = || Some(Rc::clone(&self.shared().filter(is_main).max_by_key(rank)?.source));
        self.log_file().or_else(|| self.chosen_file()).or_else(largest)
    }

    /// The archive directory of the log in `file`, from the root.
    pub fn archive_dir(&self, file: &Source) -> String {
        // A log behind a link or an import belongs to the directory that loads it.
        let is_own_place = is_instruction_name(&file.name)
            && self.shared().all(|loaded| {
                loaded.source.path != file.path || (loaded.hops == 0 && loaded.seen_as == file.path)
            });
        paths::child(if is_own_place { file.home() } else { "" }, ARCHIVE_DIR)
    }

    /// The files in that directory.
    pub fn archives(&self, file: &Source) -> Vec<Rc<Source>> {
        let names = self.repo().markdown_in(&self.archive_dir(file));
        names.iter().filter_map(|name| self.loader.source(&self.repo().absolute(name))).collect()
    }

    pub fn changelog(&self) -> Option<Rc<Source>> {
        self.loader.source(&self.repo().absolute("CHANGELOG.md"))
    }
}
