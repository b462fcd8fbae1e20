//! Tells the model which line it was following when a command failed or a file was not there.

use std::collections::{BTreeMap, BTreeSet};

use super::call::{Call, CallStatus, directory};
use super::commands::{self, Documented};
use super::index::Index;
use super::{Session, deferred};
use crate::base::paths;
use crate::base::store::digest;
use crate::base::text::quote;
use crate::markdown::claims::shell::status::{self, Invocation, is_placeholder};
use crate::markdown::claims::{PathClaim, Stance};
use crate::output::model;
use crate::project::agents::ToolAction;
use crate::project::{LoadTrigger, Project, Source};

const WORKED: &str = "worked.json";
const TOLD_AT_ONCE: usize = 3;

const FAILED: &str = "evolving-claude-md: the instructions give that command, and it has not been seen to work here. \
    If the command itself is wrong, correct the line once you know what works. If not, leave it.";
const MISSING: &str = "evolving-claude-md: the instructions cite a path that is not there. \
    If the line is wrong, correct it once you know what it should say.";

/// Where each documented command last worked, and its definition then, by a digest of the command.
type Worked = BTreeMap<String, (String, String)>;

pub fn notice(session: &Session, call: &Call) -> Option<String> {
    let failed = match call.action {
        ToolAction::Command(script) => {
            report(session, FAILED, failed_commands(session, call, script))
        }
        _ => None,
    };
    failed.or_else(|| report(session, MISSING, missing_paths(session, call)))
}

/// Renders pairs of a key and a line. Each key is reported once in a session.
fn report(session: &Session, opening: &str, found: Vec<(String, String)>) -> Option<String> {
    if found.is_empty() {
        return None;
    }
    let mut told: BTreeSet<String> = session.load("followed").unwrap_or_default();
    let fresh = found.iter().filter(|(subject, _)| !told.contains(subject));
    let mut lines: Vec<&str> = fresh.map(|(_, line)| line.as_str()).take(TOLD_AT_ONCE).collect();
    lines.dedup();
    told.extend(found.iter().map(|(subject, _)| subject.clone()));
    (!lines.is_empty() && session.save("followed", &told))
        .then(|| model::digest(opening, &lines, model::CONTEXT_LIMIT).0)
}

/// Whether the model can have been following a file. A skill has to have loaded.
fn has_loaded(session: &Session, file: &str, trigger: Option<&LoadTrigger>) -> bool {
    match trigger {
        Some(trigger @ (LoadTrigger::Call(_) | LoadTrigger::Reading)) => {
            deferred::loaded(session).iter().any(|it| it.includes(file, trigger))
        }
        _ => true,
    }
}

/// Also records the documented commands that have just worked.
fn failed_commands(session: &Session, call: &Call, script: &str) -> Vec<(String, String)> {
    let mut documented: Vec<Documented> =
        Index::Commands.get(session, commands::documented).decode();
    // A cheap filter, so that most calls need no shell parser.
    let is_in_script =
        |word: &String| is_placeholder(word) || script.contains(word.trim_start_matches("./"));
    documented.retain(|it| it.words.iter().all(is_in_script));
    if documented.is_empty() {
        return Vec::new();
    }
    let invocations = status::deciding(script);
    let followed = |invocation: &Invocation| {
        let enter = |dir: std::path::PathBuf, to: &&str| directory(session, &dir, to);
        let dir = invocation.dirs.iter().fold(session.working_dir.clone(), enter);
        let dir = paths::inside(&session.layout().root, &dir)?;
        let is_it = |it: &&Documented| invocation.runs(&it.words) && it.dirs.contains(&dir);
        let lines: Vec<&Documented> = documented.iter().filter(is_it).collect();
        (!lines.is_empty()).then_some((dir, lines))
    };
    let followed: Vec<_> = invocations.iter().filter_map(followed).collect();
    if followed.is_empty() {
        return Vec::new();
    }
    let (repo, state) = (session.repo(), session.state());
    let key = |command: &Documented| digest(&(&command.dirs, &command.words));
    match call.outcome(session) {
        CallStatus::Succeeded => {
            let mut worked: Worked = state.load(WORKED).unwrap_or_default();
            let before = worked.clone();
            for (dir, lines) in &followed {
                let definition = lines[0].definition(&repo, dir);
                worked.extend(lines.iter().map(|it| (key(it), (dir.clone(), definition.clone()))));
            }
            if worked != before {
                state.save(WORKED, &worked);
            }
            Vec::new()
        }
        // If a chain has other commands too, any of them may be the one that failed.
        CallStatus::Failed if followed.len() == invocations.len() => {
            // A new worktree has the commands of the checkout that it was made from.
            let states = session.earlier_states().into_iter().chain([state]);
            let records: Vec<Worked> = states.filter_map(|it| it.load(WORKED)).collect();
            let has_worked = |command: &Documented| {
                let mut own = records.iter().filter_map(|worked| worked.get(&key(command)));
                own.any(|(dir, definition)| command.definition(&repo, dir) == *definition)
            };
            let mut lines: Vec<&Documented> = followed.into_iter().flat_map(|it| it.1).collect();
            lines
                .retain(|it| !has_worked(it) && has_loaded(session, &it.file, it.trigger.as_ref()));
            lines.iter().map(|it| (key(it), line(&it.file, it.line, &it.written))).collect()
        }
        CallStatus::Failed | CallStatus::Unknown => Vec::new(),
    }
}

fn line(file: &str, number: usize, subject: &str) -> String {
    format!("{} {}", model::place_of(file, number), quote(subject))
}

fn missing_paths(session: &Session, call: &Call) -> Vec<(String, String)> {
    let is_missed = |path: &&String| {
        let is_blamed = match call.action {
            ToolAction::Read(_) => true,
            // A plain word of a command is in much of its output by chance.
            ToolAction::Command(_) => {
                path.contains(['/', '.']) && call.output().contains(paths::name(path))
            }
            _ => false,
        };
        is_blamed && !session.layout().root.join(path).exists()
    };
    let missed: Vec<&String> = call.paths.iter().filter(is_missed).collect();
    if missed.is_empty() || call.outcome(session) != CallStatus::Failed {
        return Vec::new();
    }
    let project = session.project();
    let (triggers, mut found) = (project.load_triggers(), Vec::new());
    for file in project.agent_files().iter().map(|it| &it.source) {
        if !has_loaded(session, &file.name, triggers.get(file.name.as_str())) {
            continue;
        }
        for claim in file.claims().iter().filter(|claim| claim.stance >= Stance::Hedged) {
            if let Some(gone) = claim.path().and_then(|it| cited_among(&project, file, it, &missed))
            {
                let number = file.doc.line_number(claim.span.start);
                if !file.doc.suppressions().covers("missing-path", number) {
                    let line = line(&file.name, number, file.doc.slice(&claim.span));
                    found.push((digest(&gone), line));
                }
            }
        }
    }
    found
}

/// The path that a claim cites, if it does not exist and is one of `missed` or a directory above
/// one.
fn cited_among(
    project: &Project,
    file: &Source,
    cited: &PathClaim,
    missed: &[&String],
) -> Option<String> {
    let (repo, written) = (project.repo(), paths::child(&cited.within, &cited.path));
    let bases = [file.dir(), file.home(), ""].into_iter();
    let places: Vec<String> = bases.filter_map(|base| paths::join(base, &written)).collect();
    let is_missed =
        |place: &&String| missed.iter().any(|it| it == place || paths::below(place, it).is_some());
    let place = places.iter().find(is_missed)?;
    // The model may have guessed wrong at a partial name, and an ignored file is made later.
    let is_there = places.iter().any(|place| repo.absolute(place).exists())
        || repo.tree().index.ending_with(&cited.path).next().is_some();
    (!is_there && !repo.is_ignored(place, cited.is_dir)).then(|| place.clone())
}
