//! The open files and their projects. What is known of a project is kept between edits, until
//! something that it was read from changes on disk.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::uri;
use crate::base::env::Env;
use crate::base::store::Disk;
use crate::check::{self, Request};
use crate::project::Project;
use crate::repo::{Layout, Repo};

#[derive(Default)]
pub struct Workspace {
    env: Env,
    /// By their URI.
    buffers: HashMap<String, Buffer>,
    /// By their root.
    projects: HashMap<PathBuf, Project>,
    /// The URIs whose diagnostics are out of date, the one last edited first.
    pending: VecDeque<String>,
}

impl Workspace {
    pub fn new(env: &Env) -> Self {
        Self { env: env.clone(), ..Self::default() }
    }

    pub fn buffer(&self, uri: &str) -> Option<&Buffer> {
        self.buffers.get(uri)
    }

    pub fn edit(&mut self, uri: &str, version: Option<i64>, text: &str) {
        let Some(path) = uri::to_path(uri).map(|path| self.env.locate(&path)) else { return };
        let root = Layout::find(&self.env, path.parent().unwrap_or(&path)).root;
        if let Some(project) = self.projects.get_mut(&root) {
            project.set_unsaved(&path, text.into());
        }
        // One file can make another's line false, as when it loses a heading that is linked to.
        self.recheck(&root);
        self.pending.retain(|other| other != uri);
        self.pending.push_front(uri.to_owned());
        self.buffers.insert(uri.to_owned(), Buffer::new(uri, version, path, root, text));
    }

    pub fn close(&mut self, uri: &str) {
        let Some(buffer) = self.buffers.remove(uri) else { return };
        self.pending.push_back(buffer.uri);
        self.projects.remove(&buffer.root);
        self.recheck(&buffer.root);
    }

    pub fn drop_changed_projects(&mut self) {
        let changed = self.projects.extract_if(|_, project| !project.repo().disk.is_unchanged());
        for root in changed.map(|(root, _)| root).collect::<Vec<_>>() {
            self.recheck(&root);
        }
    }

    fn recheck(&mut self, root: &Path) {
        for buffer in self.buffers.values().filter(|buffer| buffer.root == root) {
            if !self.pending.contains(&buffer.uri) {
                self.pending.push_back(buffer.uri.clone());
            }
        }
    }

    /// Checks the next pending file, and returns the parameters of `textDocument/publishDiagnostics`.
    pub fn next_diagnostics(&mut self) -> Option<Value> {
        let uri = self.pending.pop_front()?;
        let Some(root) = self.buffers.get(&uri).map(|buffer| buffer.root.clone()) else {
            return Some(json!({"uri": uri, "diagnostics": []}));
        };
        if !self.projects.contains_key(&root) {
            let project = self.open(&root);
            self.projects.insert(root.clone(), project);
        }
        let buffer = self.buffers.get_mut(&uri)?;
        check(&self.projects[&root], buffer);
        Some(buffer.diagnostics())
    }

    fn open(&mut self, root: &Path) -> Project {
        // An editor stays open for days, so read the clock again.
        self.env.now = Timestamp::now();
        let layout = Layout::find(&self.env, root);
        let mut project = Project::on(Repo::open(&self.env, layout, Disk::tracked()));
        for buffer in self.buffers.values().filter(|buffer| buffer.root == root) {
            project.set_unsaved(&buffer.path, buffer.text.clone().into());
        }
        project
    }
}

/// Finds what `evolve-md check` at the root would report in this file, were it saved.
fn check(project: &Project, buffer: &mut Buffer) {
    let repo = project.repo();
    (buffer.findings, buffer.read_errors) = Default::default();
    // Outside git the directory may be huge, so check it only if it has instruction files.
    if repo.layout.git_dir.is_none() && !project.launch().iter().any(|file| project.owns(file)) {
        return;
    }
    let real = repo.real_path(&buffer.path).unwrap_or_else(|| buffer.path.clone());
    let Some(name) = repo.relative(&real) else { return };
    buffer.findings =
        check::run(project, &Request { within: &name, ..Request::default() }).findings;
    buffer.is_private = repo.keeps_private(&real);
    let unreadable = project.loader.unreadable().into_iter().filter(|(file, ..)| *file == name);
    buffer.read_errors =
        unreadable.map(|(.., error)| format!("this file is not checked: {error}")).collect();
}
