//! The claims that the model has just written into an instruction file, and that fail.
//!
//! Hints count here: the author knows whether a path is an example, so a wrong hint costs one line.

use std::collections::BTreeSet;

use serde_json::Value;

use super::notice::Notice;
use super::{Session, drift};
use crate::base::finding::Finding;
use crate::check::{self, Request, Subject};
use crate::output::model;
use crate::project::agents::{AGENTS, Addition, ToolCall};
use crate::project::{Project, Source, is_instruction_name};

const OPENING: &str = "evolving-claude-md: these statements, which that edit added, do not hold in this project. \
Correct them, unless one is an example or is about to come true.";

/// `input` and `response` are those of a tool call that has succeeded.
pub fn failures(session: &Session, input: &Value, response: &Value) -> Option<String> {
    let call = ToolCall { env: session.env, working_dir: &session.working_dir, input };
    let additions: Vec<Addition> =
        AGENTS.iter().flat_map(|agent| (agent.additions)(&call, response)).collect();
    if additions.is_empty() {
        return None;
    }
    let project = session.project();
    let mut told: BTreeSet<String> = session.load("authored").unwrap_or_default();
    let mut notices = Vec::new();
    for addition in &additions {
        let Some(file) =
            project.loader.source(&addition.path).filter(|it| is_instructions(&project, it))
        else {
            continue;
        };
        let subjects = Some(&[Subject::Claims][..]);
        let request =
            Request { files: Some(vec![file]), subjects, hints: true, ..Request::default() };
        let findings = check::run(&project, &request).findings;
        let new = findings.iter().filter(|finding| is_added(finding, addition)).map(Notice::from);
        notices.extend(new.filter(|notice| told.insert(notice.fault.clone())));
    }
    if notices.is_empty() {
        return None;
    }
    session.save("authored", &told);
    drift::mark_told(session, &notices);
    let lines: Vec<&str> = notices.iter().map(|notice| notice.line.as_str()).collect();
    Some(model::digest(OPENING, &lines, model::CONTEXT_LIMIT).0)
}

fn is_instructions(project: &Project, file: &Source) -> bool {
    let loads = || project.launch().iter().any(|loaded| loaded.source.path == file.path);
    let is_included = || {
        !project.config().include.is_empty()
            && project.agent_files().iter().any(|it| !it.is_linked && it.source.path == file.path)
    };
    file.path.starts_with(project.repo().root())
        && !project.excludes(&file.name)
        && (is_instruction_name(&file.name) || file.role.is_portable || loads() || is_included())
}

/// An edit may add a whole claim, or change one word of it.
fn is_added(finding: &Finding, addition: &Addition) -> bool {
    let (text, added) = (finding.text.as_str(), addition.added.trim());
    let is_written = added.contains(text) || !added.is_empty() && text.contains(added);
    is_written && !addition.removed.contains(text)
}
