//! Replays an edit in memory, and denies what would damage the log.

use std::collections::HashSet;
use std::path::Path;

use once_cell::unsync::Lazy;

use super::Session;
use crate::base::store::{State, digest};
use crate::base::text::{count, list};
use crate::log::lint::{self, LogEdit};
use crate::markdown::{Document, Entry};
use crate::project::agents::{AGENTS, Proposal, ToolCall};
use crate::project::{Project, Source, is_instruction_name};
use crate::repo::Layout;

const MOST_OBJECTIONS: usize = 3;
/// Digests of the entries that earlier edits took out, so that they may be put back.
const LIFTED: &str = "lifted.json";

const ON_A_LANE: &str = "The edit was not applied. This checkout is a lane, and lanes that add to the log conflict when they merge. \
    Run `evolve-md note TAG \"statement\" --why \"reason\"` instead, which writes to this lane's pending notes. \
    (`\"lane_spool\": \"off\"` in the config turns lanes off.)";

pub enum Verdict {
    /// The edit must not be applied, for this reason.
    Deny(String),
    /// It may be, and the model should know this.
    Note(String),
}

/// Judges the input of a tool call, which says by its shape whose tool it is for.
pub fn judge_call(session: &Session, input: &serde_json::Value) -> Option<Verdict> {
    let call = ToolCall { env: session.env, working_dir: &session.working_dir, input };
    let proposals = AGENTS.iter().flat_map(|agent| (agent.replay)(&call));
    // One denial rejects a whole patch.
    proposals
        .filter_map(|proposal| judge(session, proposal))
        .min_by_key(|verdict| !matches!(verdict, Verdict::Deny(_)))
}

fn judge(session: &Session, Proposal { path, before, after }: Proposal) -> Option<Verdict> {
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
        return Some(Verdict::Deny(objection));
    }

    let state = State::of(env, project.repo().root());
    let known = Lazy::new(|| known_entries(&project, &state, &path));
    let is_returning = |entry: &Entry| known.contains(&digest(&entry.key()));
    let adds_entry = |touched: &lint::Touched| {
        touched.is_new() && !touched.entry.is_historic && !is_returning(touched.entry)
    };
    if project.lane_spool().is_some() && edit.touched.iter().any(adds_entry) && *is_shared {
        return Some(Verdict::Deny(ON_A_LANE.to_owned()));
    }
    let objections: Vec<String> = (edit.touched.iter())
        .filter(|touched| {
            is_on("malformed-entry")
                && !after
                    .suppressions()
                    .covers("malformed-entry", after.line_number(touched.entry.span.start))
        })
        .filter_map(|touched| {
            let objection = touched.objection(env.latest_date())?;
            let is_move = !touched.is_duplicate && touched.is_new() && is_returning(touched.entry);
            (!is_move).then_some(objection)
        })
        .collect();
    if !objections.is_empty() {
        return Some(Verdict::Deny(denial(&objections, &before)));
    }

    let advised = edit.touched.iter().flat_map(|touched| {
        let advice = touched.advice();
        // Asked last, because the answer needs the last commit.
        if advice.is_empty() || is_returning(touched.entry) { Vec::new() } else { advice }
    });
    let mut notes: Vec<String> = advised.take(MOST_OBJECTIONS).collect();
    let is_personal = path.ends_with("CLAUDE.local.md") || project.repo().relative(&path).is_none();
    if let Some(note) = home_path
        && !is_personal
        && is_on("home-path")
        && *is_shared
    {
        notes.push(note);
    }
    notes.extend(note_on_dropped(&project, &state, &path, &edit.dropped));
    (!notes.is_empty()).then(|| Verdict::Note(format!("evolving-claude-md: {}", notes.join("\n"))))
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
        let mut files = project
            .launch()
            .iter()
            .chain(&nested)
            .map(|file| file.source.clone())
            .chain(project.log_file());
        files.any(|source| source.path == path)
    };
    (is_instruction_name(&name) || is_user_rule || loads()).then_some(project)
}

/// Entries that were in the log once: putting one back is a move, whatever its form.
fn known_entries(project: &Project, state: &State, path: &Path) -> HashSet<String> {
    let repo = project.repo();
    let committed = || repo.git().ok()?.text_at(repo.head()?, &repo.relative(path)?);
    let committed = committed().map(Document::parse);
    let keys = committed.iter().flat_map(Document::entries).map(|entry| digest(&entry.key()));
    keys.chain(state.load::<Vec<String>>(LIFTED).unwrap_or_default()).collect()
}

fn denial(objections: &[String], doc: &Document) -> String {
    let mut reason =
        "The edit was not applied, because of what it adds to the Decisions & Learnings log."
            .to_owned();
    for objection in objections.iter().take(MOST_OBJECTIONS) {
        // Three corrected lines of full length would crowd out the format and the tags.
        let has_room = reason.chars().count() + objection.chars().count() < 1350;
        reason += &format!(
            "\n- {}",
            if has_room { objection } else { objection.lines().next().unwrap_or_default() }
        );
    }
    if objections.len() > MOST_OBJECTIONS {
        reason += &format!("\n… and {} more.", objections.len() - MOST_OBJECTIONS);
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
    let mut lifted: Vec<String> = dropped.iter().map(|entry| digest(&entry.key())).collect();
    lifted.extend(state.load::<Vec<String>>(LIFTED).unwrap_or_default().into_iter().take(200));
    state.save(LIFTED, &lifted);

    let file: std::rc::Rc<Source> = project.loader.source(path)?;
    let archived: HashSet<String> = project
        .archives(&file)
        .iter()
        .flat_map(|archive| archive.doc.dated_items())
        .map(|entry| entry.key())
        .collect();
    let lost: Vec<String> = dropped
        .iter()
        .filter(|entry| !archived.contains(&entry.key()))
        .map(|entry| entry.label())
        .collect();
    (!lost.is_empty()).then(|| {
        format!(
            "This edit drops {} from the log without a trace: {}. Unless it is half of a move, strike an entry through (~~…~~) or archive it instead.",
            count(lost.len(), "entry"),
            list(&lost, 5)
        )
    })
}
