//! Shows the waiting statements to a person, a program, any agent, or the plugin's subagent.

use anyhow::{Result, ensure};

use super::{ReviewScope, record};
use crate::base::store::{State, digest};
use crate::cli::CommandOutput;
use crate::hooks::session::reviewer::{Delegation, REVIEWER};
use crate::output::{brief, review as render};
use crate::project::{AgentFile, Writer};
use crate::review::queue::{Queue, Waiting};
use crate::review::since::Checkout;
use crate::review::{last_change, notes};

const UNTOUCHED: &str = "Nothing to review: the changes touch no open statement.\n";

pub fn list(scope: &ReviewScope) -> Result<CommandOutput> {
    let (repo, mut queue) = (scope.project.repo(), scope.queue(&scope.listed())?);
    notes::annotate(repo, &mut queue.waiting, &mut queue.problems);
    if scope.args.json {
        let last_changes = last_change::of(repo, &queue.waiting).unwrap_or_else(|why| {
            queue.problems.push(why.to_string());
            Default::default()
        });
        return Ok(render::json(repo, &queue, &last_changes).into());
    }
    if scope.args.since.is_some() && queue.waiting.is_empty() && queue.problems.is_empty() {
        return Ok(UNTOUCHED.to_owned().into());
    }
    Ok(render::listing(&queue).into())
}

/// The statements to ask a model about, and remarks for the person: what was skipped or left out.
fn select(scope: &ReviewScope) -> Result<(Vec<Waiting>, String)> {
    let (project, args) = (scope.project, scope.args);
    let is_default = scope.named.is_empty() && !args.all && args.since.is_none();
    let mut files = if is_default { scope.maintained() } else { scope.listed() };
    let is_left_out = |it: &AgentFile| {
        is_default && project.launch().iter().all(|file| file.source.path != it.source.path)
    };
    // A statement that is in two files is listed under the first, so launch files go first.
    files.sort_by_key(is_left_out);
    let Queue { mut waiting, mut problems, .. } = scope.queue(&files)?;
    let rest =
        waiting.split_off(waiting.partition_point(|it| !is_left_out(&it.statement.agent_file)));
    // An empty brief must not hide a comparison that failed.
    ensure!(
        args.since.is_none() || !waiting.is_empty() || problems.is_empty(),
        "cannot tell what the changes touch: {}",
        problems.join("; ")
    );
    notes::annotate(project.repo(), &mut waiting, &mut problems);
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
    Ok((waiting, remarks))
}

pub fn prompt(scope: &ReviewScope) -> Result<CommandOutput> {
    let (waiting, stderr) = select(scope)?;
    let mut stdout = String::new();
    if !waiting.is_empty() {
        stdout = brief::brief(&waiting, &Checkout::now(scope.project.repo()));
    }
    Ok(CommandOutput { stdout, stderr, status: 0 })
}

pub fn delegate(writer: &Writer, scope: &ReviewScope) -> Result<CommandOutput> {
    let state = State::of(scope.project.env(), scope.project.repo().root());
    // Record the answers that an interrupted review left, so that they are not paid for twice.
    let (answers, mut out) = (Delegation::answers(&state), String::new());
    if !answers.is_empty() {
        out += &record::store(writer, scope, &answers, &[])?.stdout;
    }
    Delegation::clear(&state);

    let (waiting, remarks) = select(scope)?;
    out += &remarks;
    let (checkout, mut delegation) = (Checkout::now(scope.project.repo()), Delegation::default());
    for batch in brief::batches(&waiting) {
        let text = brief::brief(batch, &checkout);
        delegation.briefs.push((format!("brief-{:.8}", digest(&text)), text));
    }
    if !delegation.briefs.is_empty() {
        delegation.asked = waiting.iter().map(|it| it.statement.id.clone()).collect();
        delegation.save(&state)?;
        out += &format!("Start one `{REVIEWER}` subagent for each of these prompts:\n");
        out.extend(delegation.briefs.iter().map(|(name, _)| format!("{name}\n")));
    }
    Ok(out.into())
}
