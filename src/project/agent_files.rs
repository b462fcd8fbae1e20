//! Everything that an agent is given to read: instructions, extensions, and what they point to.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::instructions::AgentDirs;
use super::owner::is_named_as_record;
use super::read_claims;
use super::{AgentFile, Project};
use crate::base::paths;
use crate::base::store::Kind;
use crate::markdown::claims::{Claim, Origin, Stance};
use crate::project::agents::claude::skills::SKILL_FILE;
use crate::project::agents::{self, AGENTS, PEERS};
use crate::repo::{DirKind, Patterns};

/// Bounds the walk, since a symlink may lead to any number of folders.
const FOLDER_LIMIT: usize = 1000;

impl Project {
    /// Its instruction files, and every other that an agent is given to read.
    pub fn agent_files(&self) -> &[AgentFile] {
        &self.agent_files.get_or_init(|| find(self)).0
    }

    /// Its instruction files, and those that a compaction has moved their text to.
    pub fn instructions(&self) -> &[AgentFile] {
        let (all, count) = self.agent_files.get_or_init(|| find(self));
        &all[..*count]
    }

    pub fn agent_dirs(&self) -> &AgentDirs {
        self.agent_dirs.get_or_init(|| self.find_agent_dirs())
    }

    fn find_agent_dirs(&self) -> AgentDirs {
        let (mut bases, mut plugins) = (BTreeSet::from([String::new()]), BTreeSet::new());
        for (path, _) in self.candidate_paths() {
            let (name, dir) = (paths::name(path), paths::parent(path));
            let agent_dirs = if name == ".claude-plugin" {
                &mut plugins
            } else if agents::is_config_dir(name)
                || PEERS.iter().any(|peer| peer.files.contains(&name))
            {
                &mut bases
            } else {
                continue;
            };
            // Agent files below these directories are samples or templates, and not the project's
            // own.
            let is_shipped =
                |kind| matches!(kind, DirKind::Assets | DirKind::Docs | DirKind::Examples);
            if !DirKind::above(path).any(is_shipped) {
                agent_dirs.insert(dir.to_owned());
            }
        }
        AgentDirs { bases, plugins }
    }
}

struct Collector<'a> {
    project: &'a Project,
    found: Vec<AgentFile>,
    seen: HashSet<PathBuf>,
}

/// Each file once, under the strongest reason for reading it, and how many are instructions.
fn find(project: &Project) -> (Vec<AgentFile>, usize) {
    let mut all = Collector { project, found: Vec::new(), seen: HashSet::new() };
    for file in project.files() {
        all.seen.insert(file.source.path.clone());
        all.found.push(Rc::clone(&file.source).into());
    }
    let loading = all.found.len();
    all.indexed_files();
    let instructions = all.found.len();
    let AgentDirs { bases, plugins } = project.agent_dirs();
    let own = project.agent();
    let others = AGENTS.iter().filter(|agent| agent.id != own.id);
    for agent in [own].into_iter().chain(others.copied()) {
        for base in bases {
            all.extensions(&paths::child(base, agent.extensions_dir), agent.id != own.id);
        }
    }
    for plugin in plugins {
        all.extensions(plugin, false);
    }
    read_claims(&all.found, &project.env().deadline);
    all.bundled_files(loading);
    all.included();
    all.linked_documents(instructions);
    for (peer, base) in PEERS.iter().flat_map(|peer| bases.iter().map(move |base| (peer, base))) {
        let rules =
            peer.rule_dirs.iter().flat_map(|dir| all.markdown_below(&paths::child(base, dir)));
        let names: Vec<String> =
            peer.files.iter().map(|name| paths::child(base, name)).chain(rules).collect();
        names.iter().for_each(|name| all.add(name, false, true));
    }
    (all.found, instructions)
}

impl Collector<'_> {
    fn add(&mut self, name: &str, is_linked: bool, is_for_others: bool) {
        let (project, repo) = (self.project, self.project.repo());
        let path = repo.absolute(name);
        if repo.kind(&path) != Some(Kind::File) || project.excludes(name) {
            return;
        }
        if let Some(source) = project.loader.source(&path)
            && source.path.starts_with(repo.root())
            && !project.excludes(&source.name)
            && self.seen.insert(source.path.clone())
        {
            self.found.push(AgentFile { source, is_linked, is_for_others });
        }
    }

    fn indexed_files(&mut self) {
        let mut next = 0;
        while let Some(agent_file) = self.found.get(next).cloned() {
            next += 1;
            let (dir, written) = (agent_file.source.dir(), agent_file.source.doc.indexed_paths());
            for path in written.into_iter().filter_map(|path| paths::join(dir, path)) {
                if paths::is_markdown(&path) {
                    self.add(&path, false, false);
                }
            }
        }
    }

    /// The skills, commands and subagents in an agent's directory, or a plugin's.
    fn extensions(&mut self, dir: &str, is_for_others: bool) {
        let skills = paths::child(dir, "skills");
        let listed = self.project.repo().list(&self.project.repo().absolute(&skills));
        for (name, _) in listed.iter().filter(|(_, kind)| *kind != Kind::File) {
            self.add(&format!("{skills}/{name}/{SKILL_FILE}"), false, is_for_others);
        }
        for folder in ["commands", "agents"] {
            for name in self.markdown_below(&paths::child(dir, folder)) {
                self.add(&name, false, is_for_others);
            }
        }
    }

    /// Read from the disk rather than the tree, since git often ignores these directories.
    fn markdown_below(&self, dir: &str) -> Vec<String> {
        let repo = self.project.repo();
        let (mut pending, mut visited, mut found) =
            (vec![dir.to_owned()], HashSet::new(), Vec::new());
        while let Some(dir) = pending.pop() {
            let Some(real) = repo.real_path(&repo.absolute(&dir)) else { continue };
            if !real.starts_with(repo.root())
                || visited.len() > FOLDER_LIMIT
                || !visited.insert(real.clone())
            {
                continue;
            }
            for (name, kind) in repo.list(&real) {
                if matches!(paths::extension(&name), "md" | "mdc") {
                    found.push(paths::child(&dir, &name));
                } else if kind != Kind::File {
                    pending.push(paths::child(&dir, &name));
                }
            }
        }
        found.sort_unstable();
        found
    }

    /// The Markdown files of its own that a skill refers to, and those that they do.
    fn bundled_files(&mut self, from: usize) {
        let mut next = from;
        let mut read = self.found.len();
        while let Some(agent_file) = self.found.get(next).cloned() {
            if next == read {
                read_claims(&self.found[read..], &self.project.env().deadline);
                read = self.found.len();
            }
            next += 1;
            let Some(skill) = &agent_file.source.role.skill else { continue };
            for cited in agent_file.source.claims().iter().filter_map(cited_document) {
                for base in [agent_file.source.dir(), skill, agent_file.source.home()] {
                    let target =
                        paths::join(base, cited).filter(|it| paths::below(skill, it).is_some());
                    if let Some(target) =
                        target.filter(|target| !is_named_as_record(&target[skill.len()..]))
                    {
                        self.add(&target, false, agent_file.is_for_others);
                    }
                }
            }
        }
    }

    fn included(&mut self) {
        let (project, include) = (self.project, &self.project.config().include);
        if include.is_empty() {
            return;
        }
        let wanted = Patterns::of_setting(include);
        for path in project.repo().tree().files_below("").filter(|path| paths::is_markdown(path)) {
            if wanted.selects(path) {
                self.add(path, false, false);
            }
        }
    }

    /// The documents that the first `count` files link to.
    fn linked_documents(&mut self, count: usize) {
        let tree = self.project.repo().tree();
        for index in 0..count {
            let source = Rc::clone(&self.found[index].source);
            for cited in source.claims().iter().filter_map(cited_document) {
                let mut targets = [source.dir(), source.home(), ""]
                    .into_iter()
                    .filter_map(|base| paths::join(base, cited));
                if let Some(target) = targets.find(|target| tree.has(target))
                    && !is_named_as_record(&target)
                {
                    self.add(&target, true, false);
                }
            }
        }
    }
}

fn cited_document(claim: &Claim) -> Option<&str> {
    let cited = claim.path()?;
    // A diagram or a command names a file without sending the reader to it.
    let sends = matches!(cited.origin, Origin::Link | Origin::Code | Origin::Prose);
    (sends && claim.stance >= Stance::Hedged && paths::is_markdown(&cited.path))
        .then_some(&cited.path)
}
