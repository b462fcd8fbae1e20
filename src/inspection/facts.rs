//! What the checks may look at. Each fact is computed when first asked for.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use once_cell::unsync::OnceCell;

use super::Request;
use crate::claims::Claim;
use crate::config::Config;
use crate::document::Log;
use crate::finding::Skipped;
use crate::paths;
use crate::project::{Loaded, Project, Reading, Source, is_instruction_name, wiring};
use crate::proof::{Prover, Verdict, check_of};
use crate::repo::{GENERATED_DIRS, Repo};
use crate::review::Ledger;
use crate::store::Kind;
use crate::text::quote;

pub struct Facts<'a> {
    pub project: &'a Project,
    pub repo: &'a Repo,
    pub config: &'a Config,
    pub request: &'a Request<'a>,
    files: OnceCell<Vec<Rc<Source>>>,
    readings: OnceCell<Vec<Reading>>,
    wiring: OnceCell<Vec<Reading>>,
    ledger: OnceCell<Ledger>,
    root_text: OnceCell<String>,
    prover: Prover<'a>,
    verdicts: RefCell<HashMap<&'static str, Rc<[Verdict]>>>,
}

impl<'a> Facts<'a> {
    pub fn new(project: &'a Project, request: &'a Request) -> Self {
        Self {
            project,
            repo: project.repo(),
            config: project.config(),
            request,
            files: OnceCell::new(),
            readings: OnceCell::new(),
            wiring: OnceCell::new(),
            ledger: OnceCell::new(),
            root_text: OnceCell::new(),
            prover: Prover::new(project.repo(), request.hints),
            verdicts: RefCell::default(),
        }
    }

    /// The instruction files to check. An installed file is not the project's to trim or to tidy.
    pub fn files(&self) -> &[Rc<Source>] {
        self.files.get_or_init(|| {
            // A skill's AGENTS.md is one of its own files, which no session pays for.
            let is_bundled = |file: &Loaded| file.hops == 0 && file.source.role.skill.is_some();
            let own = self.project.files().iter().filter(|file| !is_bundled(file));
            let all = || own.map(|file| Rc::clone(&file.source)).collect();
            let mut files: Vec<_> = self.request.files.clone().unwrap_or_else(all);
            files.retain(|file| !file.role.is_installed);
            files
        })
    }

    /// Those, and every other file that an agent reads.
    pub fn readings(&self) -> &[Reading] {
        self.readings.get_or_init(|| {
            let mut all = match &self.request.files {
                Some(named) => named.iter().cloned().map(Reading::from).collect(),
                None => self.project.readings().to_vec(),
            };
            all.retain(|reading| self.request.covers(&reading.source.name));
            all
        })
    }

    /// The client's settings, and the files of hooks and servers. None when files were named.
    pub fn wiring(&self) -> &[Reading] {
        self.wiring.get_or_init(|| match self.request.files {
            Some(_) => Vec::new(),
            None => wiring::files(self.project),
        })
    }

    /// Their statements, with what reviews have found.
    pub fn ledger(&self) -> &Ledger {
        self.ledger.get_or_init(|| Ledger::if_any(self.repo, self.readings()))
    }

    /// The instruction files that keep a log.
    pub fn logs(&self) -> impl Iterator<Item = (&Source, &Log)> {
        self.files().iter().filter_map(|file| Some((&**file, file.doc.log()?)))
    }

    /// What became of the claims that are made for a check.
    pub fn verdicts(&self, check: &'static str) -> Rc<[Verdict]> {
        self.verdicts_in(self.readings(), check)
    }

    pub fn wiring_verdicts(&self, check: &'static str) -> Rc<[Verdict]> {
        self.verdicts_in(self.wiring(), check)
    }

    fn verdicts_in(&self, files: &[Reading], check: &'static str) -> Rc<[Verdict]> {
        let settled = self.request.settled;
        let is_wanted = |file: &Source, claim: &Claim| {
            check_of(claim) == check
                && self.prover.may_report(file, claim)
                && settled.is_none_or(|settled| !settled.has(file, claim))
        };
        let judge = || {
            let verdicts = self.prover.judge(files, &is_wanted);
            settled.inspect(|settled| settled.add(&verdicts));
            verdicts.into()
        };
        Rc::clone(self.verdicts.borrow_mut().entry(check).or_insert_with(judge))
    }

    /// Whether a session reads the file as it starts, as instructions or as settings.
    pub fn loads_at_launch(&self, name: &str) -> bool {
        self.project.launch().iter().any(|file| file.source.name == name)
            || !paths::is_markdown(name) && self.wiring().iter().any(|it| it.source.name == name)
    }

    /// The main file, when it speaks for the whole repository and is to be checked.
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
        dirs.filter(|name| !name.starts_with('.') && !GENERATED_DIRS.contains(name)).collect()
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
        let readings = self.readings.get().into_iter().flatten().filter(|it| !it.is_for_others);
        let mut files: Vec<_> =
            files.iter().chain(readings.map(|it| &it.source)).filter(|it| !it.is_utf8).collect();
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
            .filter_map(|(path, _)| match self.repo.real_path(&self.repo.absolute(path)) {
                None => Some(format!("{path} is a link to nothing; mend or remove it")),
                Some(real) if !real.starts_with(self.repo.root()) => {
                    Some(format!("{path} is a link that leaves the project; name it to check it"))
                }
                Some(_) => None,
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
