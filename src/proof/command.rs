//! The oracle for a command: its task is defined, and that definition still works.

use super::manifests::Manifests;
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use super::task::TaskOracle;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::project::Source;
use crate::repo::ecosystems::MANAGERS;
use crate::repo::{Change, Files, History, Known, Unknown, When};

pub fn oracle<'a>(
    history: &'a History<'a>,
    file: &'a Source,
    claim: &'a Claim,
    task: &'a TaskClaim,
    manifests: &'a Manifests,
) -> Box<dyn Oracle + 'a> {
    let (name, written) =
        (TaskOracle::new(file, claim, task, manifests), file.doc.slice(&claim.span));
    if task.runner == MANAGERS.id {
        return Box::new(ManagerOracle { name, written });
    }
    Box::new(CommandOracle { history, name, task })
}

struct CommandOracle<'a> {
    history: &'a History<'a>,
    name: TaskOracle<'a>,
    task: &'a TaskClaim,
}

impl CommandOracle<'_> {
    /// Whether it was defined so many commits ago; `None` before the first.
    fn was_defined(&self, distance: usize) -> Known<Option<bool>> {
        let Some(commit) = self.ancestor(distance)? else { return Ok(None) };
        match self.name.definition(&*self.history.files(When::At(commit))) {
            Err(Unknown::OutOfTime) => Err(Unknown::OutOfTime),
            found => Ok(Some(matches!(found, Ok(Some(_))))),
        }
    }

    fn ancestor(&self, distance: usize) -> Known<Option<crate::repo::CommitId>> {
        self.history.repo.head().map_or(Ok(None), |head| self.history.ancestor(head, distance))
    }
}

impl Oracle for CommandOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        self.name.ask(files)
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.name.went_stale(change)
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        self.name.never_held(now)
    }

    /// `pnpm lint` may run an executable, unless the project once had a script of that name.
    /// History is sampled at growing distances, so a short-lived script may be missed.
    fn last_loss(&self, _is_dated: bool) -> Known<Option<Change>> {
        let is_script = matches!(self.task.runner, "script" | "composer");
        if !is_script || self.task.is_explicit {
            return Ok(None);
        }
        if self.was_defined(0)? != Some(false) {
            return Ok(None);
        }
        let (mut without, mut with) = (0, 1);
        loop {
            match self.was_defined(with)? {
                Some(true) => break,
                Some(false) => (without, with) = (with, with + 1 + with / 3),
                None if with > without + 1 => with = without.midpoint(with),
                None => return Ok(None),
            }
        }
        while with > without + 1 {
            let middle = without.midpoint(with);
            if self.was_defined(middle)? == Some(true) { with = middle } else { without = middle }
        }
        let ends = self.ancestor(with)?.zip(self.ancestor(without)?);
        Ok(ends.map(|(before, after)| Change { before, after: When::At(after) }))
    }

    fn lost_earlier(&self, change: &Break) -> Known<Option<Diagnostic>> {
        // A name that another script starts as a program is an executable.
        let starts_it = |body: &String| {
            let mut commands = body.split(['&', '|', ';']);
            commands.any(|it| it.split_whitespace().next() == Some(&self.task.name))
        };
        match self.name.nearest(change.now)? {
            Some(tasks) if !tasks.bodies.values().any(starts_it) => self.name.went_stale(change),
            _ => Ok(None),
        }
    }
}

/// Whether the project is installed with the package manager that a command uses.
struct ManagerOracle<'a> {
    name: TaskOracle<'a>,
    written: &'a str,
}

impl ManagerOracle<'_> {
    /// `when` is the change that ended the use of this one.
    fn diagnostic(&self, now: &dyn Files, when: Option<&str>) -> Known<Option<Diagnostic>> {
        let Some(used) = self.name.nearest(now)? else { return Ok(None) };
        let is_declared = |path: &str| paths::name(path) == "package.json";
        let Some((manager, path)) = used.bodies.iter().max_by_key(|(_, path)| is_declared(path))
        else {
            return Ok(None);
        };
        let since = when.map(|when| format!(", having changed {when}")).unwrap_or_default();
        let message = format!(
            "{} is the wrong package manager: by {} the project uses {}{since}; write that one's command",
            quote(self.written),
            quote(path),
            quote(manager)
        );
        let diagnostic = Diagnostic::new("dead-command", message).shown_by(path);
        // A lockfile alone may be one person's habit, and rules out no other manager.
        Ok(Some(Diagnostic { is_closed_set: is_declared(path), ..diagnostic }))
    }
}

impl Oracle for ManagerOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        self.name.ask(files)
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.diagnostic(change.now, Some(change.when))
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        self.diagnostic(now, None)
    }
}
