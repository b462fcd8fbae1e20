//! The oracle for the script, target, recipe or package that a command names.

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::text::{list, quote};
use crate::markdown::claims::shell::is_task_name;
use crate::markdown::claims::{Stance, TaskClaim};
use crate::project::Source;
use crate::proof::probe::{Found, Manifest, Parsed, TaskLookup, TaskProbe};
use crate::repo::ecosystems::{MANAGERS, Reach, Tasks};
use crate::repo::{DirKind, Files, Known, Unknown};

pub struct TaskOracle<'a> {
    pub site: Site<'a>,
    pub task: &'a TaskClaim,
}

/// What a task runs.
pub struct Recipe {
    pub manifest: String,
    pub body: String,
}

pub fn probe_for(
    file: &Source,
    task: &TaskClaim,
    now: &dyn Files,
    parsed: &Parsed,
) -> Known<TaskProbe> {
    if file.role.plugin.as_ref().is_some_and(|plugin| !plugin.is_empty()) {
        return Err(Unknown::Vague(
            "a plugin's commands run in the project of whoever installs it",
        ));
    }
    TaskProbe::new(task, file.home(), now, parsed)
}

/// `None` unless one manifest settles it.
pub fn recipe(
    file: &Source,
    task: &TaskClaim,
    now: &dyn Files,
    parsed: &Parsed,
) -> Known<Option<Recipe>> {
    // The words may mean another directory's task of the same name.
    let is_unsure = !task.is_placed && !task.named_dirs.is_empty();
    if is_unsure || task.runner == MANAGERS.id {
        return Ok(None);
    }
    let probe = probe_for(file, task, now, parsed)?;
    let lookup = probe.lookup(now, parsed)?;
    let [Manifest { path, tasks }] = &lookup.consulted()?[..] else { return Ok(None) };
    let body = tasks.bodies.get(&lookup.task.name).filter(|body| !body.trim().is_empty());
    Ok(body.map(|body| Recipe { manifest: path.clone(), body: body.clone() }))
}

impl Oracle for TaskOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let Site { file, now, parsed, .. } = self.site;
        let probe = probe_for(file, self.task, now, parsed)?;
        Ok(match probe.lookup(now, parsed)?.find()? {
            Found::Here(_) => Resolution::Holds,
            Found::Elsewhere(_) => Resolution::Ambiguous(Probe::Task(probe)),
            Found::Nowhere => {
                Resolution::Fails(Probe::Task(TaskProbe { accepts_elsewhere: true, ..probe }))
            }
        })
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let Site { file, now, parsed, .. } = self.site;
        let probe = probe_for(file, self.task, now, parsed)?;
        let now = probe.lookup(now, parsed)?;
        let Some(change) = change else { return self.never_defined(&now) };
        let before = probe.lookup(change.before, parsed)?;
        if change.precedes_text && !self.was_a_script(&before, &now)? {
            return Ok(None);
        }
        self.removed(change, &before, &now)
    }
}

impl TaskOracle<'_> {
    fn diagnostic(&self, now: &TaskLookup, problem: &str, manifest: &str) -> Known<Diagnostic> {
        let message = format!("{} {problem}", quote(self.site.written()));
        let diagnostic = Diagnostic::new("dead-command", message).in_closed_set();
        Ok(Diagnostic { binding: now.runner.binding(now.files)?, ..diagnostic.shown_by(manifest) })
    }

    /// Whether a name that may also be an executable was a script here, and is no executable now.
    fn was_a_script(&self, before: &TaskLookup, now: &TaskLookup) -> Known<bool> {
        let name = self.task.name.as_str();
        let ([was], [is, ..]) = (&before.consulted()?[..], &now.consulted()?[..]) else {
            return Ok(false);
        };
        let mut commands = is.tasks.bodies.values().flat_map(|body| body.split(['&', '|', ';']));
        let is_started = commands.any(|command| command.split_whitespace().next() == Some(name));
        Ok(was.tasks.bodies.contains_key(name) && !is_started)
    }

    fn removed(
        &self,
        change: &Break,
        before: &TaskLookup,
        now: &TaskLookup,
    ) -> Known<Option<Diagnostic>> {
        let (name, when, found) = (&before.task.name, &change.when, now.find()?);
        let is_nowhere = matches!(found, Found::Nowhere);
        let Some(was) = before.find()?.manifest().filter(|_| *name == now.task.name) else {
            // It worked without a definition, so history adds nothing to what the present shows.
            let is_firm = self.site.claim.stance == Stance::Asserted && is_nowhere;
            return if is_firm { self.never_defined(now) } else { Ok(None) };
        };
        if let Some(package) = &now.task.package
            && now.selected(package)?.is_empty()
        {
            return self.lost_package(package, &was, now, when).map(Some);
        }
        // A script that only called its namesake leaves the executable to run.
        let program = was.tasks.bodies.get(name).and_then(|body| body.split_whitespace().next());
        if !now.task.is_explicit && program == Some(name) {
            return Ok(None);
        }
        let after = self.site.parsed.tasks(change.after, now.runner, &was.path)?;
        let today = now.manifest(&was.path)?;
        let new = after.as_deref().and_then(|after| new_name(name, &was.tasks, after));
        let new =
            new.filter(|new| today.as_ref().is_some_and(|it| it.tasks.bodies.contains_key(*new)));
        let fate = match (new, found.manifest()) {
            (Some(new), _) => format!("renamed to {} {when}", quote(new)),
            (None, Some(other)) => {
                format!("removed {when}; {} has one, so say where to run it", quote(&other.path))
            }
            (None, None) => format!("removed {when}{}", choices(name, today.as_slice())),
        };
        let (noun, manifest) = (now.runner.noun, quote(&was.path));
        let problem = format!("no longer works: the {noun} in {manifest} was {fate}");
        let diagnostic = self
            .diagnostic(now, &problem, &was.path)?
            .inferred_if(!is_nowhere, "a command that may be meant for another directory");
        // While another manifest has the old name, the words may mean that one.
        let edit = new.filter(|_| is_nowhere).and_then(|new| self.rename(name, new));
        Ok(Some(Diagnostic { has_moved: new.is_some(), edit, ..diagnostic }))
    }

    /// The change took away the workspace member that the command selects.
    fn lost_package(
        &self,
        package: &str,
        was: &Manifest,
        now: &TaskLookup,
        when: &str,
    ) -> Known<Diagnostic> {
        let new = now.manifest(&was.path)?.and_then(|now| now.tasks.package.clone());
        let fate = match &new {
            Some(name) => format!("renamed to {}", quote(name)),
            None => "removed".to_owned(),
        };
        let problem = format!(
            "no longer works: the package {} was {fate} {when}; correct or remove the command",
            quote(package)
        );
        Ok(Diagnostic { has_moved: new.is_some(), ..self.diagnostic(now, &problem, &was.path)? })
    }

    /// The edit that gives the command another name, if the claim ends in the old one.
    fn rename(&self, old: &str, new: &str) -> Option<Edit> {
        let end = self.site.claim.span.end;
        let is_written = self.task.name == old && self.site.written().ends_with(old);
        // `npm test` and `pnpm lint` do not work for every name, as `npm run` does.
        let is_sure = self.task.is_explicit && is_task_name(new);
        let needs_run = old.contains(':') && !new.contains(':');
        (is_written && is_sure && !needs_run).then(|| Edit::replace(end - old.len()..end, new))
    }

    fn never_defined(&self, now: &TaskLookup) -> Known<Option<Diagnostic>> {
        let consulted = now.consulted()?;
        let Some(first) = consulted.first().filter(|_| now.task.is_explicit) else {
            return Ok(None);
        };
        for generator in now.runner.generators {
            if !now.files.named(generator)?.is_empty() {
                return Ok(None);
            }
        }
        let is_workspace = now.runner.reach == Reach::Workspace;
        let is_one = !is_workspace && consulted.len() == 1;
        let holder = if is_one { quote(&first.path) } else { "the workspace".to_owned() };
        let known = if is_workspace { now.readable() } else { consulted.clone() };
        let (noun, name, home) = (now.runner.noun, &now.task.name, self.site.file.home());
        let problem =
            format!("cannot run: {holder} has no {noun} {}{}", quote(name), choices(name, &known));
        let is_sample =
            |kind| matches!(kind, DirKind::Tests | DirKind::Fixtures | DirKind::Examples);
        let is_in_a_sample =
            home.split('/').map(DirKind::of).any(is_sample) && paths::parent(&first.path) != home;
        let doubt = "a file among tests may be for another project";
        Ok(Some(self.diagnostic(now, &problem, &first.path)?.doubted_if(is_in_a_sample, doubt)))
    }
}

/// The one new name that runs what `name` ran, if no other name that went ran the same.
fn new_name<'a>(name: &str, before: &Tasks, after: &'a Tasks) -> Option<&'a str> {
    let body = before.bodies.get(name).filter(|body| !body.trim().is_empty())?;
    let only_in = |one: &Tasks, other: &Tasks, name: &String| {
        one.bodies.get(name) == Some(body) && !other.bodies.contains_key(name)
    };
    let gone = before.bodies.keys().filter(|old| only_in(before, after, old)).count();
    let new: Vec<_> = after.bodies.keys().filter(|new| only_in(after, before, new)).collect();
    match new[..] {
        [only] if gone == 1 => Some(only),
        _ => None,
    }
}

/// What does exist, the most alike first.
fn choices(name: &str, manifests: &[Manifest]) -> String {
    let all = manifests.iter().flat_map(|manifest| manifest.tasks.bodies.keys());
    let mut names: Vec<&String> = all.filter(|other| !other.contains('/')).collect();
    names.sort_unstable();
    names.dedup();
    names.sort_by_cached_key(|other| (-1000.0 * strsim::jaro_winkler(other, name)) as i32);
    if names.is_empty() {
        return "; correct or remove the command".to_owned();
    }
    format!("; remove it, or use one that exists: {}", list(names, 5))
}
