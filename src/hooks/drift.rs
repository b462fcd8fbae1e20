//! The drift alert: which instructions the session's own work has made false.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::{Payload, Reply};
use crate::checks::{self, Request, Subject};
use crate::env::Env;
use crate::finding::Finding;
use crate::repo::{HeadMove, Layout};
use crate::report::model;
use crate::store::{Shelf, digest};

const TO_THE_MODEL: &str = "evolving-claude-md: the work in this session has made these instructions false. \
    Unless the user has said otherwise, update them along with that work; `evolve-md check --fix` applies the certain fixes.";
const TO_THE_USER: &str = "evolving-claude-md: this session has made these instructions false:";

/// What a session is not to be told about.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Baseline {
    /// Digests of the faults that were there at the start, were brought in, or have been told.
    known: BTreeSet<String>,
    /// False when the first audit ran out of time, so that only dated evidence can be trusted.
    is_complete: bool,
    reflog_mark: u64,
}

fn key(finding: &Finding) -> String {
    digest(&finding.identity())
}

fn falsehoods(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| checks::is_falsehood(finding))
}

/// Whatever is wrong when a session starts is told then, and is not its doing.
pub(super) fn begin(payload: &Payload, layout: &Layout, audit: &Audit, state: &Shelf) {
    if audit.alerts_on_drift {
        let known = falsehoods(&audit.report.findings).map(key).collect();
        state.save(
            &payload.shelf_name("drift"),
            &Baseline { known, is_complete: audit.is_complete, reflog_mark: layout.reflog_mark() },
        );
    }
}

pub(super) fn alert(env: &Env, payload: &Payload) -> Option<Reply> {
    let layout = payload.layout(env);
    let (state, name) = (Shelf::state(env, &layout.root), payload.shelf_name("drift"));
    // One command can match several handlers, which then run at once.
    let _only_one = state.try_lock()?;
    if !payload.project(env).config().drift_alerts {
        return None;
    }
    let audit = Audit::of(env, &layout);
    let Some(mut baseline) = state.load::<Baseline>(&name) else {
        begin(payload, &layout, &audit, &state);
        return None;
    };
    let present: BTreeSet<String> = falsehoods(&audit.report.findings).map(key).collect();
    let mut fresh: Vec<&Finding> = falsehoods(&audit.report.findings)
        .filter(|finding| !baseline.known.contains(&key(finding)))
        .collect();
    if !fresh.is_empty() {
        keep_own(&mut fresh, &baseline, env, payload, &layout);
    }
    // A fault that was mended is news again if it returns. One that a checkout hid is not.
    let has_travelled =
        || layout.moves_since(baseline.reflog_mark).iter().any(|step| !step.is_commit());
    let forgets = audit.is_complete && (present.is_superset(&baseline.known) || !has_travelled());
    let known = if forgets { present } else { &present | &baseline.known };
    if known != baseline.known || audit.is_complete && !baseline.is_complete {
        (baseline.known, baseline.is_complete) = (known, baseline.is_complete || audit.is_complete);
        state.save(&name, &baseline);
    }
    let say = |opening| model::digest(opening, &fresh, model::CONTEXT_LIMIT).0;
    match payload.event.as_str() {
        _ if fresh.is_empty() => None,
        // Context at Stop would force another turn.
        "Stop" => Some(Reply::Notice(say(TO_THE_USER))),
        _ => Some(Reply::Context(say(TO_THE_MODEL))),
    }
}

/// Drops what a checkout, merge, pull or rebase brought.
fn keep_own(
    fresh: &mut Vec<&Finding>,
    baseline: &Baseline,
    env: &Env,
    payload: &Payload,
    layout: &Layout,
) {
    if layout.is_merging() {
        return fresh.clear();
    }
    let moves = layout.moves_since(baseline.reflog_mark);
    let is_own = |commit: &String| {
        let is_replayed =
            |step: &HeadMove| moves.iter().any(|own| own.is_commit() && step.replays(own));
        moves
            .iter()
            .any(|step| step.to.to_string() == *commit && (step.is_commit() || is_replayed(step)))
    };
    let commit_of =
        |finding: &Finding| finding.evidence.as_ref().and_then(|evidence| evidence.commit.clone());
    let is_dated = |finding: &Finding| {
        finding
            .evidence
            .as_ref()
            .is_some_and(|evidence| evidence.uncommitted || evidence.commit.is_some())
    };
    fresh.retain(|finding| {
        commit_of(finding).as_ref().is_none_or(is_own)
            && (is_dated(finding) || baseline.is_complete)
    });

    let arrival = moves.iter().rfind(|step| !step.is_commit());
    if let Some(arrival) = arrival.filter(|_| !fresh.iter().all(|finding| is_dated(finding))) {
        let request = Request { subjects: Some(&[Subject::Claims]), ..Request::default() };
        let report = checks::run(&payload.project(env).at(arrival.to), &request);
        let brought: BTreeSet<String> = report.findings.iter().map(key).collect();
        fresh.retain(|finding| {
            is_dated(finding) || !brought.contains(&key(finding)) && !env.deadline.passed()
        });
    }
}
