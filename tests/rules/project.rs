//! A throw-away project with its own home, whose history is built with git2.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use evolving_claude_md::base::env::Env;
use git2::build::CheckoutBuilder;
use git2::{Commit, IndexAddOption, Oid, Repository, RepositoryInitOptions, Signature, Time};
use tempfile::TempDir;

/// 2026-06-01, at noon UTC. Each commit is a minute after the last.
const FIRST_COMMIT_TIME: i64 = 1_780_315_200;

pub struct Project {
    _dir: TempDir,
    root: PathBuf,
    home: PathBuf,
    /// Each with its label.
    commits: Vec<(Oid, String)>,
}

impl Project {
    pub fn new() -> Result<Self> {
        let dir = TempDir::new()?;
        let base = dunce::canonicalize(dir.path())?;
        let (root, home) = (base.join("project"), base.join("home"));
        fs::create_dir_all(&root)?;
        fs::create_dir_all(home.join(".claude"))?;
        Ok(Self { _dir: dir, root, home, commits: Vec::new() })
    }

    pub fn env(&self) -> Env {
        let mut env = Env::default();
        env.cwd = self.root.clone();
        env.home = Some(self.home.clone());
        env.config_dir = Some(self.path("~/.claude"));
        env.client_state = Some(self.path("~/.claude.json"));
        env.xdg_config = Some(self.path("~/.config"));
        env.now = jiff::Timestamp::now();
        env.set_today(jiff::civil::date(2026, 6, 15));
        env
    }

    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| self.root.join(path), |rest| self.home.join(rest))
    }

    fn path_with_parents(&self, path: &str) -> Result<PathBuf> {
        let path = self.path(path);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(path)
    }

    pub fn read(&self, path: &str) -> Result<String> {
        Ok(fs::read_to_string(self.path(path))?)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.path_with_parents(path)?, text)?)
    }

    pub fn append(&self, path: &str, text: &str) -> Result<()> {
        let path = self.path_with_parents(path)?;
        Ok(fs::File::options().create(true).append(true).open(path)?.write_all(text.as_bytes())?)
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        // In two steps, since Wine ignores a rename that changes only the letter case.
        let aside = self.path("being-moved");
        fs::rename(self.path(from), &aside)?;
        Ok(fs::rename(aside, self.path_with_parents(to)?)?)
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        Ok(fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path)))?)
    }

    fn repository(&self) -> Result<Repository> {
        let repo = if self.commits.is_empty() {
            let mut options = RepositoryInitOptions::new();
            Repository::init_opts(
                &self.root,
                options.initial_head("main")?.external_template(false),
            )
        } else {
            Repository::open(&self.root)
        }?;
        // Keeps this machine's git settings, ignore file and attributes out of the commits.
        self.write("~/builder.gitconfig", "[core]\nexcludesFile = none\nattributesFile = none\n")?;
        repo.set_config(&git2::Config::open(&self.path("~/builder.gitconfig"))?)?;
        Ok(repo)
    }

    pub fn commit(&mut self, label: Option<&str>) -> Result<()> {
        let repo = self.repository()?;
        let mut index = repo.index()?;
        // Reads every file again, since an edit may keep both its size and its timestamp.
        index.clear()?;
        index.add_all(["*"], IndexAddOption::DEFAULT, None)?;
        index.write()?;
        let head = repo.head().and_then(|head| head.peel_to_commit()).ok();
        self.record(&repo, index.write_tree()?, &Vec::from_iter(&head), label)
    }

    pub fn branch(&self, name: &str) -> Result<()> {
        let repo = self.repository()?;
        repo.branch(name, &repo.head()?.peel_to_commit()?, false)?;
        self.switch(name)
    }

    pub fn switch(&self, name: &str) -> Result<()> {
        let repo = self.repository()?;
        repo.checkout_tree(&repo.revparse_single(name)?, Some(CheckoutBuilder::new().force()))?;
        Ok(repo.set_head(&format!("refs/heads/{name}"))?)
    }

    pub fn merge(&mut self, name: &str) -> Result<()> {
        let repo = self.repository()?;
        let ours = repo.head()?.peel_to_commit()?;
        let theirs = repo.revparse_single(name)?.peel_to_commit()?;
        let tree = repo.merge_commits(&ours, &theirs, None)?.write_tree_to(&repo)?;
        repo.checkout_tree(&repo.find_object(tree, None)?, Some(CheckoutBuilder::new().force()))?;
        self.record(&repo, tree, &[&ours, &theirs], Some("merge"))
    }

    fn record(
        &mut self,
        repo: &Repository,
        tree: Oid,
        parents: &[&Commit],
        label: Option<&str>,
    ) -> Result<()> {
        let count = self.commits.len();
        let time = Time::new(FIRST_COMMIT_TIME + 60 * i64::try_from(count)?, 0);
        let author = Signature::new("test", "test@example.com", &time)?;
        let tree = repo.find_tree(tree)?;
        let id = repo.commit(Some("HEAD"), &author, &author, "change", &tree, parents)?;
        self.commits.push((id, label.map_or_else(|| format!("commit {}", count + 1), Into::into)));
        Ok(())
    }

    /// The text with `<label>` for each commit's id, whole or short.
    pub fn with_labels(&self, text: &str) -> String {
        self.commits.iter().fold(text.to_owned(), |text, (id, label)| {
            let (id, label) = (id.to_string(), format!("<{label}>"));
            text.replace(&id, &label).replace(&id[..7], &label)
        })
    }
}
