//! Replays an edit in memory, and denies what would damage the log.

use std::collections::HashSet;
use std::path::Path;

use once_cell::unsync::Lazy;

use super::Session;
use crate::base::store::{State, digest};
use crate::base::text::{count, list};
use crate::hooks::Reply;
use crate::log::archive;
use crate::log::lint::{self, LogEdit};
use crate::markdown::{Document, Entry};
use crate::project::agents::{AGENTS, Proposal, ToolCall};
use crate::project::{Project, is_instruction_name};
use crate::repo::Layout;

const MAX_OBJECTIONS: usize = 3;
/// Digests of the entries that earlier edits removed, so that they may be put back.
const REMOVED_ENTRIES: &str = "lifted.json";

const ON_A_LANE: &str = "The edit was not applied. This checkout is a lane, and lanes that add to the log conflict when they merge. \
    Run `evolve-md note TAG \"statement\" --why \"reason\"` instead, which writes to this lane's pending notes. \
    (`\"lane_spool\": \"off\"` in the config turns lanes off.)";

/// Checks the input of a tool call. Each agent's `replay` recognises the input of its own tools.
pub fn check_call(session: &Session, input: &serde_json::Value) -> Option<Reply> {
    let call = ToolCall { env: session.env, working_dir: &session.working_dir, input };
    let proposals = AGENTS.iter().flat_map(|agent| (agent.replay)(&call));
    // One denial rejects a whole patch.
    proposals
        .filter_map(|proposal| check_edit(session, proposal))
        .min_by_key(|reply| !matches!(reply, Reply::Deny(_)))
}

fn check_edit(session: &Session, Proposal { path, before, after }: Proposal) -> Option<Reply> {
    let env = session.env;
    let (secret, home_path) =
        (lint::added_secret(&before, &after), lint::added_home_path(&before, &after));
    let (before, after) = (Document::parse(before), Document::parse(after));
    let edit = LogEdit::between(&before, &after);
    if secret.is_none() && home_path.is_none() && edit.touched.is_empty() && edit.dropped.is_empty()
    {
        return None;
    }
    let project = project_of(session, &path)?;
    let is_on = |check: &str| {
        !project.config().is_disabled(check) && !after.suppressions().covers_file(check)
    };
    let is_shared = Lazy::new(|| !project.repo().keeps_private(&path));
    if let Some(objection) = secret
        && is_on("secret")
        && *is_shared
    {
        return Some(Reply::Deny(objection));
    }

    let state = State::of(env, project.repo().root());
    let known = Lazy::new(|| known_entries(&project, &state, &path));
    let is_returning = |entry: &Entry| known.contains(&digest(&entry.key()));
    let adds_entry = |touched: &lint::EditedEntry| {
        touched.is_new() && !touched.entry.is_historic && !is_returning(touched.entry)
    };
    if project.lane_spool().is_some() && edit.touched.iter().any(adds_entry) && *is_shared {
        return Some(Reply::Deny(ON_A_LANE.to_owned()));
    }
    let objection = |touched: &lint::EditedEntry| {
        let line = after.line_number(touched.entry.span.start);
        if !is_on("malformed-entry") || after.suppressions().covers("malformed-entry", line) {
            return None;
        }
        let objection = touched.objection(env.latest_date())?;
        let is_move = !touched.is_duplicate && touched.is_new() && is_returning(touched.entry);
        (!is_move).then_some(objection)
    };
    let objections: Vec<String> = edit.touched.iter().filter_map(objection).collect();
    if !objections.is_empty() {
        return Some(Reply::Deny(denial(&objections, &before)));
    }

    let advised = edit.touched.iter().flat_map(|touched| {
        let advice = touched.advice();
        // `is_returning` comes last because it reads the last commit.
        if advice.is_empty() || is_returning(touched.entry) { Vec::new() } else { advice }
    });
    let mut notes: Vec<String> = advised.take(MAX_OBJECTIONS).collect();
    let is_personal = path.ends_with("CLAUDE.local.md") || project.repo().relative(&path).is_none();
    if let Some(note) = home_path
        && !is_personal
        && is_on("home-path")
        && *is_shared
    {
        notes.push(note);
    }
    notes.extend(note_on_dropped(&project, &state, &path, &edit.dropped));
    (!notes.is_empty()).then(|| Reply::Context(format!("evolving-claude-md: {}", notes.join("\n"))))
}

/// The project in which `path` is an instruction file, if it is one.
fn project_of(session: &Session, path: &Path) -> Option<Project> {
    let (env, session) = (session.env, session.layout());
    let own = Layout::find(env, path.parent()?);
    let is_sessions = own.git_dir == session.git_dir && path.starts_with(&session.root);
    let project = Project::open(env, if is_sessions { &session.start } else { &own.start });
    let name = path.to_string_lossy().replace('\\', "/");
    let is_user_rule =
        env.config_dir.as_ref().is_some_and(|dir| path.starts_with(dir.join("rules")));
    let loads = || {
        let nested = project.loader.session(&project.repo().layout.start, Some(path)).1;
        project.launch().iter().chain(&nested).any(|file| file.source.path == path)
            || project.log_file().is_some_and(|log| log.path == path)
    };
    (is_instruction_name(&name) || is_user_rule || loads()).then_some(project)
}

/// Digests of the entries that the log once had. Putting one back is allowed even if it is malformed.
fn known_entries(project: &Project, state: &State, path: &Path) -> HashSet<String> {
    let repo = project.repo();
    let committed = || repo.git().ok()?.text_at(repo.head()?, &repo.relative(path)?);
    let committed = committed().map(Document::parse);
    let keys = committed.iter().flat_map(Document::entries).map(|entry| digest(&entry.key()));
    keys.chain(state.load::<Vec<String>>(REMOVED_ENTRIES).unwrap_or_default()).collect()
}

fn denial(objections: &[String], doc: &Document) -> String {
    let mut reason =
        "The edit was not applied, because of what it adds to the Decisions & Learnings log."
            .to_owned();
    for objection in objections.iter().take(MAX_OBJECTIONS) {
        // Three corrected lines of full length would crowd out the format and the tags.
        let has_room = reason.chars().count() + objection.chars().count() < 1350;
        let shown = if has_room { objection } else { objection.lines().next().unwrap_or_default() };
        reason += &format!("\n- {shown}");
    }
    if objections.len() > MAX_OBJECTIONS {
        reason += &format!("\n… and {} more.", objections.len() - MAX_OBJECTIONS);
    }
    format!("{reason}\n{}", lint::reminder(doc))
}

fn note_on_dropped(
    project: &Project,
    state: &State,
    path: &Path,
    dropped: &[&Entry],
) -> Option<String> {
    if dropped.is_empty() {
        return None;
    }
    let mut removed: Vec<String> = dropped.iter().map(|entry| digest(&entry.key())).collect();
    removed.extend(
        state.load::<Vec<String>>(REMOVED_ENTRIES).unwrap_or_default().into_iter().take(200),
    );
    state.save(REMOVED_ENTRIES, &removed);

    let file = project.loader.source(path)?;
    let archived: HashSet<String> = archive::entries(project, &file).map(|it| it.key()).collect();
    let lost = dropped.iter().filter(|entry| !archived.contains(&entry.key()));
    let lost: Vec<String> = lost.map(|entry| entry.label()).collect();
    (!lost.is_empty()).then(|| {
        format!(
            "This edit drops {} from the log without a trace: {}. Unless it is half of a move, strike an entry through (~~…~~) or archive it instead.",
            count(lost.len(), "entry"),
            list(&lost, 5)
        )
    })
}
