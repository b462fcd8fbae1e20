//! The audit hook: tells the model what is wrong with the instructions it has just loaded.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Payload, Reply, capture, drift};
use crate::atlas;
use crate::checks::{self, Request, Subject};
use crate::config::CapturePrompt;
use crate::env::{Agent, Env};
use crate::finding::{Finding, Report, Severity};
use crate::project::{Project, loads};
use crate::repo::{Layout, Repo};
use crate::report::{self, model};
use crate::store::{Disk, Shelf, Witnesses, digest};

/// Digests of the findings that are told only once.
const SAID: &str = "said.json";

const OPENING: &str = "evolving-claude-md checked this project's instruction files. This is background, \
    not a task: do not rely on a line marked as an error, and offer to mend these when it suits the user's work.";

pub fn run(env: &Env, payload: &Payload) -> Option<Reply> {
    match payload.event.as_str() {
        "SessionStart" => session_start(env, payload),
        "PostCompact" => post_compact(env, payload),
        "PostToolUse" | "PostToolUseFailure" | "Stop" => drift::alert(env, payload),
        _ => None,
    }
}

fn session_start(env: &Env, payload: &Payload) -> Option<Reply> {
    let layout = payload.layout(env);
    let mut audit = Audit::of(env, &layout);
    if loads::path(&layout).is_file() {
        let request = Request { subjects: Some(&[Subject::Sessions]), ..Request::default() };
        audit.report.findings.extend(checks::run(&payload.project(env), &request).findings);
    }
    let state = Shelf::state(env, &layout.root);
    let skills =
        (env.agent == Agent::Claude).then(|| atlas::files::refresh(env, &layout)).flatten();
    let room = model::CONTEXT_LIMIT - skills.as_ref().map_or(0, |line| line.len() + 1);
    let parts: Vec<String> = briefing(&audit, &state, room).into_iter().chain(skills).collect();
    drift::begin(payload, &layout, &audit, &state);
    if audit.captures {
        capture::begin(env, payload, &state);
    }
    Shelf::expire(env);
    (!parts.is_empty()).then(|| Reply::Context(parts.join("\n")))
}

fn briefing(audit: &Audit, state: &Shelf, limit: usize) -> Option<String> {
    let said: BTreeSet<String> = state.load(SAID).unwrap_or_default();
    let key = |finding: &Finding| digest(&(finding.identity(), &finding.message));
    let (repeated, once): (Vec<&Finding>, Vec<&Finding>) =
        audit.report.findings.iter().partition(|finding| audit.is_repeated(finding));
    let (known, fresh): (Vec<&Finding>, Vec<&Finding>) =
        once.into_iter().partition(|finding| said.contains(&key(finding)));
    let due = [repeated.as_slice(), &fresh].concat();
    let (mut text, shown) = model::digest(OPENING, &due, limit - CUT_SHORT.len());

    let told = fresh.iter().take(shown.saturating_sub(repeated.len()));
    let now_said: BTreeSet<String> = known.iter().chain(told).map(|finding| key(finding)).collect();
    // What a run that was cut short did not reach may still be there.
    let now_said = if audit.is_complete { now_said } else { &now_said | &said };
    if now_said != said {
        state.save(SAID, &now_said);
    }
    if !audit.is_complete {
        text += CUT_SHORT;
    }
    (!due.is_empty()).then_some(text)
}

const CUT_SHORT: &str = "\nTime ran out before every check had finished.";

fn post_compact(env: &Env, payload: &Payload) -> Option<Reply> {
    let audit = Audit::of(env, &payload.layout(env));
    let findings = audit
        .report
        .findings
        .iter()
        .filter(|finding| audit.is_repeated(finding))
        .cloned()
        .collect();
    let tally = report::tally(&Report { findings, skipped: Vec::new() })?;
    let line = format!(
        "evolving-claude-md: {tally} in the project's instructions; `evolve-md check` lists them."
    );
    Some(if env.agent == Agent::Codex { Reply::Notice(line) } else { Reply::Plain(line) })
}

/// The result of every check.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Audit {
    pub report: Report,
    pub has_log: bool,
    pub alerts_on_drift: bool,
    pub captures: bool,
    pub is_complete: bool,
}

/// An audit, and what has to stay the same for it to hold.
#[derive(Serialize, Deserialize)]
struct Remembered {
    inputs: String,
    witnesses: Witnesses,
    /// JSON, because the compact encoding cannot leave out absent fields.
    audit: String,
}

impl Audit {
    /// From the cache, if nothing that the last run looked at has changed.
    pub fn of(env: &Env, layout: &Layout) -> Self {
        let cache = Shelf::cache(env, &layout.root);
        let name = format!("audit-{}", digest(&(layout, env.agent)));
        let inputs = digest(&(env.today(), &env.instructions_file, &env.home));
        let remembered = cache
            .load::<Remembered>(&name)
            .filter(|old| old.inputs == inputs && old.witnesses.still_hold());
        if let Some(audit) = remembered.and_then(|old| serde_json::from_str(&old.audit).ok()) {
            return audit;
        }
        let project = Project::on(Repo::open(env, layout.clone(), Disk::witnessed()));
        // Outside git there is no telling how much lies below, so look only where there are instructions.
        if layout.git_dir.is_none() && !project.launch().iter().any(|file| project.owns(file)) {
            return Self::default();
        }
        let subjects = Some(&[Subject::Claims, Subject::Text, Subject::Project][..]);
        let report = checks::run(&project, &Request { subjects, ..Request::default() });
        let audit = Self {
            report,
            has_log: project.log_file().is_some(),
            alerts_on_drift: project.config().drift_alerts,
            captures: project.config().commit_mining
                || project.config().capture_prompt != CapturePrompt::Off,
            is_complete: !env.deadline.passed(),
        };
        let disk = &project.repo().disk;
        std::env::current_exe().iter().for_each(|program| disk.witness(program));
        if let (true, Some(witnesses), Ok(json)) =
            (audit.is_complete, disk.witnesses(), serde_json::to_string(&audit))
        {
            cache.save(&name, &Remembered { inputs, witnesses, audit: json });
        }
        audit
    }

    /// Whether a finding is told in every session, or only when it is new.
    fn is_repeated(&self, finding: &Finding) -> bool {
        finding.severity == Severity::Error
            || (finding.severity == Severity::Warning && self.has_log)
    }
}
