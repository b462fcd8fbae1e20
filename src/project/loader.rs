//! A model of an agent's loader, driven by its description: which instruction files load, when, and why.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;

use super::indexes::Indexes;
use super::owner::{BrokenLockfile, Installs};
use super::{Role, Source};
use crate::markdown::imports::{self, FORGIVEN_PUNCTUATION};
use crate::project::agents::claude::{self, rules, settings::ClientSettings};
use crate::project::agents::{self, AGENTS, Agent, InstructionLocation};

use crate::base::paths;
use crate::base::store::Kind;
use crate::repo::{Repo, expand_braces, glob_matches};

/// How many imports deep Claude Code goes.
pub const IMPORT_HOPS: usize = claude::IMPORTS.hops;

/// Whether Claude Code would import a file of this kind.
pub fn is_importable(path: &Path) -> bool {
    claude::IMPORTS.accepts(path)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    /// In a directory above the project.
    Parent,
    Project,
    Local,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Launch,
    /// A file in or below its directory was touched.
    Nested,
    /// A rule whose globs, relative to the directory, match a touched file.
    Rule {
        base: PathBuf,
        globs: Vec<String>,
    },
    Import {
        by: String,
    },
    /// An AGENTS.md that a CLAUDE.md switches off. Other agents still read it.
    Hidden {
        by: String,
    },
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub source: Rc<Source>,
    /// The path under which the client reports it, which may be a link.
    pub seen_as: PathBuf,
    pub scope: Scope,
    pub reason: Reason,
    /// How many imports away from a file that loads by itself.
    pub hops: usize,
}

impl Loaded {
    pub fn is_hidden(&self) -> bool {
        matches!(self.reason, Reason::Hidden { .. })
    }
}

/// Files in the order in which they load, each once.
#[derive(Clone, Default)]
struct LoadedSet {
    files: Vec<Loaded>,
    seen: HashSet<PathBuf>,
    /// Imports from outside this directory need the user's approval.
    boundary: PathBuf,
}

pub struct Loader {
    pub repo: Repo,
    pub agent: &'static Agent,
    pub settings: ClientSettings,
    excludes: Vec<String>,
    configured_names: Vec<String>,
    installs: Installs,
    indexes: Indexes,
    sources: RefCell<HashMap<PathBuf, Rc<Source>>>,
    unreadable: RefCell<BTreeMap<String, io::Error>>,
}

impl Loader {
    pub fn new(repo: Repo) -> Self {
        let settings = ClientSettings::read(&repo);
        let excludes = settings.strings("claudeMdExcludes").flat_map(expand_braces).collect();
        let agent = agents::current(&repo.env);
        Self {
            agent,
            configured_names: agent.configured_names.map(|read| read(&repo)).unwrap_or_default(),
            repo,
            settings,
            excludes,
            installs: Installs::default(),
            indexes: Indexes::default(),
            sources: RefCell::default(),
            unreadable: RefCell::default(),
        }
    }

    /// Reads and parses a file, once. One that exists but cannot be read is remembered.
    pub fn source(&self, path: &Path) -> Option<Rc<Source>> {
        let real = self.repo.real_path(path)?;
        if let Some(known) = self.sources.borrow().get(&real) {
            return Some(Rc::clone(known));
        }
        let name = self.repo.display(&real);
        match self.repo.read(&real, self.agent.file_limit) {
            Ok(bytes) => {
                let mut role =
                    Role::of(&name, |other| self.repo.kind(&self.repo.located(other)).is_some());
                role.is_installed = self.is_installed(&name, &role);
                self.indexes.adjust(&self.repo, &name, &mut role);
                let source = Rc::new(Source::in_role(real.clone(), name, bytes.into(), role));
                self.sources.borrow_mut().insert(real, Rc::clone(&source));
                Some(source)
            }
            Err(error) => {
                self.unreadable.borrow_mut().insert(name, error);
                None
            }
        }
    }

    /// If a lockfile does not parse, every skill counts as installed, and so is not checked or
    /// edited.
    fn is_installed(&self, file: &str, role: &Role) -> bool {
        match self.installs.include(&self.repo, file, role) {
            Ok(is_installed) => is_installed,
            Err(BrokenLockfile { name, error }) => {
                let why = format!("{error}; until it parses, what skills say is not checked");
                self.unreadable.borrow_mut().insert(name, io::Error::other(why));
                true
            }
        }
    }

    /// Takes `bytes` for the text of a file, whatever the disk has.
    pub(super) fn set_unsaved(&self, path: &Path, bytes: Vec<u8>) {
        let real = self.repo.disk.set_unsaved(path, bytes);
        self.sources.borrow_mut().remove(&real);
        self.unreadable.borrow_mut().remove(&self.repo.display(&real));
    }

    /// The files met so far that could not be read, with the kind and text of the error.
    pub fn unreadable(&self) -> Vec<(String, io::ErrorKind, String)> {
        self.unreadable
            .borrow()
            .iter()
            .map(|(name, error)| (name.clone(), error.kind(), error.to_string()))
            .collect()
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        let path = || path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        self.excludes.iter().any(|glob| glob_matches(glob, &path()))
    }

    /// The file that an import names, whether or not it exists.
    pub fn import_path(&self, from: &Source, written: &str) -> Option<PathBuf> {
        let path = match written.strip_prefix("~/") {
            Some(rest) => self.repo.env.home.as_ref()?.join(rest),
            None => from.path.parent()?.join(written),
        };
        Some(paths::normalize(&path))
    }

    /// The file that an import loads, trying again without trailing punctuation.
    pub fn resolve_import(&self, from: &Source, written: &str) -> Option<PathBuf> {
        let imports = self.agent.imports.as_ref()?;
        let spellings = [written, written.trim_end_matches(FORGIVEN_PUNCTUATION)];
        let mut found =
            spellings.into_iter().filter_map(|spelling| self.import_path(from, spelling));
        found.find(|path| self.repo.kind(path) == Some(Kind::File) && imports.accepts(path))
    }

    /// A file, and all that it imports.
    pub fn with_imports(&self, path: &Path) -> Vec<Rc<Source>> {
        let mut session =
            LoadedSet { boundary: self.repo.root().to_owned(), ..LoadedSet::default() };
        self.add(&mut session, path.to_owned(), Scope::Project, Reason::Launch, 1);
        session.files.into_iter().map(|file| file.source).collect()
    }

    /// What a session started in `start` loads at once, and then on touching `touched`.
    pub fn session(&self, start: &Path, touched: Option<&Path>) -> (Vec<Loaded>, Vec<Loaded>) {
        let mut session = LoadedSet { boundary: start.to_owned(), ..LoadedSet::default() };
        let switch = self.launch(&mut session, start);
        let (launch, mut waiting) = split_conditional(std::mem::take(&mut session.files));
        let Some(touched) = touched.filter(|path| path.starts_with(start)) else {
            return (launch, Vec::new());
        };
        let mut dirs: Vec<&Path> =
            touched.ancestors().skip(1).take_while(|dir| *dir != start).collect();
        dirs.reverse();
        for dir in dirs {
            self.nested(&mut session, dir, switch.clone());
        }
        waiting.append(&mut session.files);
        waiting.retain(|file| match &file.reason {
            Reason::Rule { base, globs } => paths::inside(base, touched)
                .is_some_and(|path| rules::Matcher::new(globs).matches(&path)),
            reason => !matches!(reason, Reason::Hidden { .. }),
        });
        (launch, waiting)
    }

    /// Every file that some session could load from the root and from `dirs`, and those
    /// that are hidden. Hidden ones come last, in case an import loads them after all.
    pub fn everything(&self, dirs: &[PathBuf]) -> Vec<Loaded> {
        let root = self.repo.root();
        let mut session = LoadedSet { boundary: root.to_owned(), ..LoadedSet::default() };
        let switch = self.launch(&mut session, root);
        for dir in dirs {
            self.nested(&mut session, dir, switch.clone());
        }
        if !self.agent.is_exhaustive {
            return session.files;
        }
        let others = AGENTS.iter().flat_map(|agent| agent.files());
        let names: Vec<&str> = self.agent.fallbacks.iter().copied().chain(others).collect();
        for dir in [root].into_iter().chain(dirs.iter().map(PathBuf::as_path)) {
            let by = self.own_file_in(dir).or(switch.clone()).unwrap_or_default();
            for name in names.iter().filter(|name| self.agent.files().all(|own| own != **name)) {
                let reason = Reason::Hidden { by: by.clone() };
                self.add(&mut session, dir.join(name), Scope::Project, reason, 0);
            }
        }
        session.files
    }

    /// Returns the file that switches the agent's fallbacks off, if one does.
    fn launch(&self, session: &mut LoadedSet, start: &Path) -> Option<String> {
        let is_read =
            |dir: &&Path| self.agent.reads_above_root || dir.starts_with(self.repo.root());
        let mut dirs: Vec<&Path> = start.ancestors().filter(is_read).collect();
        dirs.reverse();
        if let Some(config) = &self.repo.env.config_dir {
            for place in self.agent.user_places {
                self.place(session, config, *place, start, Scope::User, &Reason::Launch);
            }
        }
        let user_files = session.files.len();
        dirs.iter().for_each(|dir| self.places(session, dir, &Reason::Launch));
        let is_switch = |file: &&Loaded| {
            file.hops == 0 && self.agent.files().any(|name| file.seen_as.ends_with(name))
        };
        if !self.settings.loads_agents_md_too()
            && let Some(switch) = session.files[user_files..].iter().rfind(is_switch)
        {
            return Some(self.repo.display(&switch.seen_as));
        }
        for dir in dirs.iter().filter(|dir| !self.is_main_checkouts(dir)) {
            self.fallbacks(session, dir, &Reason::Launch);
        }
        None
    }

    fn nested(&self, session: &mut LoadedSet, dir: &Path, switch: Option<String>) {
        self.places(session, dir, &Reason::Nested);
        if self.settings.loads_agents_md_too() || switch.or_else(|| self.own_file_in(dir)).is_none()
        {
            self.fallbacks(session, dir, &Reason::Nested);
        }
    }

    /// The first of the agent's files that has text.
    fn first_name_in(&self, dir: &Path) -> Option<&str> {
        let has_text =
            |name: &&str| self.source(&dir.join(name)).is_some_and(|source| !source.is_blank());
        let mut configured = self.configured_names.iter().map(String::as_str);
        self.agent.files().find(has_text).or_else(|| configured.find(has_text))
    }

    fn own_file_in(&self, dir: &Path) -> Option<String> {
        Some(self.repo.display(&dir.join(self.first_name_in(dir)?)))
    }

    /// A worktree inside its main checkout has its own copy of that checkout's shared files.
    fn is_main_checkouts(&self, dir: &Path) -> bool {
        !dir.starts_with(self.repo.root())
            && self.repo.layout.main_checkout().is_some_and(|main| dir.starts_with(main))
    }

    fn scope_of(&self, dir: &Path) -> Scope {
        if dir.starts_with(self.repo.root()) { Scope::Project } else { Scope::Parent }
    }

    fn places(&self, session: &mut LoadedSet, dir: &Path, reason: &Reason) {
        if self.agent.takes_first_only {
            if let Some(name) = self.first_name_in(dir) {
                self.add(session, dir.join(name), self.scope_of(dir), reason.clone(), 0);
            }
            return;
        }
        for place in self.agent.places {
            if matches!(place, InstructionLocation::Local(_)) || !self.is_main_checkouts(dir) {
                self.place(session, dir, *place, dir, self.scope_of(dir), reason);
            }
        }
    }

    /// The globs of a rule are relative to `base`.
    fn place(
        &self,
        session: &mut LoadedSet,
        dir: &Path,
        place: InstructionLocation,
        base: &Path,
        scope: Scope,
        reason: &Reason,
    ) {
        match place {
            InstructionLocation::Shared(name) => {
                self.add(session, dir.join(name), scope, reason.clone(), 0)
            }
            InstructionLocation::Local(name) => {
                self.add(session, dir.join(name), Scope::Local, reason.clone(), 0)
            }
            InstructionLocation::Rules(name) => {
                self.rules(session, &dir.join(name), base, scope, reason)
            }
        }
    }

    fn fallbacks(&self, session: &mut LoadedSet, dir: &Path, reason: &Reason) {
        for name in self.agent.fallbacks {
            self.add(session, dir.join(name), self.scope_of(dir), reason.clone(), 0);
        }
    }

    fn rules(
        &self,
        session: &mut LoadedSet,
        rules_dir: &Path,
        base: &Path,
        scope: Scope,
        reason: &Reason,
    ) {
        let (mut pending, mut visited) = (vec![rules_dir.to_owned()], HashSet::new());
        while let Some(path) = pending.pop() {
            let Some(real) = self.repo.real_path(&path).filter(|real| visited.insert(real.clone()))
            else {
                continue;
            };
            if scope != Scope::User && real != path && !real.starts_with(&session.boundary) {
                continue;
            }
            if self.repo.kind(&real) == Some(Kind::Dir) {
                pending.extend(
                    self.repo.list(&real).into_iter().rev().map(|(name, _)| real.join(name)),
                );
            } else if path.extension().is_some_and(|ext| ext == "md") {
                let first = session.files.len();
                self.add(session, real, scope, reason.clone(), 0);
                // A rule's scope is not inherited: what a scoped rule imports loads at launch.
                for file in &mut session.files[first..] {
                    let globs = rules::globs(file.source.doc.text());
                    if !globs.is_empty() {
                        file.reason = Reason::Rule { base: base.to_owned(), globs };
                    }
                }
            }
        }
    }

    fn add(
        &self,
        session: &mut LoadedSet,
        path: PathBuf,
        scope: Scope,
        reason: Reason,
        hops: usize,
    ) {
        let Some(source) = self.source(&path) else { return };
        if self.is_excluded(&path) || source.is_blank() || !session.seen.insert(source.path.clone())
        {
            return;
        }
        let by = match &reason {
            Reason::Hidden { .. } => reason.clone(),
            _ => Reason::Import { by: source.name.clone() },
        };
        session.files.push(Loaded {
            source: Rc::clone(&source),
            seen_as: path,
            scope,
            reason,
            hops,
        });
        if self.agent.imports.as_ref().is_none_or(|imports| hops == imports.hops) {
            return;
        }
        for import in imports::find(&source.doc) {
            let Some(target) = self.resolve_import(&source, &import.path) else { continue };
            let is_inside = self
                .repo
                .real_path(&target)
                .is_some_and(|real| real.starts_with(&session.boundary));
            if scope == Scope::User || is_inside {
                self.add(session, target, scope, by.clone(), hops + 1);
            }
        }
    }
}

/// The files that load at once, and the rules that wait for a match.
fn split_conditional(files: Vec<Loaded>) -> (Vec<Loaded>, Vec<Loaded>) {
    files.into_iter().partition(|file| !matches!(file.reason, Reason::Rule { .. }))
}
