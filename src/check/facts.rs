//! What the checks may look at. Each fact is computed when first asked for.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use once_cell::unsync::OnceCell;

use super::Request;
use crate::base::config::Config;
use crate::base::finding::Skipped;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::claims::Claim;
use crate::markdown::{Log, frontmatter};
use crate::project::{AgentFile, Loaded, Project, Source, is_instruction_name, wiring};
use crate::proof::{ClaimResult, Prover, check_of};
use crate::repo::{DirKind, History, Repo};
use crate::review::Ledger;

pub struct Facts<'a> {
    pub project: &'a Project,
    pub repo: &'a Repo,
    pub config: &'a Config,
    pub request: &'a Request<'a>,
    files: OnceCell<Vec<Rc<Source>>>,
    agent_files: OnceCell<Vec<AgentFile>>,
    wiring: OnceCell<Vec<AgentFile>>,
    ledger: OnceCell<Ledger>,
    root_text: OnceCell<String>,
    prover: Prover<'a>,
    results: RefCell<HashMap<&'static str, Rc<[ClaimResult]>>>,
}

impl<'a> Facts<'a> {
    pub fn new(project: &'a Project, request: &'a Request) -> Self {
        Self {
            project,
            repo: project.repo(),
            config: project.config(),
            request,
            files: OnceCell::new(),
            agent_files: OnceCell::new(),
            wiring: OnceCell::new(),
            ledger: OnceCell::new(),
            root_text: OnceCell::new(),
            prover: Prover::new(project.repo(), request.hints),
            results: RefCell::default(),
        }
    }

    /// The instruction files to check. Installed files are left out, since an update overwrites
    /// them.
    pub fn files(&self) -> &[Rc<Source>] {
        self.files.get_or_init(|| {
            // A skill's AGENTS.md belongs to the skill, and does not load at launch.
            let is_bundled = |file: &Loaded| file.hops == 0 && file.source.role.skill.is_some();
            let own = self.project.files().iter().filter(|file| !is_bundled(file));
            let all = || own.map(|file| Rc::clone(&file.source)).collect();
            let mut files: Vec<_> = self.request.files.clone().unwrap_or_else(all);
            files.retain(|file| !file.role.is_installed);
            files
        })
    }

    /// Those, and every other file that an agent reads.
    pub fn agent_files(&self) -> &[AgentFile] {
        self.agent_files.get_or_init(|| {
            let mut all = match &self.request.files {
                Some(named) => named.iter().cloned().map(AgentFile::from).collect(),
                None => self.project.agent_files().to_vec(),
            };
            all.retain(|agent_file| self.request.covers(&agent_file.source.name));
            all
        })
    }

    /// The client's settings, the files of hooks and servers, and frontmatter with hooks.
    pub fn wiring(&self) -> &[AgentFile] {
        self.wiring.get_or_init(|| {
            let has_hooks = |file: &&AgentFile| {
                frontmatter::entry(file.source.doc.text(), "hooks").is_some()
                    && !file.source.role.is_installed
                    && !file.is_linked
            };
            let mut files: Vec<_> = self.agent_files().iter().filter(has_hooks).cloned().collect();
            if self.request.files.is_none() {
                files.extend(wiring::files(self.project));
            }
            files
        })
    }

    pub fn history(&self) -> History<'a> {
        History::new(self.repo)
    }

    /// The statements of the agent files, with what reviews have found.
    pub fn ledger(&self) -> &Ledger {
        self.ledger.get_or_init(|| Ledger::if_any(self.repo, self.agent_files()))
    }

    /// The instruction files that keep a log.
    pub fn logs(&self) -> impl Iterator<Item = (&Source, &Log)> {
        self.files().iter().filter_map(|file| Some((&**file, file.doc.log()?)))
    }

    /// The results of the claims that a check reports on.
    pub fn results(&self, check: &'static str) -> Rc<[ClaimResult]> {
        self.results_in(self.agent_files(), check)
    }

    pub fn wiring_results(&self, check: &'static str) -> Rc<[ClaimResult]> {
        self.results_in(self.wiring(), check)
    }

    fn results_in(&self, files: &[AgentFile], check: &'static str) -> Rc<[ClaimResult]> {
        let settled = self.request.settled;
        let is_wanted = |file: &Source, claim: &Claim| {
            check_of(claim) == check
                && self.prover.may_report(file, claim)
                && settled.is_none_or(|settled| !settled.has(file, claim))
        };
        let judge = || {
            let results = self.prover.judge(files, &is_wanted);
            settled.inspect(|settled| settled.add(&results));
            results.into()
        };
        Rc::clone(self.results.borrow_mut().entry(check).or_insert_with(judge))
    }

    /// Whether a session reads the file as it starts, as instructions or as settings.
    pub fn loads_at_launch(&self, name: &str) -> bool {
        let start = self.repo.relative(&self.repo.layout.start).unwrap_or_default();
        let is_read = |source: &Source| {
            source.wiring().is_some_and(|file| {
                wiring::is_a_plugins(self.project, source) || ["", &start].contains(&file.home)
            })
        };
        self.project.launch().iter().any(|file| file.source.name == name)
            || !paths::is_markdown(name)
                && self.wiring().iter().any(|it| it.source.name == name && is_read(&it.source))
    }

    /// The main file, if it is for the whole repository and is to be checked.
    pub fn root_file(&self) -> Option<Rc<Source>> {
        let is_checked = |main: &Rc<Source>| self.files().iter().any(|file| Rc::ptr_eq(file, main));
        let is_roots =
            |main: &Rc<Source>| main.home().is_empty() || !is_instruction_name(&main.name);
        self.project.main_file().filter(is_roots).filter(is_checked)
    }

    /// In lower case, all that the root's instructions say or send the reader to.
    pub fn root_text(&self) -> &str {
        self.root_text.get_or_init(|| {
            let mut text: String =
                self.project.shared().map(|file| file.source.doc.visible_text() + "\n").collect();
            let instructions = self.project.instructions().iter().map(|file| &file.source);
            for moved in instructions.filter(|source| source.role.moved_from.is_some()) {
                text += &(moved.doc.visible_text() + "\n");
            }
            if text.contains("AGENTS.md") {
                text += &self.repo.text("AGENTS.md").unwrap_or_default();
            }
            text.to_lowercase()
        })
    }

    /// The top-level directories that people work in.
    pub fn top_dirs(&self) -> Vec<&str> {
        let dirs = self
            .repo
            .tree()
            .children("")
            .filter(|(_, kind)| *kind == Kind::Dir)
            .map(|(name, _)| name.as_str());
        dirs.filter(|name| !name.starts_with('.') && !DirKind::of(name).is_generated()).collect()
    }

    /// Whether the project has ever written to its log.
    pub fn has_entries(&self) -> bool {
        self.logs().any(|(_, log)| !log.entries.is_empty() || !log.teasers.is_empty())
    }

    /// The files that were passed over or misread, and why.
    pub fn unchecked_files(&self) -> Vec<Skipped> {
        let Some(files) = self.files.get() else { return Vec::new() };
        let unreadable = self
            .project
            .loader
            .unreadable()
            .into_iter()
            .map(|(name, _, error)| format!("cannot read {}: {error}", quote(&name)));
        let agent_files =
            self.agent_files.get().into_iter().flatten().filter(|it| !it.is_for_others);
        let mut files: Vec<_> =
            files.iter().chain(agent_files.map(|it| &it.source)).filter(|it| !it.is_utf8).collect();
        files.sort_by_key(|file| &file.name);
        files.dedup_by_key(|file| &file.name);
        let garbled = files.iter().map(|file| {
            format!(
                "{} is not UTF-8, so parts of it are garbled, for the model too; save it as UTF-8",
                quote(&file.name)
            )
        });
        let tree = self.request.files.is_none().then(|| self.repo.tree());
        let links = tree.into_iter().flat_map(|_| self.project.candidate_paths());
        let stray = links
            .filter(|(path, kind)| *kind == Kind::Link && is_instruction_name(path))
            .filter(|(path, _)| {
                let real = self.repo.real_path(&self.repo.absolute(path));
                real.is_some_and(|real| !real.starts_with(self.repo.root()))
            })
            .map(|(path, _)| {
                format!("{path} is a link that leaves the project; name it to check it")
            });
        let gap = tree.and_then(|tree| tree.gap).map(str::to_owned);
        let skipped =
            |reason, is_about_a_file| Skipped { check: "all".to_owned(), reason, is_about_a_file };
        let of_files = garbled.map(|reason| skipped(reason, true));
        of_files
            .chain(unreadable.chain(stray).chain(gap).map(|reason| skipped(reason, false)))
            .collect()
    }
}
