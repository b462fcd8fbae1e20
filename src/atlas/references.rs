//! Finds the files that a skill or a subagent refers to.
//!
//! A path to one of its own files makes an edge. `proof` decides whether a path that does not
//! exist is an error, as it does for `check`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::node::{EdgeFault, GraphNode, OutLink};
use crate::base::paths;
use crate::base::store::Disk;
use crate::markdown::claims::{Base, Binding, Claim, Origin, PathClaim, Stance};
use crate::project::agents::claude::skills::{SKILL_FILE, Skill, SkillOwner};
use crate::project::{AgentFile, Project, Role, Source};
use crate::proof::{ClaimResult, Level, Prover};
use crate::repo::{Layout, Repo};

/// The directory against which a skill's paths are checked.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum PathRoot {
    Project,
    /// The directory of its plugin, or its own.
    Bundle(PathBuf),
    /// A user's command or subagent ships nothing, and may be used in any project.
    Standalone,
}

/// The links of each file, by its path.
pub(super) fn find<'a>(repo: &Repo, files: &[&'a Skill]) -> HashMap<&'a Path, Vec<OutLink<'a>>> {
    let mut groups: BTreeMap<PathRoot, Vec<(&Skill, PathBuf)>> = BTreeMap::new();
    let is_text =
        |file: &&&Skill| file.read_error.is_none() && file.path.extension() == Some("md".as_ref());
    for file in files.iter().filter(is_text) {
        let Some(real) = repo.real_path(&file.path) else { continue };
        groups.entry(path_root(repo, file, &real)).or_default().push((file, real));
    }
    let mut found = HashMap::new();
    for (path_root, group) in groups {
        let (sources, errors) = match &path_root {
            PathRoot::Project => check_in_project(repo, &group),
            PathRoot::Bundle(root) => check_in_bundle(repo, root, &group),
            PathRoot::Standalone => {
                let alone = |(file, real): &(&'a Skill, PathBuf)| {
                    (*file, external_source(file, real, real.parent().unwrap_or(real)))
                };
                (group.iter().map(alone).collect(), Vec::new())
            }
        };
        for (file, source) in sources {
            let own = errors.iter().filter(|result| Rc::ptr_eq(&result.file, &source));
            let is_foreign = path_root != PathRoot::Project;
            let mut links = bundled_files(repo, file, &source);
            links.extend(own.filter_map(|result| missing_file(repo, file, result, is_foreign)));
            found.insert(file.path.as_path(), links);
        }
    }
    found
}

fn path_root(repo: &Repo, file: &Skill, real: &Path) -> PathRoot {
    // Started in the home directory, the project contains all that the user has installed.
    let is_installed = repo.env.config_dir.as_ref().is_some_and(|dir| file.path.starts_with(dir));
    if real.starts_with(repo.root()) && (matches!(file.owner, SkillOwner::Project) || !is_installed)
    {
        return PathRoot::Project;
    }
    let plugin = file.plugin().and_then(|plugin| repo.real_path(&plugin.dir));
    match (plugin, real.parent()) {
        (Some(dir), _) if real.starts_with(&dir) => PathRoot::Bundle(dir),
        (_, Some(dir)) if real.ends_with(SKILL_FILE) && dir.parent().is_some() => {
            PathRoot::Bundle(dir.to_owned())
        }
        _ => PathRoot::Standalone,
    }
}

/// The parsed files, and the claims in them that are false.
type CheckedFiles<'a> = (Vec<(&'a Skill, Rc<Source>)>, Vec<ClaimResult>);

fn check_in_project<'a>(repo: &Repo, group: &[(&'a Skill, PathBuf)]) -> CheckedFiles<'a> {
    repo.layout.config_files(&repo.env).iter().for_each(|file| repo.disk.depend_on(file));
    // A `Disk` that tracks nothing, or else every change to the project would trigger a rebuild.
    let project = Project::on(Repo::open(&repo.env, repo.layout.clone(), Disk::default()));
    let read = |(file, real): &(&'a Skill, PathBuf)| Some((*file, project.loader.source(real)?));
    let sources: Vec<_> = group.iter().filter_map(read).collect();
    let mut errors = errors(project.repo(), &sources);
    errors.retain(|result| {
        !project.config().is_disabled(result.check()) && !project.excludes(&result.file.name)
    });
    (sources, errors)
}

fn check_in_bundle<'a>(
    repo: &Repo,
    root: &Path,
    group: &[(&'a Skill, PathBuf)],
) -> CheckedFiles<'a> {
    let layout =
        Layout { root: root.to_owned(), start: root.to_owned(), git_dir: None, common_dir: None };
    let sources: Vec<_> =
        group.iter().map(|(file, real)| (*file, external_source(file, real, root))).collect();
    let errors = errors(&Repo::open(&repo.env, layout, Disk::default()), &sources);
    (sources, errors)
}

/// A file that is not the project's, as seen from `root`.
fn external_source(file: &Skill, real: &Path, root: &Path) -> Rc<Source> {
    let name = paths::inside(root, real).unwrap_or_default();
    let dir = paths::parent(&name).to_owned();
    // A plugin needs no manifest, so this cannot be detected from its files.
    let is_in_plugin = file.plugin().is_some_and(|plugin| file.path == plugin.dir.join(&name));
    let role = Role {
        skill: (!file.is_command).then_some(dir),
        plugin: is_in_plugin.then(String::new),
        is_portable: true,
        ..Role::default()
    };
    Rc::new(Source::in_role(real.to_owned(), name, file.text.clone().into_bytes().into(), role))
}

fn errors(repo: &Repo, sources: &[(&Skill, Rc<Source>)]) -> Vec<ClaimResult> {
    let prover = Prover::new(repo, false);
    let agent_files: Vec<AgentFile> = sources.iter().map(|(_, it)| Rc::clone(it).into()).collect();
    let is_wanted =
        |file: &Source, claim: &Claim| claim.path().is_some() && prover.may_report(file, claim);
    let mut results = prover.judge(&agent_files, &is_wanted);
    results.retain(|result| {
        let doc = &result.file.doc;
        let line = doc.line_number(result.claim().span.start);
        let is_proved = result.decision.level >= Level::Warning
            && result.binding() == Binding::Exact
            && result.claim().stance >= Stance::Hedged;
        is_proved && !doc.suppressions().covers(result.check(), line)
    });
    results
}

/// Where a path leads if it means one of the files that come with `file`.
fn own_path(file: &Skill, cited: &PathClaim) -> Option<PathBuf> {
    let base = match cited.base {
        _ if cited.path.starts_with('/') => return None,
        Some(Base::Plugin) => &file.plugin()?.dir,
        Some(Base::Project) => return None,
        None if file.is_command && cited.origin != Origin::Link => return None,
        Some(Base::Skill) | None => file.path.parent()?,
    };
    Some(paths::normalize(&base.join(&cited.path)))
}

fn bundled_files<'a>(repo: &Repo, file: &Skill, source: &Source) -> Vec<OutLink<'a>> {
    let point = |claim: &Claim| {
        // An untracked lookup keeps words that only resemble paths out of the fingerprint.
        let path = own_path(file, claim.path()?).filter(|it| *it != file.path && it.is_file())?;
        let bytes = Some(repo.disk.metadata(&path)?.len());
        let line = source.doc.line_number(claim.span.start);
        Some(OutLink { target: GraphNode::File { path, bytes }, fault: None, line, message: None })
    };
    source.claims().iter().filter(|claim| claim.stance > Stance::Void).filter_map(point).collect()
}

fn missing_file<'a>(
    repo: &Repo,
    file: &Skill,
    result: &ClaimResult,
    is_foreign: bool,
) -> Option<OutLink<'a>> {
    let (claim, diagnostic) = (result.claim(), result.diagnostic.as_ref()?);
    let cited = claim.path()?;
    let in_project =
        |home: &str| repo.absolute(&paths::join(home, &cited.path).unwrap_or_default());
    // A skill from outside the project may refer to files of the project that uses it.
    if is_foreign && cited.base.is_none() && repo.kind(&in_project("")).is_some() {
        return None;
    }
    let is_own = |path: &PathBuf| {
        is_foreign
            || diagnostic.is_intrinsic
            || cited.origin == Origin::Link
            || cited.is_nested() && path.parent().is_some_and(Path::is_dir)
    };
    let path =
        own_path(file, cited).filter(is_own).unwrap_or_else(|| in_project(result.file.home()));
    repo.disk.depend_on(&path);
    Some(OutLink {
        target: GraphNode::File { path, bytes: None },
        fault: Some(EdgeFault::Missing),
        line: result.file.doc.line_number(claim.span.start),
        message: Some(diagnostic.message.clone()),
    })
}
