//! Git's ignore rules, for paths that need not exist. They work without a repository.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use once_cell::unsync::OnceCell;

use super::{Patterns, Repo};
use crate::base::paths;
use crate::base::store::CONFIG_LIMIT;

#[derive(Default)]
pub(super) struct Ignores {
    by_dir: RefCell<HashMap<String, Rc<Patterns>>>,
    /// The user's global rules, then the clone's own.
    private: OnceCell<Patterns>,
    dirs: RefCell<HashMap<String, bool>>,
}

impl Ignores {
    pub fn covers(&self, repo: &Repo, path: &str, is_dir: bool) -> bool {
        let dirs: Vec<&str> = paths::parents(path).filter(|dir| !dir.is_empty()).collect();
        let is_ignored_dir = |dir: &&str| {
            let known = self.dirs.borrow().get(*dir).copied();
            known.unwrap_or_else(|| {
                let last_match = self.matches(repo, dir, true);
                self.dirs.borrow_mut().insert((*dir).to_owned(), last_match);
                last_match
            })
        };
        dirs.iter().rev().any(is_ignored_dir) || self.matches(repo, path, is_dir)
    }

    /// The nearest rule that names `path` itself decides.
    fn matches(&self, repo: &Repo, path: &str, is_dir: bool) -> bool {
        for dir in paths::parents(path) {
            let rules = self.rules_in(repo, dir);
            if let Some(last_match) =
                rules.last_match(paths::below(dir, path).unwrap_or(path), is_dir)
            {
                return last_match;
            }
        }
        self.private.get_or_init(|| private_rules(repo)).last_match(path, is_dir) == Some(true)
    }

    fn rules_in(&self, repo: &Repo, dir: &str) -> Rc<Patterns> {
        if let Some(rules) = self.by_dir.borrow().get(dir) {
            return Rc::clone(rules);
        }
        let text = repo.text(&paths::child(dir, ".gitignore"));
        let rules = Rc::new(text.map_or_else(Patterns::default, |text| {
            Patterns::new(text.lines(), ignores_case(repo))
        }));
        self.by_dir.borrow_mut().insert(dir.to_owned(), Rc::clone(&rules));
        rules
    }
}

fn ignores_case(repo: &Repo) -> bool {
    repo.git().is_ok_and(|git| git.settings.ignores_case)
}

fn private_rules(repo: &Repo) -> Patterns {
    let Some(common) = &repo.layout.common_dir else { return Patterns::default() };
    let global = match repo.git() {
        Ok(git) => git.settings.ignore_file.clone(),
        Err(_) => repo.env.xdg_config.as_ref().map(|dir| dir.join("git/ignore")),
    };
    let files = global.into_iter().chain([common.join("info/exclude")]);
    let contents: Vec<Vec<u8>> =
        files.filter_map(|file| repo.disk.read(&file, CONFIG_LIMIT).ok()).collect();
    Patterns::new(String::from_utf8_lossy(&contents.join(&b'\n')).lines(), ignores_case(repo))
}
