//! Whether a manifest defines the script, target, recipe or package that a command names.

use std::rc::Rc;

use super::parsed::Parsed;
use crate::base::paths;
use crate::markdown::claims::TaskClaim;
use crate::repo::ecosystems::{self, Reach, Runner, Tasks};
use crate::repo::{Files, Known, Unknown, is_foreign};

#[derive(Clone, Debug, Hash)]
pub struct TaskProbe {
    pub task: TaskClaim,
    /// The directory that the citing file gives instructions for.
    pub home: String,
    /// Today's manifests of the runner. Others are listed only if these do not settle it.
    pub manifests: Rc<[String]>,
    /// A definition will do even in a manifest that the command would not consult.
    pub accepts_elsewhere: bool,
}

/// The command as it would run on some files, with any alias expanded.
pub struct TaskLookup<'a> {
    pub files: &'a dyn Files,
    pub runner: &'static Runner,
    pub task: TaskClaim,
    probe: &'a TaskProbe,
    parsed: &'a Parsed,
    dir: String,
}

#[derive(Clone)]
pub struct Manifest {
    pub path: String,
    pub tasks: Rc<Tasks>,
}

/// Where a task is defined. The manifest is `None` if the name works without one, or if one that
/// cannot be read may define it.
pub enum Found {
    Here(Option<Manifest>),
    /// In a manifest that the command would not consult.
    Elsewhere(Option<Manifest>),
    Nowhere,
}

impl Found {
    pub fn manifest(self) -> Option<Manifest> {
        match self {
            Self::Here(manifest) | Self::Elsewhere(manifest) => manifest,
            Self::Nowhere => None,
        }
    }
}

fn runner(id: &str) -> Known<&'static Runner> {
    ecosystems::runner(id).ok_or(Unknown::Vague("the runner is not known"))
}

impl TaskProbe {
    pub fn new(task: &TaskClaim, home: &str, now: &dyn Files, parsed: &Parsed) -> Known<Self> {
        let manifests = parsed.manifests(now, runner(task.runner)?)?;
        Ok(Self { task: task.clone(), home: home.to_owned(), manifests, accepts_elsewhere: false })
    }

    pub fn holds(&self, files: &dyn Files, parsed: &Parsed) -> Known<bool> {
        Ok(match self.lookup(files, parsed)?.find()? {
            Found::Here(_) => true,
            Found::Elsewhere(_) => self.accepts_elsewhere,
            Found::Nowhere => false,
        })
    }

    /// `pnpm lint` may run a dependency's executable, unless the project once had such a script.
    pub fn may_be_an_executable(&self) -> bool {
        !self.task.is_explicit && matches!(self.task.runner, "script" | "composer")
    }

    pub fn lookup<'a>(&'a self, files: &'a dyn Files, parsed: &'a Parsed) -> Known<TaskLookup<'a>> {
        let dir = self.dir(files)?;
        let task = match runner(self.task.runner)?.expand {
            Some(expand) => expand(files, &dir, &self.task)?,
            None => self.task.clone(),
        };
        Ok(TaskLookup { files, runner: runner(task.runner)?, task, probe: self, parsed, dir })
    }

    /// The reader starts in the directory that the file gives instructions for, or at the root.
    fn dir(&self, files: &dyn Files) -> Known<String> {
        for base in [&self.home, ""] {
            if let Some(dir) = paths::join(base, &self.task.dir)
                && files.has(&dir)?
            {
                return Ok(dir);
            }
        }
        Err(Unknown::Vague("the command runs in a directory that the project does not have"))
    }
}

impl TaskLookup<'_> {
    pub fn find(&self) -> Known<Found> {
        let (consulted, mut doubt) = (self.consulted()?, None);
        for manifest in &consulted {
            match manifest.tasks.defines(&self.task.name) {
                Ok(true) => return Ok(Found::Here(Some(manifest.clone()))),
                Ok(false) => {}
                Err(why) => doubt = Some(why),
            }
        }
        if let Some(why) = doubt {
            return Err(why);
        }
        let is_workspace = self.runner.reach == Reach::Workspace;
        let is_here = consulted.first().is_some_and(|first| paths::parent(&first.path) == self.dir);
        let is_chosen = self.task.package.is_some() || self.task.is_placed && is_here;
        let mut found = Found::Nowhere;
        if is_workspace || !is_chosen && self.task.file.is_none() {
            found = self.find_among(&self.probe.manifests)?;
        }
        if is_workspace && matches!(found, Found::Nowhere) {
            found = self.find_among(&self.parsed.manifests(self.files, self.runner)?)?;
        }
        let dir = match (&self.task.package, consulted.first()) {
            (Some(_), None) => return Ok(found),
            (Some(_), Some(member)) => paths::parent(&member.path),
            (None, _) => &self.dir,
        };
        if !matches!(found, Found::Here(_)) && (self.runner.implies)(self.files, dir, &self.task)? {
            return Ok(Found::Here(None));
        }
        Ok(found)
    }

    /// In manifests that the command does not choose.
    fn find_among(&self, others: &[String]) -> Known<Found> {
        let (home, mut elsewhere, mut has_unread) = (self.probe.home.as_str(), None, false);
        let mut doubt = None;
        for path in others {
            let dir = paths::parent(path);
            let is_named = self.task.named_dirs.iter().any(|named| {
                let mut places = [home, ""].into_iter().filter_map(|it| paths::join(it, named));
                places.any(|named| named == dir && !dir.is_empty())
            });
            if !is_named && is_foreign(path, home) {
                continue;
            }
            let is_meant = is_named || self.runner.reach == Reach::Workspace;
            match self.definer(path) {
                Ok(Some(manifest)) if is_meant => return Ok(Found::Here(Some(manifest))),
                Ok(manifest) => elsewhere = elsewhere.or(manifest),
                Err(why) if is_meant || why == Unknown::OutOfTime => doubt = Some(why),
                Err(_) => has_unread = true,
            }
        }
        match doubt {
            Some(why) => Err(why),
            None if elsewhere.is_some() || has_unread => Ok(Found::Elsewhere(elsewhere)),
            None => Ok(Found::Nowhere),
        }
    }

    fn definer(&self, path: &str) -> Known<Option<Manifest>> {
        match self.manifest(path)? {
            Some(manifest) if manifest.tasks.defines(&self.task.name)? => Ok(Some(manifest)),
            _ => Ok(None),
        }
    }

    pub fn manifest(&self, path: &str) -> Known<Option<Manifest>> {
        let tasks = self.parsed.tasks(self.files, self.runner, path)?;
        Ok(tasks.map(|tasks| Manifest { path: path.to_owned(), tasks }))
    }

    /// For a list of choices, where leaving one out proves nothing.
    pub fn readable(&self) -> Vec<Manifest> {
        let own = self.probe.manifests.iter().filter(|path| !is_foreign(path, &self.probe.home));
        own.flat_map(|path| self.manifest(path)).flatten().collect()
    }

    /// The manifests that the runner itself would consult.
    pub fn consulted(&self) -> Known<Vec<Manifest>> {
        if let Some(package) = &self.task.package {
            return self.selected(package);
        }
        if let Some(file) = &self.task.file {
            let path = paths::join(&self.dir, file).ok_or_else(|| Unknown::Unseen(file.clone()))?;
            let missing = Unknown::Vague("the file that the command names is not there");
            return Ok(vec![self.manifest(&path)?.ok_or(missing)?]);
        }
        for dir in std::iter::once(self.dir.as_str()).chain(paths::parents(&self.dir)) {
            // One spelling may be ignored while another is there.
            let mut doubt = None;
            for name in self.runner.manifests {
                match self.manifest(&paths::child(dir, name)) {
                    Ok(Some(manifest)) => return Ok(vec![manifest]),
                    Ok(None) => {}
                    Err(why) => doubt = Some(why),
                }
            }
            if let Some(why) = doubt {
                return Err(why);
            }
            for generator in self.runner.generators {
                if self.files.has(&paths::child(dir, generator))? {
                    return Err(Unknown::Vague("the manifest is generated"));
                }
            }
        }
        Ok(Vec::new())
    }

    /// The members that a workspace flag selects, by name or by directory.
    pub fn selected(&self, package: &str) -> Known<Vec<Manifest>> {
        let is_plain = package.chars().all(|c| c.is_alphanumeric() || "@/._-".contains(c));
        if package != Tasks::EVERY_PACKAGE && (!is_plain || package.contains("...")) {
            return Err(Unknown::Vague("the command selects packages by a pattern"));
        }
        let selected = self.selected_in(package, &self.probe.manifests)?;
        if selected.is_empty() {
            return self.selected_in(package, &self.parsed.manifests(self.files, self.runner)?);
        }
        Ok(selected)
    }

    fn selected_in(&self, package: &str, manifests: &[String]) -> Known<Vec<Manifest>> {
        let place = paths::join(&self.dir, package);
        let mut selected = Vec::new();
        for path in manifests {
            let is_there = match package {
                Tasks::EVERY_PACKAGE => !is_foreign(path, &self.probe.home),
                _ => place.as_ref().is_some_and(|place| paths::below(place, path).is_some()),
            };
            let is_called = |manifest: &Manifest| {
                manifest.tasks.package.as_ref().is_some_and(|name| paths::ends_with(name, package))
            };
            match self.manifest(path) {
                Ok(Some(manifest)) if is_there || is_called(&manifest) => selected.push(manifest),
                Ok(_) => {}
                Err(why) if is_there || self.may_be_called(path, package)? => return Err(why),
                Err(_) => {}
            }
        }
        Ok(selected)
    }

    /// Whether a manifest that does not parse may be that of `package`.
    fn may_be_called(&self, path: &str, package: &str) -> Known<bool> {
        Ok(paths::name(paths::parent(path)) == paths::name(package)
            || self.files.text(path)?.is_some_and(|text| text.contains(package)))
    }
}
