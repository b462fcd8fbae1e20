//! Whether a manifest defines the script, target, recipe or package that a command names.

use std::rc::Rc;

use super::manifests::{Manifests, Search, is_foreign};
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::text::{list, quote};
use crate::markdown::claims::{Claim, Stance, TaskClaim};
use crate::project::Source;
use crate::repo::ecosystems::{self, Reach, Runner, Tasks};
use crate::repo::{Files, Known, Unknown, When};

const CHECK: &str = "dead-command";

pub struct Definition {
    pub manifest: String,
    pub body: String,
}

pub struct TaskOracle<'a> {
    file: &'a Source,
    claim: &'a Claim,
    task: &'a TaskClaim,
    manifests: &'a Manifests,
}

/// The command as it would run at one moment, with any alias expanded.
struct Run<'a> {
    files: &'a dyn Files,
    manifests: &'a Manifests,
    runner: &'static Runner,
    task: TaskClaim,
    home: &'a str,
    dir: String,
}

#[derive(Clone)]
struct Manifest {
    path: String,
    tasks: Rc<Tasks>,
}

impl<'a> TaskOracle<'a> {
    pub fn new(
        file: &'a Source,
        claim: &'a Claim,
        task: &'a TaskClaim,
        manifests: &'a Manifests,
    ) -> Self {
        Self { file, claim, task, manifests }
    }

    /// What the command would run, where one manifest settles that.
    pub fn definition(&self, files: &dyn Files) -> Known<Option<Definition>> {
        let run = self.run(files)?;
        let asked = run.asked()?;
        let [Manifest { path, tasks }] = &asked[..] else { return Ok(None) };
        // The words may mean another directory's task of the same name.
        let is_unsure = !self.task.is_placed && !self.task.named_dirs.is_empty();
        let body = tasks.bodies.get(&run.task.name).filter(|_| !is_unsure).cloned();
        Ok(body.map(|body| Definition { manifest: path.clone(), body }))
    }

    /// The tasks of the first manifest that the runner would consult.
    pub fn nearest(&self, files: &dyn Files) -> Known<Option<Rc<Tasks>>> {
        Ok(self.run(files)?.asked()?.into_iter().next().map(|manifest| manifest.tasks))
    }

    fn run<'f>(&'f self, files: &'f dyn Files) -> Known<Run<'f>> {
        let runner = |id| ecosystems::runner(id).ok_or(Unknown::Vague("the runner is not known"));
        if self.file.role.plugin.as_ref().is_some_and(|plugin| !plugin.is_empty()) {
            return Err(Unknown::Vague(
                "a plugin's commands run in the project of whoever installs it",
            ));
        }
        let dir = self.dir(files)?;
        let task = match runner(self.task.runner)?.expand {
            Some(expand) => expand(files, &dir, self.task)?,
            None => self.task.clone(),
        };
        let (manifests, home) = (self.manifests, self.file.home());
        Ok(Run { files, manifests, runner: runner(task.runner)?, task, home, dir })
    }

    /// The reader starts in the directory that the file governs, or at the root.
    fn dir(&self, files: &dyn Files) -> Known<String> {
        for base in [self.file.home(), ""] {
            if let Some(dir) = paths::join(base, &self.task.dir)
                && files.has(&dir)?
            {
                return Ok(dir);
            }
        }
        Err(Unknown::Vague("the command runs in a directory that the project does not have"))
    }

    fn diagnostic(
        &self,
        now: &Run,
        result: &str,
        why: String,
        manifest: &str,
    ) -> Known<Diagnostic> {
        let command = quote(self.file.doc.slice(&self.claim.span));
        let diagnostic = Diagnostic::new(CHECK, format!("{command} {result}: {why}"));
        let binding = now.runner.binding(now.files)?;
        Ok(Diagnostic { binding, ..diagnostic.in_closed_set().shown_by(manifest) })
    }

    /// The change took away the workspace member that the command selects.
    fn lost_package(
        &self,
        package: &str,
        was: &Manifest,
        now: &Run,
        when: &str,
    ) -> Known<Diagnostic> {
        let heir = now.manifest(&was.path)?.and_then(|now| now.tasks.package.clone());
        let fate = match &heir {
            Some(name) => format!("renamed to {}", quote(name)),
            None => "removed".to_owned(),
        };
        let why = format!(
            "the package {} was {fate} {when}; correct or remove the command",
            quote(package)
        );
        let diagnostic = self.diagnostic(now, "no longer works", why, &was.path)?;
        Ok(Diagnostic { has_moved: heir.is_some(), ..diagnostic })
    }

    /// The edit that gives the command another name, if the claim ends in the old one.
    fn rename(&self, old: &str, new: &str) -> Option<Edit> {
        let span = &self.claim.span;
        let is_written = self.task.name == old && self.file.doc.slice(span).ends_with(old);
        // `npm test` and `pnpm lint` do not work for every name, as `npm run` does.
        let is_sure = self.task.is_explicit && crate::markdown::claims::shell::is_task_name(new);
        let needs_run = old.contains(':') && !new.contains(':');
        (is_written && is_sure && !needs_run)
            .then(|| Edit::replace(span.end - old.len()..span.end, new))
    }
}

impl Oracle for TaskOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        Ok(self.run(files)?.fit()?.0)
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let (before, now) = (self.run(change.before)?, self.run(change.now)?);
        let name = &before.task.name;
        let Some(was) = before.fit()?.1.filter(|_| *name == now.task.name) else {
            // It worked without a definition, so history adds nothing to what the present shows.
            let is_firm = self.claim.stance == Stance::Asserted && now.fit()?.0 == Fit::Fails;
            return if is_firm { self.never_held(change.now) } else { Ok(None) };
        };
        if let Some(package) = &now.task.package
            && now.selected(package)?.is_empty()
        {
            return self.lost_package(package, &was, &now, change.when).map(Some);
        }
        // A script that only called its namesake leaves the executable to answer.
        let program = was.tasks.bodies.get(name).and_then(|body| body.split_whitespace().next());
        if !now.task.is_explicit && program == Some(name) {
            return Ok(None);
        }
        let (after, today) =
            (self.manifests.tasks(change.after, now.runner, &was.path)?, now.manifest(&was.path)?);
        let heir = after.as_deref().and_then(|after| heir(name, &was.tasks, after));
        let heir =
            heir.filter(|heir| today.as_ref().is_some_and(|m| m.tasks.bodies.contains_key(*heir)));
        let (fit, holder) = now.fit()?;
        let (what, when) =
            (format!("the {} in {}", now.runner.noun, quote(&was.path)), change.when);
        let why = match (heir, &holder) {
            (Some(heir), _) => format!("{what} was renamed to {} {when}", quote(heir)),
            (None, Some(other)) => {
                format!(
                    "{what} was removed {when}; {} has one, so say where to run it",
                    quote(&other.path)
                )
            }
            (None, None) => format!("{what} was removed {when}{}", choices(name, today.as_slice())),
        };
        let mut diagnostic = self
            .diagnostic(&now, "no longer works", why, &was.path)?
            .inferred_if(fit != Fit::Fails, "a command that may be meant for another directory");
        diagnostic.has_moved = heir.is_some();
        // While another manifest has the old name, the words may mean that one.
        if let (Some(heir), Fit::Fails) = (heir, fit) {
            diagnostic.edit = self.rename(name, heir);
        }
        Ok(Some(diagnostic))
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let run = self.run(now)?;
        let asked = run.asked()?;
        let Some(first) = asked.first().filter(|_| run.task.is_explicit) else { return Ok(None) };
        for generator in run.runner.generators {
            if !now.named(generator)?.is_empty() {
                return Ok(None);
            }
        }
        let is_workspace = run.runner.reach == Reach::Workspace;
        let holder = if is_workspace || asked.len() > 1 {
            "the workspace".into()
        } else {
            quote(&first.path)
        };
        let known = if is_workspace { run.readable(Search::TodaysPaths)? } else { asked.clone() };
        let (noun, name) = (run.runner.noun, &run.task.name);
        let why = format!("{holder} has no {noun} {}{}", quote(name), choices(name, &known));
        let diagnostic = self.diagnostic(&run, "cannot run", why, &first.path)?;
        let is_sample = |dir: &str| dir.starts_with("test") || dir.starts_with("example");
        let is_sample =
            run.home.split('/').any(is_sample) && paths::parent(&first.path) != run.home;
        Ok(Some(diagnostic.doubted_if(is_sample, "a file among tests may be for another project")))
    }
}

impl Run<'_> {
    /// With the manifest that defines the name, if one does.
    fn fit(&self) -> Known<(Fit, Option<Manifest>)> {
        // Listed first, so that the past can be asked at today's paths.
        let others = self.manifests.of(self.files, self.runner, Search::TodaysPaths);
        let (asked, mut doubt) = (self.asked()?, None);
        for manifest in &asked {
            match manifest.tasks.defines(&self.task.name) {
                Ok(true) => return Ok((Fit::Holds, Some(manifest.clone()))),
                Ok(false) => {}
                Err(why) => doubt = Some(why),
            }
        }
        if let Some(why) = doubt {
            return Err(why);
        }
        let is_workspace = self.runner.reach == Reach::Workspace;
        let is_here = asked.first().is_some_and(|first| paths::parent(&first.path) == self.dir);
        let is_chosen = self.task.package.is_some() || self.task.is_placed && is_here;
        let mut found = (Fit::Fails, None);
        if is_workspace || !is_chosen && self.task.file.is_none() {
            found = self.fit_among(&others?)?;
        }
        if is_workspace && found.0 == Fit::Fails && self.files.when() != When::Now {
            found =
                self.fit_among(&self.manifests.of(self.files, self.runner, Search::Everywhere)?)?;
        }
        let dir = match (&self.task.package, asked.first()) {
            (Some(_), None) => return Ok(found),
            (Some(_), Some(member)) => paths::parent(&member.path),
            (None, _) => &self.dir,
        };
        if found.0 != Fit::Holds && (self.runner.implies)(self.files, dir, &self.task)? {
            return Ok((Fit::Holds, None));
        }
        Ok(found)
    }

    /// What the manifests that the command does not choose say.
    fn fit_among(&self, others: &[String]) -> Known<(Fit, Option<Manifest>)> {
        let (mut nearby, mut doubt) = (None, None);
        for path in others {
            let dir = paths::parent(path);
            let is_named = self.task.named_dirs.iter().any(|named| {
                let mut places =
                    [self.home, ""].into_iter().filter_map(|base| paths::join(base, named));
                places.any(|named| named == dir && !dir.is_empty())
            });
            if !is_named && is_foreign(path, self.home) {
                continue;
            }
            let is_meant = is_named || self.runner.reach == Reach::Workspace;
            match self.definer(path) {
                Ok(Some(manifest)) if is_meant => return Ok((Fit::Holds, Some(manifest))),
                Ok(Some(manifest)) => nearby = nearby.or(Some(manifest)),
                Ok(None) => {}
                Err(why) if is_meant || why == Unknown::OutOfTime => doubt = Some(Err(why)),
                // It may define the name, but the command would not ask it.
                Err(_) => doubt = doubt.or(Some(Ok((Fit::Nearby, None)))),
            }
        }
        match (nearby, doubt) {
            (Some(manifest), None | Some(Ok(_))) => Ok((Fit::Nearby, Some(manifest))),
            (_, Some(answer)) => answer,
            (None, None) => Ok((Fit::Fails, None)),
        }
    }

    fn definer(&self, path: &str) -> Known<Option<Manifest>> {
        match self.manifest(path)? {
            Some(manifest) if manifest.tasks.defines(&self.task.name)? => Ok(Some(manifest)),
            _ => Ok(None),
        }
    }

    fn manifest(&self, path: &str) -> Known<Option<Manifest>> {
        let tasks = self.manifests.tasks(self.files, self.runner, path)?;
        Ok(tasks.map(|tasks| Manifest { path: path.to_owned(), tasks }))
    }

    /// For a list of choices, where leaving one out proves nothing.
    fn readable(&self, search: Search) -> Known<Vec<Manifest>> {
        let all = self.manifests.of(self.files, self.runner, search)?;
        let own = all.iter().filter(|path| !is_foreign(path, self.home));
        Ok(own.flat_map(|path| self.manifest(path)).flatten().collect())
    }

    /// The manifests that the runner itself would consult.
    fn asked(&self) -> Known<Vec<Manifest>> {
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
    fn selected(&self, package: &str) -> Known<Vec<Manifest>> {
        let is_plain = package.chars().all(|c| c.is_alphanumeric() || "@/._-".contains(c));
        if package != Tasks::EVERY_PACKAGE && (!is_plain || package.contains("...")) {
            return Err(Unknown::Vague("the command selects packages by a pattern"));
        }
        let selected = self.selected_in(package, Search::TodaysPaths)?;
        if selected.is_empty() && self.files.when() != When::Now {
            return self.selected_in(package, Search::Everywhere);
        }
        Ok(selected)
    }

    fn selected_in(&self, package: &str, search: Search) -> Known<Vec<Manifest>> {
        let place = paths::join(&self.dir, package);
        let mut selected = Vec::new();
        for path in self.manifests.of(self.files, self.runner, search)?.iter() {
            let is_there = match package {
                Tasks::EVERY_PACKAGE => !is_foreign(path, self.home),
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

/// The one new name that runs what `name` ran, if no other name that went ran the same.
fn heir<'a>(name: &str, before: &Tasks, after: &'a Tasks) -> Option<&'a str> {
    let body = before.bodies.get(name).filter(|body| !body.trim().is_empty())?;
    let only_in = |one: &Tasks, other: &Tasks, name: &String| {
        one.bodies.get(name) == Some(body) && !other.bodies.contains_key(name)
    };
    let gone = before.bodies.keys().filter(|old| only_in(before, after, old)).count();
    let new: Vec<_> = after.bodies.keys().filter(|new| only_in(after, before, new)).collect();
    match new[..] {
        [heir] if gone == 1 => Some(heir),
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

#[cfg(test)]
mod tests {
    use super::super::manifests::testing::*;
    use super::*;
    use crate::markdown::claims::{ClaimKind, shell};

    /// Gives `judge` the oracle of each task in a script.
    fn judged<T>(script: &str, named: &[&str], judge: impl Fn(&TaskOracle) -> T) -> Vec<T> {
        let (file, manifests) = (source("CLAUDE.md", script), Manifests::default());
        let mut results = Vec::new();
        for claim in shell::read(&file.doc, file.doc.text(), &ecosystems::PROGRAMS) {
            if let ClaimKind::Task(mut task) = claim.kind.clone() {
                task.named_dirs = named.iter().map(|dir| (*dir).to_owned()).collect();
                results.push(judge(&TaskOracle::new(&file, &claim, &task, &manifests)));
            }
        }
        results
    }

    fn fits(script: &str, files: Listing) -> String {
        let show = |oracle: &TaskOracle| match oracle.ask(&now(files)) {
            Ok(fit) => format!("{fit:?}"),
            Err(_) => "Unknown".to_owned(),
        };
        judged(script, &[], show).join(" ")
    }

    fn never_held(script: &str, files: Listing) -> Option<String> {
        let mut accounts = judged(script, &[], |oracle| oracle.never_held(&now(files)).unwrap());
        accounts.remove(0).map(|diagnostic| diagnostic.message)
    }

    fn stale(script: &str, before: Listing, after: Listing) -> Option<Diagnostic> {
        judged(script, &[], |oracle| broken_by(oracle, before, after)).remove(0)
    }

    const WORKSPACE: Listing = &[
        ("package.json", r#"{"scripts": {"a": "", "t:e": ""}, "devDependencies": {"vite": "1"}}"#),
        ("apps/web/package.json", r#"{"name": "@x/web", "scripts": {"dev": ""}}"#),
        ("tests/fixtures/old/package.json", r#"{"scripts": {"gone": ""}}"#),
        ("seed.ts", ""),
    ];

    #[test]
    fn a_script_is_looked_up_where_the_manager_looks() {
        for (script, expected) in [
            ("npm run a && (cd apps/web && npm run dev) && npm run a", "Holds Holds Holds"),
            ("cd apps/web && npm run a", "Fails"),
            ("cd apps && npm run a", "Holds"),
            ("cd nowhere && npm run a", "Unknown"),
            ("npm run dev; npm run gone", "Nearby Fails"),
            ("pnpm t:e --filter web; pnpm --filter web t:e", "Holds Fails"),
            ("pnpm -r run dev; pnpm -r run gone", "Holds Fails"),
            ("npm run dev -w apps; pnpm -F './apps/*' gone", "Holds Unknown"),
            ("pnpm vite; pnpm run vite; bun seed; bun sow", "Holds Fails Holds Fails"),
        ] {
            assert_eq!(fits(script, WORKSPACE), expected, "{script}");
        }
        let sent = judged("npm run dev", &["apps/web/"], |oracle| oracle.ask(&now(WORKSPACE)));
        assert_eq!(sent, [Ok(Fit::Holds)]);
    }

    #[test]
    fn words_that_are_no_targets_are_not_judged() {
        let files = &[("Makefile", "migration:\n\ttrue\n"), ("tool.c", ""), ("justfile", "b:\n")];
        for (script, expected) in [
            ("make migration MSG=\"add users table\"", "Holds"),
            ("make deploy ENV=\"a b\"", "Fails"),
            ("git commit -m \"Tidy\n\nmake messages clearer\n\"", ""),
            ("git commit -m \"Tidy\"\n\nmake messages\n", "Fails"),
            ("make tool", "Holds"),
            ("just --set p release b; just --set p b release", "Holds Fails"),
        ] {
            assert_eq!(fits(script, files), expected, "{script}");
        }
    }

    #[test]
    fn what_cannot_be_seen_or_parsed_is_unknown() {
        for (text, expected) in [(UNSEEN, "Unknown Unknown"), ("{}", "Fails Fails")] {
            let makefile = ("Makefile", "-include build/common.mk\n");
            let files = &[makefile, ("build/common.mk", text), ("web/package.json", text)];
            assert_eq!(fits("make a1; cd web && npm run dev", files), expected);
        }
        let answer = judged("npm run a", &[], |oracle| oracle.ask(&now(&[("package.json", "{,")])));
        assert!(
            matches!(&answer[0], Err(Unknown::Unreadable(_, why)) if why.contains("not parse ("))
        );
        assert_eq!(fits("make all", &[("CMakeLists.txt", "")]), "Unknown");
    }

    #[test]
    fn cargo_answers_for_the_whole_workspace() {
        let files = &[
            ("Cargo.toml", "[workspace]\n"),
            ("a/Cargo.toml", "[package]\nname = 'a'\n[dependencies]\nhyper = '1'\n"),
            ("a/src/bin/tool.rs", ""),
            (".cargo/config.toml", "[alias]\nxt = 'run -p xtask --'\nok = ['run', '-p', 'a']\n"),
        ];
        assert_eq!(fits("cargo doc -p a -p hyper -p gone", files), "Holds Holds Fails");
        assert_eq!(fits("cargo run --bin tool --bin a", files), "Holds Fails");
        assert_eq!(fits("cargo ok; cargo xt; cargo deny", files), "Holds Fails Unknown");
        let message = "`cargo xt` cannot run: the workspace has no package `xtask`; remove it, or use one that exists: `a`";
        assert_eq!(never_held("cargo xt", files).unwrap(), message);
        let gone = stale("cargo test -p a", files, &files[..1]).unwrap();
        assert!(gone.message.contains("`a/Cargo.toml` was removed"), "{}", gone.message);
    }

    #[test]
    fn the_present_speaks_only_against_an_explicit_name() {
        let message = "`npm run b` cannot run: `package.json` has no script `b`; remove it, or use one that exists: `a`, `t:e`";
        assert_eq!(never_held("npm run b", WORKSPACE).unwrap(), message);
        assert_eq!(never_held("pnpm b", WORKSPACE), None);
        assert_eq!(never_held("pnpm -F never run b", WORKSPACE), None);
        assert_eq!(never_held("make b", WORKSPACE), None);
    }

    #[test]
    fn only_a_sure_rename_has_an_edit() {
        let before = &[("package.json", r#"{"scripts": {"seed": "x", "tsc": "tsc"}}"#)];
        let after = |text| [("package.json", text)];
        let renamed = stale("npm run seed", before, &after(r#"{"scripts": {"db": "x"}}"#)).unwrap();
        assert!(renamed.message.ends_with("was renamed to `db` in 1111111") && renamed.has_moved);
        assert_eq!(renamed.edit.map(|edit| (edit.span, edit.text)), Some((8..12, "db".into())));
        let split = stale("npm run seed", before, &after(r#"{"scripts": {"a": "x", "b": "x"}}"#));
        assert!(split.is_some_and(|split| split.edit.is_none() && !split.has_moved));
        assert!(stale("pnpm tsc", before, &after("{}")).is_none());
        assert!(stale("pnpm run tsc", before, &after("{}")).is_some());
    }

    #[test]
    fn a_member_that_is_gone_is_named() {
        let message = |after| stale("pnpm -F web dev", WORKSPACE, after).unwrap().message;
        assert!(message(&WORKSPACE[..1]).contains("the package `web` was removed in 1111111;"));
        let renamed = &[("apps/web/package.json", r#"{"name": "site"}"#)];
        assert!(message(renamed).contains("`web` was renamed to `site`"));
        assert_eq!(fits("pnpm -F web dev", &[("apps/web/package.json", "{,}")]), "Unknown");
        assert_eq!(fits("pnpm -F web dev", &[("apps/api/package.json", "{,}")]), "Fails");
    }
}
