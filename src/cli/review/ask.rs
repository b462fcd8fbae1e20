//! Showing the statements that wait: to a person, a program, any agent, or the plugin's subagent.

use anyhow::{Result, ensure};

use super::{Scope, record};
use crate::base::store::{State, digest};
use crate::cli::Outcome;
use crate::hooks::session::reviewer::{Delegation, REVIEWER};
use crate::output::{brief, review as render};
use crate::project::{AgentFile, Writer};
use crate::review::queue::{Queue, Waiting};
use crate::review::since::Checkout;
use crate::review::{last_change, notes};

const UNTOUCHED: &str = "Nothing to review: the changes touch no open statement.\n";

pub fn list(scope: &Scope) -> Result<Outcome> {
    let (repo, mut queue) = (scope.project.repo(), scope.queue(&scope.listed())?);
    let notes = notes::of(repo, &queue.waiting, &mut queue.problems);
    let items: Vec<brief::Item> = queue.waiting.iter().zip(&notes).collect();
    if scope.args.json {
        let last_changes = last_change::of(repo, &queue.waiting, &notes).unwrap_or_else(|why| {
            queue.problems.push(why.to_string());
            Default::default()
        });
        return Ok(render::json(repo, &queue, &items, &last_changes).into());
    }
    if scope.args.since.is_some() && items.is_empty() && queue.problems.is_empty() {
        return Ok(UNTOUCHED.to_owned().into());
    }
    Ok(render::listing(&queue, &items).into())
}

/// What a model is asked about.
struct Request {
    waiting: Vec<Waiting>,
    notes: Vec<notes::Notes>,
    checkout: Checkout,
    /// For the person: what was skipped, what else there is, and whether there is anything at all.
    remarks: String,
}

impl Request {
    fn of(scope: &Scope) -> Result<Self> {
        let (project, args) = (scope.project, scope.args);
        let is_default = scope.named.is_empty() && !args.all && args.since.is_none();
        let mut files = if is_default { scope.maintained() } else { scope.listed() };
        let is_left = |it: &AgentFile| {
            is_default && project.launch().iter().all(|file| file.source.path != it.source.path)
        };
        // Of two files that say the same, the first is asked about it.
        files.sort_by_key(is_left);
        let Queue { mut waiting, mut problems, .. } = scope.queue(&files)?;
        let rest =
            waiting.split_off(waiting.partition_point(|it| !is_left(&it.statement.agent_file)));
        // With nothing to ask, a caller would take a comparison that failed for one that found nothing.
        ensure!(
            args.since.is_none() || !waiting.is_empty() || problems.is_empty(),
            "cannot tell what the changes touch: {}",
            problems.join("; ")
        );
        let notes = notes::of(project.repo(), &waiting, &mut problems);
        let mut remarks = render::skipped(&problems);
        if !waiting.is_empty() {
            remarks += &format!("To review: {}.\n", render::workload(&waiting));
        } else if args.since.is_some() {
            remarks += UNTOUCHED;
        } else {
            remarks += "Nothing to review.\n";
        }
        if !rest.is_empty() {
            let workload = render::workload(&rest);
            remarks += &format!(
                "Left out, as not loaded at launch: {workload}. Name a file, or pass --all.\n"
            );
        }
        Ok(Self { waiting, notes, checkout: Checkout::now(project.repo()), remarks })
    }

    fn items(&self) -> Vec<brief::Item<'_>> {
        self.waiting.iter().zip(&self.notes).collect()
    }
}

pub fn prompt(scope: &Scope) -> Result<Outcome> {
    let request = Request::of(scope)?;
    let stdout = if request.waiting.is_empty() {
        String::new()
    } else {
        brief::brief(&request.items(), &request.checkout)
    };
    Ok(Outcome { stdout, stderr: request.remarks, status: 0 })
}

pub fn delegate(writer: &Writer, scope: &Scope) -> Result<Outcome> {
    let state = State::of(scope.project.env(), scope.project.repo().root());
    // An interrupted review may have left answers, which have been paid for.
    let (answers, mut out) = (Delegation::answers(&state), String::new());
    if !answers.is_empty() {
        out += &record::store(writer, scope, &answers, &[])?.stdout;
    }
    Delegation::clear(&state);

    let request = Request::of(scope)?;
    out += &request.remarks;
    let (items, mut delegation, mut start) = (request.items(), Delegation::default(), 0);
    for length in brief::batches(&request.waiting) {
        let text = brief::brief(&items[start..start + length], &request.checkout);
        delegation.briefs.push((format!("brief-{:.8}", digest(&text)), text));
        start += length;
    }
    if !delegation.briefs.is_empty() {
        delegation.asked = request.waiting.iter().map(|it| it.statement.id.clone()).collect();
        delegation.save(&state)?;
        out += &format!("Start one `{REVIEWER}` subagent for each of these prompts:\n");
        out.extend(delegation.briefs.iter().map(|(name, _)| format!("{name}\n")));
    }
    Ok(out.into())
}
