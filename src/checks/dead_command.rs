use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::citation::{said_at, said_since};
use super::locate::Verdict;
use super::{Check, Facts, Findings, Subject};
use crate::document::claims::{Origin, Runner, Stance, TaskClaim};
use crate::finding::Evidence;
use crate::finding::Severity;
use crate::paths;
use crate::project::Source;
use crate::repo::manifests::{Pin, PinKind, Tasks, cargo_alias, manifest_names, pins, tasks};
use crate::repo::{Moment, Repo};
use crate::text::{has_any_word, has_word, list, quote};

pub const CHECK: Check = Check {
    id: "dead-command",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A script, target, recipe or cargo package that nothing defines",
    run,
};

/// Where one of these is, a Makefile is generated and its targets are unknown.
const MAKEFILE_GENERATORS: [&str; 4] =
    ["CMakeLists.txt", "configure.ac", "Makefile.am", "Makefile.PL"];

/// Before a command, they may place it in another project or on another machine.
const ELSEWHERE: &[&str] =
    &["container", "customer", "downstream", "generated", "remote", "sibling", "their", "upstream"];

fn run(facts: &Facts, out: &mut Findings) {
    scripts_run_by_path(facts, out);
    let manifests = Manifests { repo: facts.repo, parsed: RefCell::default() };
    for file in facts.files().iter().filter(|_| facts.repo.tree().gap.is_none()) {
        for claim in &file.doc.claims().tasks {
            if let Some(claim) = expand_alias(facts.repo, file, claim) {
                manifests.judge(file, &claim, out);
            }
        }
    }
}

fn scripts_run_by_path(facts: &Facts, out: &mut Findings) {
    for cited in facts.cited(|origin| origin == Origin::Script) {
        cited.report_proved(facts, out);
        let claim = cited.claim();
        if matches!(cited.verdict, Verdict::Unproved) && !paths::extension(&claim.path).is_empty() {
            let Some(dir) = cited.home_dir(facts.repo).filter(|_| claim.path.contains('/')) else {
                continue;
            };
            let twin =
                cited.near_twin(facts.repo).map(|twin| format!("; did you mean {}?", quote(&twin)));
            let finding = out.add(
                &cited.file,
                claim.span.clone(),
                format!("there is no script {}{}", cited.written(), twin.unwrap_or_default()),
            );
            // Only a directory that the project really has shows that the script is meant to be its own.
            if dir.is_empty() || !claim.is_nested() || claim.stance != Stance::Asserts {
                finding.hint();
            }
        }
    }
}

/// A cargo alias promises the package that it runs.
fn expand_alias(repo: &Repo, file: &Source, claim: &TaskClaim) -> Option<TaskClaim> {
    if claim.runner != Runner::CargoAlias {
        return Some(claim.clone());
    }
    let words = paths::parents(&file.name)
        .find_map(|dir| cargo_alias(dir, &claim.name, &|path| repo.text_at(0, path)))?;
    let package = words
        .iter()
        .take_while(|word| *word != "--")
        .skip_while(|word| !["-p", "--package"].contains(&word.as_str()))
        .nth(1)?;
    Some(TaskClaim { runner: Runner::CargoPackage, name: package.clone(), ..claim.clone() })
}

type Version = (Runner, String, Moment);

struct Manifests<'a> {
    repo: &'a Repo,
    parsed: RefCell<HashMap<Version, Option<Rc<Tasks>>>>,
}

impl Manifests<'_> {
    fn at(&self, runner: Runner, manifest: &str, moment: Moment) -> Option<Rc<Tasks>> {
        let parse =
            || tasks(runner, manifest, &|path| self.repo.text_at(moment, path)).map(Rc::new);
        self.parsed
            .borrow_mut()
            .entry((runner, manifest.to_owned(), moment))
            .or_insert_with(parse)
            .clone()
    }

    fn all(&self, runner: Runner) -> impl Iterator<Item = &str> {
        let named = |name: &&'static str| self.repo.tree().index.ending_with(name);
        manifest_names(runner).iter().flat_map(named).map(|(path, _)| path.as_str())
    }

    fn is_named(&self, runner: Runner, manifest: &str, package: &str, moment: Moment) -> bool {
        let name = self.at(runner, manifest, moment).and_then(|tasks| tasks.package.clone());
        name.is_some_and(|name| paths::ends_with(&name, package))
    }

    /// The manifests that a workspace flag selects today, by name or by directory.
    fn selected_by(&self, runner: Runner, package: &str) -> impl Iterator<Item = &str> {
        self.all(runner).filter(move |manifest| {
            self.is_named(runner, manifest, package, 0)
                || paths::parent(manifest) == package.trim_start_matches("./")
        })
    }

    /// The manifest that would answer the command, and whether the command itself selects it.
    fn responsible(
        &self,
        file: &Source,
        claim: &TaskClaim,
        moment: Moment,
    ) -> Option<(String, bool)> {
        if let Some(package) = &claim.package {
            let mut selected = self.selected_by(claim.runner, package);
            return selected
                .next()
                .filter(|_| selected.next().is_none())
                .map(|manifest| (manifest.to_owned(), true));
        }
        let places = [file.home(), ""].map(|base| paths::join(base, &claim.dir));
        let dir = places.iter().flatten().find(|dir| self.repo.tree().has(dir))?;
        let in_dir = |dir: &str| {
            let mut files = manifest_names(claim.runner).iter().map(|name| paths::child(dir, name));
            files.find(|path| {
                (moment > 0 || self.repo.tree().has(path))
                    && self.at(claim.runner, path, moment).is_some()
            })
        };
        let manifest = std::iter::once(dir.as_str()).chain(paths::parents(dir)).find_map(in_dir)?;
        let is_selected = claim.is_placed
            && paths::parent(&manifest) == dir
            && matches!(claim.runner, Runner::Script | Runner::Make);
        Some((manifest, is_selected))
    }

    /// Whether the name works by some other route than a definition in a manifest.
    fn is_implied(&self, claim: &TaskClaim) -> bool {
        let (tree, name) = (self.repo.tree(), claim.name.as_str());

        match claim.runner {
            Runner::CargoBinary => [format!("src/bin/{name}.rs"), format!("src/bin/{name}")]
                .iter()
                .any(|path| tree.index.ending_with(path).next().is_some()),
            Runner::CargoPackage => {
                let is_dependency = |entry: &str| {
                    entry.contains(&format!("name = \"{name}\"")) && entry.contains("source = ")
                };
                self.repo
                    .text("Cargo.lock")
                    .is_some_and(|lock| lock.split("[[package]]").any(is_dependency))
                    || self.all(claim.runner).any(|manifest| {
                        let text = self.repo.text(manifest).unwrap_or_default();
                        let is_named =
                            |pin: &Pin| pin.kind == PinKind::Dependency && pin.name == name;
                        !tree.has("Cargo.lock") && pins(manifest, &text).iter().any(is_named)
                    })
            }
            Runner::Make => tree.index.ending_with(&format!("{name}.c")).next().is_some(),
            Runner::Script => {
                !claim.is_explicit
                    && self
                        .repo
                        .text("package.json")
                        .is_some_and(|text| text.contains(&format!("{name}\":")))
            }
            Runner::Just | Runner::CargoAlias => false,
        }
    }

    fn judge(&self, file: &Source, claim: &TaskClaim, out: &mut Findings) {
        let (runner, name) = (claim.runner, claim.name.as_str());
        let accepts = |manifest: &str| {
            self.at(runner, manifest, 0).is_none_or(|tasks| tasks.may_define(name))
        };
        let responsible = self.responsible(file, claim, 0);
        if let Some((manifest, _)) = responsible.as_ref().filter(|(manifest, _)| accepts(manifest))
        {
            if self.at(runner, manifest, 0).is_some_and(|tasks| tasks.is_open) {
                out.skip_if_broken(manifest);
            }
            return;
        }
        let command = quote(file.doc.slice(&claim.span));
        let mut report_loss = |(message, evidence)| {
            out.add(file, claim.span.clone(), format!("{command} no longer works: {message}"))
                .proved_by(Some(evidence));
        };
        if let Some(loss) = self.lost_package(file, claim) {
            return report_loss(loss);
        }
        if self.is_implied(claim) {
            return;
        }
        let is_selected = responsible.as_ref().is_some_and(|(_, is_selected)| *is_selected);
        let is_elsewhere = !is_selected && self.all(runner).any(accepts);
        let is_cargo = matches!(runner, Runner::CargoPackage | Runner::CargoBinary);
        let is_sent_there = || {
            let mut dirs = self.all(runner).filter(|other| accepts(other)).map(paths::parent);
            dirs.any(|dir| !dir.is_empty() && introduction_names(file, claim, dir))
        };
        if is_elsewhere && (is_cargo || is_sent_there()) {
            return;
        }
        if let Some(loss) = self.removal(file, claim, is_elsewhere) {
            return report_loss(loss);
        }
        let is_generated = runner == Runner::Make
            && MAKEFILE_GENERATORS
                .iter()
                .any(|name| self.repo.tree().index.ending_with(name).next().is_some());

        let Some((manifest, _)) =
            responsible.filter(|_| claim.is_explicit && !is_elsewhere && !is_generated)
        else {
            return;
        };
        let message = format!(
            "{command} cannot run: {} has no {} {}{}",
            if is_cargo { "the workspace".to_owned() } else { quote(&manifest) },
            noun(runner),
            quote(name),
            self.choices(claim, &manifest)
        );
        let finding = out
            .add(file, claim.span.clone(), message)
            .proved_by(Some(Evidence::in_file(&manifest)));
        // Instructions among tests and examples are often a tool's output, for some other project.
        let is_sample =
            file.home().split('/').any(|dir| dir.starts_with("test") || dir.starts_with("example"));
        if may_run_elsewhere(file, claim) || is_sample && paths::parent(&manifest) != file.home() {
            finding.hint();
        }
    }

    /// The change that took the definition away, if there was one when the command was cited.
    fn removal(
        &self,
        file: &Source,
        claim: &TaskClaim,
        is_elsewhere: bool,
    ) -> Option<(String, Evidence)> {
        let (runner, name) = (claim.runner, claim.name.as_str());
        let defined = |manifest: &str, moment| {
            self.at(runner, manifest, moment).filter(|tasks| tasks.defines(name))
        };
        let (manifest, then) = [1, said_since(self.repo, file, &claim.span).max(1)]
            .into_iter()
            .find_map(|moment| {
                let (manifest, _) = self.responsible(file, claim, moment)?;
                defined(&manifest, moment).map(|_| (manifest, moment))
            })?;
        let holds = |moment| defined(&manifest, moment).is_some();
        let ended = self.repo.end_of(then, holds);
        // Another manifest has the name, and a line reworded since may say where to run it.
        if is_elsewhere
            && !said_at(self.repo, file, file.doc.line(claim.span.start).trim(), ended + 1)
        {
            return None;
        }
        let evidence = Evidence { path: Some(manifest.clone()), ..self.repo.evidence(ended) };
        let old = defined(&manifest, ended + 1)?;
        let body = old.bodies.get(name).filter(|body| !body.is_empty());
        let now = self.at(runner, &manifest, 0);
        let heir = now
            .iter()
            .flat_map(|tasks| &tasks.bodies)
            .find(|(new, other)| Some(*other) == body && !old.defines(new));
        let (what, when) =
            (format!("the {} in {}", noun(runner), quote(&manifest)), evidence.when());
        let message = match heir {
            Some((new, _)) => format!("{what} was renamed to {} {when}", quote(new)),
            None => format!("{what} was removed {when}{}", self.choices(claim, &manifest)),
        };
        Some((message, evidence))
    }

    /// The change that took away the workspace member which the command selects by name.
    fn lost_package(&self, file: &Source, claim: &TaskClaim) -> Option<(String, Evidence)> {
        let (runner, package) = (claim.runner, claim.package.as_ref()?);
        if runner != Runner::Script || self.selected_by(runner, package).next().is_some() {
            return None;
        }
        let removed = self.repo.history().removals.ending_with("package.json");
        let ever: Vec<&str> = self.all(runner).chain(removed.map(|(path, _)| &**path)).collect();
        let holder =
            |moment| ever.iter().find(|manifest| self.is_named(runner, manifest, package, moment));
        let moments = [1, said_since(self.repo, file, &claim.span).max(1)];
        let then = moments.into_iter().find(|moment| holder(*moment).is_some())?;
        let ended = self.repo.end_of(then, |moment| holder(moment).is_some());
        let manifest = holder(ended + 1)?;
        let change = match self.at(runner, manifest, 0) {
            Some(now) => format!("renamed to {}", quote(now.package.as_ref()?)),
            None => "removed".to_owned(),
        };
        let evidence = Evidence { path: Some((*manifest).to_owned()), ..self.repo.evidence(ended) };
        Some((format!("the package {} was {change} {}", quote(package), evidence.when()), evidence))
    }

    /// What does exist, the most alike first.
    fn choices(&self, claim: &TaskClaim, manifest: &str) -> String {
        let tasks = self.at(claim.runner, manifest, 0);
        let mut names: Vec<&String> = tasks
            .iter()
            .flat_map(|tasks| tasks.bodies.keys())
            .filter(|name| !name.contains(['%', '/']))
            .collect();
        names.sort_by_cached_key(|name| (-1000.0 * strsim::jaro_winkler(name, &claim.name)) as i32);
        if names.is_empty() { String::new() } else { format!("; there is {}", list(names, 5)) }
    }
}

fn may_run_elsewhere(file: &Source, claim: &TaskClaim) -> bool {
    let line = file.doc.line(claim.span.start);
    let before = file.doc.text().get(file.doc.span_of(line).start..claim.span.start);
    let sentence =
        before.unwrap_or_default().rsplit(". ").next().unwrap_or_default().to_lowercase();
    sentence.contains("../") || has_any_word(&sentence, ELSEWHERE)
}

/// Whether the command's own line, or the words that introduce it, name a directory.
fn introduction_names(file: &Source, claim: &TaskClaim, dir: &str) -> bool {
    let (doc, at) = (&file.doc, claim.span.start);
    let lead_in = match doc.outline.fences.iter().find(|fence| fence.span.contains(&at)) {
        Some(fence) => fence.lead_in,
        None => doc.outline.block_at(at).and_then(|block| block.lead_in),
    };
    let lead_in = lead_in.map(|index| doc.slice(&doc.outline.blocks[index].span));
    let as_a_path = if dir.contains('/') { dir.to_owned() } else { format!("{dir}/") };
    lead_in.into_iter().chain([doc.line(at)]).any(|text| has_word(text, &as_a_path))
}

fn noun(runner: Runner) -> &'static str {
    match runner {
        Runner::Script => "script",
        Runner::Make => "target",
        Runner::Just => "recipe",
        Runner::CargoPackage | Runner::CargoAlias => "package",
        Runner::CargoBinary => "binary",
    }
}
