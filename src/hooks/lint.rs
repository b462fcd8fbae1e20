//! The lint hook: replays an edit in memory, and denies what would damage the log.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use once_cell::unsync::Lazy;
use serde::Deserialize;

use super::{Payload, Reply};
use crate::agents::claude::replay::Replacement;
use crate::agents::codex::patch;
use crate::decisions::lint::{self, LogEdit};
use crate::document::{Document, Entry};
use crate::env::Env;
use crate::project::{Project, Source, is_instruction_name};
use crate::repo::Layout;
use crate::store::{Disk, INSTRUCTION_LIMIT, Shelf, Text, digest};
use crate::text::{count, list};

const MOST_OBJECTIONS: usize = 3;
/// Digests of the entries that earlier edits took out, so that they may be put back.
const LIFTED: &str = "lifted.json";

const ON_A_LANE: &str = "The edit was not applied. This checkout is a lane, and lanes that add to the log conflict when they merge. \
    Run `evolve-md note TAG \"statement\" --why \"reason\"` instead, which writes to this lane's spool. \
    (`\"lane_spool\": \"off\"` in the config turns lanes off.)";

/// A file as it is, and as the tool call would leave it.
struct Proposal {
    path: PathBuf,
    before: String,
    after: String,
}

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    let proposals = replay(env, payload).into_iter().chain(replay_patch(env, payload));
    // One denial rejects a whole patch.
    proposals
        .filter_map(|proposal| judge(env, payload, proposal))
        .min_by_key(|reply| !matches!(reply, Reply::Deny(_)))
}

fn current_text(path: &Path) -> Option<String> {
    let bytes = Disk::default().read_if_present(path, INSTRUCTION_LIMIT).ok()?;
    Some(Text::from(bytes.unwrap_or_default()).content.replace("\r\n", "\n"))
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

fn replay(env: &Env, payload: &Payload) -> Option<Proposal> {
    let path = payload.file(env).filter(|path| is_markdown(path))?;
    let before = current_text(&path)?;
    let input = &payload.tool_input;
    let after = match (payload.input(&["content"]), input["edits"].as_array()) {
        (Some(content), _) => content.replace("\r\n", "\n"),
        (None, edits) => {
            let mut edits = edits.map_or(std::slice::from_ref(input), Vec::as_slice).iter();
            edits.try_fold(before.clone(), |text, edit| {
                Replacement::deserialize(edit).ok()?.apply(&text)
            })?
        }
    };
    (after.len() as u64 <= INSTRUCTION_LIMIT).then_some(Proposal { path, before, after })
}

fn replay_patch(env: &Env, payload: &Payload) -> Vec<Proposal> {
    let input =
        payload.tool_input.as_str().or(payload.input(&["command", "cmd", "input", "patch"]));
    let locate = |path: &str| env.locate(&payload.working_dir(env).join(path));
    let propose = |file: &patch::FilePatch| {
        let path =
            Some(locate(file.moved_to.unwrap_or(file.path))).filter(|path| is_markdown(path))?;
        let before = current_text(&locate(file.path))?;
        let after = file.apply(&before).filter(|after| after.len() as u64 <= INSTRUCTION_LIMIT)?;
        Some(Proposal { path, before, after })
    };
    patch::parse(input.unwrap_or_default()).iter().filter_map(propose).collect()
}

fn judge(
    env: &Env,
    payload: &Payload,
    Proposal { path, before, after }: Proposal,
) -> Option<Reply> {
    let (secret, home_path) =
        (lint::added_secret(&before, &after), lint::added_home_path(&before, &after));
    let (before, after) = (Document::parse(before), Document::parse(after));
    let edit = LogEdit::between(&before, &after);
    if secret.is_none() && home_path.is_none() && edit.touched.is_empty() && edit.dropped.is_empty()
    {
        return None;
    }
    let project = project_of(env, payload, &path)?;
    let is_on = |check: &str| {
        !project.config().is_disabled(check) && !after.suppressions().covers_file(check)
    };
    let is_shared = Lazy::new(|| !project.repo().keeps_private(&path));
    if let Some(objection) = secret.filter(|_| is_on("secret") && *is_shared) {
        return Some(Reply::Deny(objection));
    }

    let state = Shelf::state(env, project.repo().root());
    let known = Lazy::new(|| known_entries(&project, &state, &path));
    let is_returning = |entry: &Entry| known.contains(&digest(&entry.key()));
    let adds_entry = |touched: &lint::Touched| {
        touched.is_new() && !touched.entry.is_historic && !is_returning(touched.entry)
    };
    if project.lane_spool().is_some() && edit.touched.iter().any(adds_entry) && *is_shared {
        return Some(Reply::Deny(ON_A_LANE.to_owned()));
    }
    let objections: Vec<String> = (edit.touched.iter())
        .filter(|touched| {
            is_on("malformed-entry")
                && !after
                    .suppressions()
                    .covers("malformed-entry", after.line_number(touched.entry.span.start))
        })
        .filter_map(|touched| {
            touched.objection(env.latest_date()).filter(|_| {
                touched.is_duplicate || !touched.is_new() || !is_returning(touched.entry)
            })
        })
        .collect();
    if !objections.is_empty() {
        return Some(Reply::Deny(denial(&objections, &before)));
    }

    let advised = edit
        .touched
        .iter()
        .flat_map(|touched| touched.advice().into_iter().filter(|_| !is_returning(touched.entry)));
    let mut notes: Vec<String> = advised.take(MOST_OBJECTIONS).collect();
    let is_personal = path.ends_with("CLAUDE.local.md") || project.repo().relative(&path).is_none();
    notes.extend(home_path.filter(|_| !is_personal && is_on("home-path") && *is_shared));
    notes.extend(note_on_dropped(&project, &state, &path, &edit.dropped));
    (!notes.is_empty()).then(|| Reply::Context(format!("evolving-claude-md: {}", notes.join("\n"))))
}

/// The project in which `path` is an instruction file, if it is one.
fn project_of(env: &Env, payload: &Payload, path: &Path) -> Option<Project> {
    let session = payload.layout(env);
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
fn known_entries(project: &Project, state: &Shelf, path: &Path) -> HashSet<String> {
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
    state: &Shelf,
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
