//! The two real kinds of [`Files`]: the state that is being checked, and a commit before it.

use std::rc::Rc;

use super::files::{Files, Known, Listing, Unknown, When};
use super::git::CommitId;
use super::history::History;
use super::objects::Mode;
use crate::base::paths;
use crate::base::store::{INSTRUCTION_LIMIT, Kind, Text};

impl<'a> History<'a> {
    pub fn files(&self, when: When) -> Box<dyn Files + 'a> {
        match when {
            When::Now => Box::new(Present(*self)),
            When::At(commit) => Box::new(Past(*self, commit)),
        }
    }
}

fn not_utf8(path: &str) -> Unknown {
    Unknown::Unreadable(path.to_owned(), "is not UTF-8".to_owned())
}

struct Present<'a>(History<'a>);

impl Present<'_> {
    fn tree(&self) -> Known<&super::Tree> {
        let tree = self.0.repo.tree();
        self.0.in_time()?;
        match tree.gap {
            Some(gap) => Err(Unknown::Gap(gap.to_owned())),
            None => Ok(tree),
        }
    }

    /// A partial copy of a repository may lack a file that it tracks.
    fn was_left_out(&self, path: &str) -> bool {
        let repo = self.0.repo;
        repo.committed().get(path).is_some_and(|node| repo.git().is_ok_and(|git| !git.has(node.id)))
    }
}

impl Files for Present<'_> {
    fn when(&self) -> When {
        When::Now
    }

    fn kind(&self, path: &str) -> Known<Option<Kind>> {
        let (repo, tree) = (self.0.repo, self.tree()?);
        if let Some(kind) = tree.kind(path) {
            return Ok(Some(kind));
        }
        let is_ignored = || repo.is_ignored(path, true) || repo.is_ignored(path, false);
        if tree.is_opaque(path) || is_ignored() || self.was_left_out(path) {
            return Err(Unknown::Unseen(path.to_owned()));
        }
        Ok(None)
    }

    fn text(&self, path: &str) -> Known<Option<Rc<str>>> {
        let repo = self.0.repo;
        if !matches!(self.kind(path)?, Some(Kind::File | Kind::Link)) {
            return Ok(None);
        }
        match repo.read(&repo.absolute(path), INSTRUCTION_LIMIT).map(Text::from) {
            Ok(text) if text.is_utf8 => {
                Ok(Some(text.content.trim_start_matches('\u{feff}').into()))
            }
            Ok(_) => Err(not_utf8(path)),
            // A sparse checkout lists what it has left out.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                Err(Unknown::Unseen(path.to_owned()))
            }
            Err(error) => {
                Err(Unknown::Unreadable(path.to_owned(), format!("cannot be read ({error})")))
            }
        }
    }

    fn children(&self, dir: &str) -> Known<Listing> {
        let tree = self.tree()?;
        if self.kind(dir)?.is_some() && tree.is_opaque(&paths::child(dir, "any")) {
            return Err(Unknown::Unseen(dir.to_owned()));
        }
        Ok(tree.listing(dir))
    }

    fn is_executable(&self, path: &str) -> Known<bool> {
        self.0.repo.is_executable(path).ok_or_else(|| Unknown::Unseen(path.to_owned()))
    }

    fn find(&self, name: &str, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<(String, Kind)>> {
        let named = self.tree()?.index.named_like(name);
        Ok(named.filter(|(path, _)| is_wanted(path)).cloned().collect())
    }

    fn matching(&self, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<String>> {
        Ok(self.tree()?.files_below("").filter(|path| is_wanted(path)).map(str::to_owned).collect())
    }
}

struct Past<'a>(History<'a>, CommitId);

impl Past<'_> {
    /// A path that a commit had either exists today or was removed since, so there is no need to
    /// list the commit's tree.
    fn existing<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Known<Vec<(String, Kind)>> {
        let mut paths: Vec<&str> = paths.collect();
        paths.sort_unstable();
        paths.dedup();
        let mut found = Vec::new();
        for path in paths {
            if let Some(node) = self.0.node(self.1, path)? {
                found.push((path.to_owned(), node.mode.into()));
            }
        }
        Ok(found)
    }
}

impl Files for Past<'_> {
    fn when(&self) -> When {
        When::At(self.1)
    }

    fn kind(&self, path: &str) -> Known<Option<Kind>> {
        if let Some(node) = self.0.node(self.1, path)? {
            return Ok(Some(node.mode.into()));
        }
        for dir in paths::parents(path) {
            match self.0.node(self.1, dir)? {
                Some(node) if matches!(node.mode, Mode::Link | Mode::Submodule) => {
                    return Err(Unknown::Unseen(path.to_owned()));
                }
                Some(_) => break,
                None => {}
            }
        }
        Ok(None)
    }

    fn text(&self, path: &str) -> Known<Option<Rc<str>>> {
        match self.0.version(self.1, path)? {
            Some((_, text)) if text.contains('\0') || text.contains("\u{fffd}") => {
                Err(not_utf8(path))
            }
            Some((_, text)) => Ok(Some(text)),
            None if self.kind(path)? == Some(Kind::Link) => Err(Unknown::Unseen(path.to_owned())),
            None => Ok(None),
        }
    }

    fn children(&self, dir: &str) -> Known<Listing> {
        let Some(node) = self.0.node(self.1, dir)? else { return Ok(Listing::default()) };
        match node.mode {
            Mode::File => return Ok(Listing::default()),
            Mode::Link | Mode::Submodule => return Err(Unknown::Unseen(dir.to_owned())),
            Mode::Dir => {}
        }
        let entries = self.0.git()?.entries_of(node.id).map_err(|_| self.0.lacking())?;
        let place = |(name, mode): (String, Mode)| (paths::child(dir, &name), Kind::from(mode));
        let mut children: Vec<_> = entries.into_iter().map(place).collect();
        children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(children.into())
    }

    fn is_executable(&self, path: &str) -> Known<bool> {
        self.0.repo.was_executable(self.1, path).ok_or_else(|| Unknown::Unseen(path.to_owned()))
    }

    fn find(&self, name: &str, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<(String, Kind)>> {
        let today = self.0.repo.tree().index.named_like(name).map(|(path, _)| path.as_str());
        let gone = self.0.removals_named(name, is_wanted)?;
        let gone = gone.iter().map(|(path, _)| path.as_str());
        self.existing(today.filter(|path| is_wanted(path)).chain(gone))
    }

    fn matching(&self, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<String>> {
        let gone = self.0.removals_matching(is_wanted)?;
        let today = self.0.repo.tree().below("").iter().filter(|(path, _)| is_wanted(path));
        let today = today.map(|(path, _)| path.as_str());
        let found = self.existing(today.chain(gone.iter().map(|(path, _)| path.as_str())))?;
        let files = found.into_iter().filter(|(_, kind)| *kind == Kind::File);
        Ok(files.map(|(path, _)| path).collect())
    }
}
