//! The kinds of file that text can move to, and the checks that it would load there.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::plan::Move;
use crate::base::paths;
use crate::base::text::{list, one_line, quote};
use crate::markdown::secrets;
use crate::project::agents::claude::rules::{self, Matcher};
use crate::project::agents::claude::skills::SKILL_FILE;
use crate::project::agents::{AGENTS, InstructionLocation, PEERS};
use crate::project::{OpenFile, Project, is_instruction_name};

const RULES_DIR: &str = ".claude/rules";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    /// Loads with the files that its globs match.
    Rule,
    /// Loads with the files of its directory.
    Package,
    /// Its description loads at launch, and the rest on request.
    Skill,
    /// Does not load. The index tells the model when to read it.
    Doc,
}

impl TargetKind {
    pub fn of(path: &str) -> Self {
        if paths::name(path) == SKILL_FILE {
            Self::Skill
        } else if rule_base(path).is_some() {
            Self::Rule
        } else if is_instruction_name(paths::name(path)) {
            Self::Package
        } else {
            Self::Doc
        }
    }
}

/// The directory that a rule's globs start from.
fn rule_base(path: &str) -> Option<&str> {
    let dir = paths::parents(path).find(|dir| paths::ends_with(dir, RULES_DIR))?;
    Some(paths::parent(paths::parent(dir)))
}

/// The files that a rule's globs match, as paths from the root.
pub fn matching<'a>(project: &'a Project, rule: &str, globs: &[String]) -> Vec<&'a str> {
    let (base, matcher) = (rule_base(rule).unwrap_or(""), Matcher::new(globs));
    let files = project.repo().tree().files_below(base);
    files.filter(|path| paths::below(base, path).is_some_and(|own| matcher.matches(own))).collect()
}

pub(super) fn reads_rules(project: &Project) -> bool {
    project.agent().places.iter().any(|place| matches!(place, InstructionLocation::Rules(_)))
}

/// The frontmatter of a new file. Values are quoted as JSON strings, which are valid YAML.
pub(super) fn frontmatter(one: &Move) -> String {
    let string = |text: &str| serde_json::Value::from(text).to_string();
    match TargetKind::of(&one.to) {
        TargetKind::Rule => {
            let globs: String =
                one.paths.iter().map(|glob| format!("  - {}\n", string(glob))).collect();
            format!("---\npaths:\n{globs}---\n\n")
        }
        TargetKind::Skill => {
            let (name, description) = listing(one);
            format!("---\nname: {}\ndescription: {}\n---\n\n", string(name), string(&description))
        }
        TargetKind::Package | TargetKind::Doc => String::new(),
    }
}

/// A new skill's name and description, which load at launch.
pub(super) fn listing(one: &Move) -> (&str, String) {
    (paths::name(paths::parent(&one.to)), one_line(&one.about))
}

/// Refuses a move of `text` from `file` that would not load as it is meant to.
pub(super) fn validate(
    project: &Project,
    file: &OpenFile,
    one: &Move,
    target: &OpenFile,
    text: &str,
) -> Result<()> {
    let (name, kind) = (quote(&one.to), TargetKind::of(&one.to));
    ensure!(
        kind == TargetKind::Rule || one.paths.is_empty(),
        "{name} is not in {RULES_DIR}/, so globs would not make it load; put a colon and a space before when to read it"
    );
    ensure!(
        kind == TargetKind::Doc || !project.loader.is_excluded(&target.change.path),
        "{name} would not load, since claudeMdExcludes has it"
    );
    match kind {
        TargetKind::Rule => validate_rule(project, one, target),
        TargetKind::Package => validate_package(project, file, one),
        TargetKind::Skill => validate_skill(project, one, target, text),
        TargetKind::Doc => validate_doc(&one.to),
    }
}

fn validate_rule(project: &Project, one: &Move, target: &OpenFile) -> Result<()> {
    let name = quote(&one.to);
    ensure!(reads_rules(project), "{name} would not load, since this agent reads no rules");
    let wanted = rules::globs(&frontmatter(one));
    let globs = if target.change.before.is_some() {
        rules::globs(target.doc.text())
    } else {
        wanted.clone()
    };
    ensure!(
        !globs.is_empty(),
        "the rule {name} would load in every session; give it paths, or choose a new file"
    );
    ensure!(
        one.paths.is_empty() || BTreeSet::from_iter(&wanted) == BTreeSet::from_iter(&globs),
        "{name} has other globs, {}; choose a new file, or give no globs to use those",
        list(&globs, 6)
    );
    for glob in one.paths.iter().filter(|glob| !glob.starts_with('!')) {
        let files = matching(project, &one.to, &rules::expand(glob));
        ensure!(!files.is_empty(), "the glob {} of {name} matches no file", quote(glob));
    }
    ensure!(!matching(project, &one.to, &globs).is_empty(), "the globs of {name} match no file");
    Ok(())
}

/// Compares what a session in that directory would load with the new file and without it.
fn validate_package(project: &Project, file: &OpenFile, one: &Move) -> Result<()> {
    let (repo, name) = (project.repo(), quote(&one.to));
    let dir = Some(paths::parent(&one.to)).filter(|dir| paths::name(dir) != ".claude");
    let dir = dir.unwrap_or_else(|| paths::parent(paths::parent(&one.to)));
    let has_files = repo.tree().files_below(dir).any(|path| path != one.to);
    ensure!(has_files, "{name} would not load, since its directory has no other file");
    let loaded = |project: &Project| -> BTreeSet<String> {
        let touched = repo.absolute(&paths::child(dir, "any"));
        let (launch, added) = project.loader.session(repo.root(), Some(&touched));
        launch.iter().chain(&added).map(|it| it.source.name.clone()).collect()
    };
    let mut changed = Project::open(project.env(), repo.root());
    changed.set_unsaved(&repo.absolute(&one.to), b"Text.".to_vec());
    let (before, after) = (loaded(project), loaded(&changed));
    if let Some(lost) = before.difference(&after).next() {
        bail!("{name} would switch {} off; move the text there instead", quote(lost));
    }
    let real =
        repo.real_path(&repo.absolute(&one.to)).map_or(one.to.clone(), |it| repo.display(&it));
    // Text in an AGENTS.md that only other agents load may move to another such file.
    let is_for_others =
        project.files().iter().any(|it| it.is_hidden() && it.source.name == file.name)
            && paths::name(&file.name) == paths::name(&one.to);
    ensure!(
        after.contains(&real) || is_for_others,
        "{name} would not load in this project; use a rule, or {}",
        quote(&paths::child(dir, project.agent().new_file))
    );
    Ok(())
}

fn validate_skill(project: &Project, one: &Move, target: &OpenFile, text: &str) -> Result<()> {
    let (name, skills) = (quote(&one.to), format!("{}/skills", project.agent().extensions_dir));
    ensure!(
        paths::ends_with(paths::parent(paths::parent(&one.to)), &skills),
        "{name} would not load; a skill is {skills}/NAME/{SKILL_FILE}"
    );
    ensure!(
        target.change.before.is_some() || !one.about.trim().is_empty(),
        "{name} needs a description; say when to read it"
    );
    let is_argument = |after: &str| {
        after.starts_with(|c: char| c.is_ascii_digit())
            || after.starts_with("ARGUMENTS")
            || after.starts_with("{CLAUDE_")
    };
    let is_template = |line: &&str| {
        line.split('$').skip(1).any(is_argument)
            || line.split_whitespace().any(|word| word.starts_with("!`"))
            || line.trim_start().starts_with("```!")
    };
    if let Some(line) = text.lines().find(is_template) {
        let line = quote(&secrets::masked(line));
        bail!("a skill is a template, so the client would fill in or run {line}; move it to a doc");
    }
    Ok(())
}

/// A doc is read on request, so one that is named as if it loaded by itself is a mistake.
fn validate_doc(path: &str) -> Result<()> {
    let name = paths::name(path);
    let own = AGENTS.iter().flat_map(|agent| agent.files().chain(agent.fallbacks.iter().copied()));
    let mut names =
        own.chain([SKILL_FILE]).chain(PEERS.iter().flat_map(|peer| peer.files.iter().copied()));
    ensure!(
        !names.any(|known| paths::name(known).eq_ignore_ascii_case(name))
            && !PEERS.iter().any(|peer| peer.has_rule(path)),
        "{} is named like a file that loads by itself, and this agent would not load it; choose another name",
        quote(path)
    );
    Ok(())
}
