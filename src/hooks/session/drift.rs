//! Alerts a session to the instructions that its own work has made false.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::blame::Blame;
use super::notice::{BrokenBy, Notice};
use super::{Session, peers, transcript};
use crate::output::model;
use crate::project::Project;
use crate::repo::{CommitId, Git, MoveKind, ReflogMark};

const TO_THE_MODEL: &str = "evolving-claude-md: the work in this session has made these instructions false. \
    Unless the user has said otherwise, update them along with that work; `evolve-md check --fix` applies the safe fixes.";
const TO_THE_USER: &str = "evolving-claude-md: this session has made these instructions false:";

/// How many stashes are remembered, newest first. Older ones are seldom popped.
const STASH_LIMIT: usize = 4;

/// The faults that need no alert. No field has a default, so a state in another format is ignored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Baseline {
    began: GitSnapshot,
    /// When `settled` last changed.
    changed: GitSnapshot,
    /// By digest, the faults that were there at the start, came from others, or have been reported.
    settled: BTreeMap<String, Attribution>,
    /// Settled faults that a checkout or a stash removed. They get no alert when they return.
    hidden: BTreeMap<String, Attribution>,
    /// Whether an audit has finished, so that `settled` lists every fault that is not new.
    is_complete: bool,
    /// Where in the transcript this turn began.
    turn: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Attribution {
    Told,
    /// In someone else's commit. It need not be remembered, since the commit can be traced again.
    #[serde(rename = "Brought")]
    InOthersCommit,
    /// Not the session's, though the session may go on to commit it.
    #[serde(rename = "Found")]
    Preexisting,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct GitSnapshot {
    time: Timestamp,
    mark: ReflogMark,
    stashes: Vec<String>,
}

impl GitSnapshot {
    fn now(project: &Project) -> Self {
        let time = project.env().now;
        let Ok(git) = project.repo().git() else { return Self::at(time) };
        let stashes = git.stashes().iter().take(STASH_LIMIT).map(ToString::to_string).collect();
        Self { time, mark: project.repo().reflog().mark(time), stashes }
    }

    fn at(time: Timestamp) -> Self {
        Self { time, mark: ReflogMark::at(time), stashes: Vec::new() }
    }

    fn popped_stashes(&self, git: &Git) -> Vec<CommitId> {
        let kept = git.stashes();
        let stashes = self.stashes.iter().filter_map(|id| git.resolve(id).ok());
        stashes.filter(|stash| !kept.contains(stash)).collect()
    }
}

impl Baseline {
    fn new(began: GitSnapshot) -> Self {
        let (settled, hidden) = (BTreeMap::new(), BTreeMap::new());
        Self { changed: began.clone(), began, settled, hidden, is_complete: false, turn: 0 }
    }

    /// The baseline for a work tree that the session entered after it began in another.
    fn on_entering(session: &Session) -> Option<Self> {
        let name = session.state_name("drift");
        let first: Self = session.earlier_states().iter().find_map(|state| state.load(&name))?;
        peers::join(session);
        Some(Self { turn: first.turn, ..Self::new(GitSnapshot::at(first.began.time)) })
    }

    /// Forgets the faults that are gone, so that they get an alert if they return, unless a
    /// checkout or a stash removed them.
    fn drop_absent(&mut self, present: &BTreeSet<String>, project: &Project) {
        let absent: Vec<_> =
            self.settled.extract_if(.., |fault, _| !present.contains(fault)).collect();
        if absent.is_empty() {
            return;
        }
        let Ok(git) = project.repo().git() else { return };
        let moves = project.repo().reflog().since(&self.changed.mark);
        let has_left = moves.iter().any(|step| step.kind.may_drop_commits());
        let newest_stash = git.stashes().first().map(ToString::to_string);
        if has_left || newest_stash.is_some_and(|stash| !self.changed.stashes.contains(&stash)) {
            self.hidden
                .extend(absent.into_iter().filter(|(_, how)| *how != Attribution::InOthersCommit));
        }
    }

    /// Whether each fault is the session's own. `None` if only a later call can tell, because time
    /// ran out or a merge has yet to be committed.
    fn are_own(&self, notices: &[&Notice], project: &Project) -> Vec<Option<bool>> {
        let Ok(git) = project.repo().git() else {
            return vec![Some(self.is_complete); notices.len()];
        };
        if git.is_merging() {
            return vec![None; notices.len()];
        }
        let moves = project.repo().reflog().since(&self.began.mark);
        let reset = moves.last().filter(|step| step.kind == MoveKind::Reset);
        let mut restored = Vec::from_iter(reset.and_then(|step| step.from));
        restored.extend(self.began.popped_stashes(git));
        let mut blame = Blame::new(project, git, &moves);
        let is_own = |notice: &&Notice| {
            // An uncommitted fault that was not there at the start is the session's. Without a
            // complete list of those, file times decide, which say nothing of untracked files.
            let is_new = || {
                self.is_complete
                    || matches!(notice.cause, BrokenBy::Uncommitted)
                        && git.has_changed_only_since(self.began.time)
            };
            Some(blame.is_own(notice, &restored).ok()?.unwrap_or_else(is_new))
        };
        notices.iter().map(is_own).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// After a tool call.
    Model,
    /// At the end of a turn.
    User,
}

fn faults(audit: &Audit) -> BTreeSet<String> {
    audit.falsehoods().map(|notice| notice.fault.clone()).collect()
}

fn not_own(notice: &Notice) -> Attribution {
    if matches!(notice.cause, BrokenBy::Commit(_)) {
        Attribution::InOthersCommit
    } else {
        Attribution::Preexisting
    }
}

/// Records the faults that exist when a session starts, which are not its own.
pub(super) fn begin(session: &Session, audit: &Audit) {
    if !audit.alerts_on_drift {
        return;
    }
    let now = GitSnapshot::now(&session.project());
    // Commits from before a compaction are still the session's.
    let earlier = if session.is_compacted { session.load::<Baseline>("drift") } else { None };
    let mut baseline = match earlier {
        Some(earlier) => Baseline { changed: now, settled: BTreeMap::new(), ..earlier },
        None => Baseline::new(now),
    };
    for notice in audit.falsehoods() {
        let attribution =
            if session.is_compacted { Attribution::Preexisting } else { not_own(notice) };
        baseline.settled.insert(notice.fault.clone(), attribution);
    }
    baseline.is_complete = audit.is_complete;
    baseline.turn = session.transcript.map_or(0, transcript::end);
    session.save("drift", &baseline);
    peers::join(session);

    let (claimed, present) = (peers::claimed(session), faults(audit));
    if audit.is_complete && !claimed.is_subset(&present) {
        peers::set_claimed(session, &(&claimed & &present));
    }
}

/// Marks faults as reported by another message, so that they get no alert.
pub(super) fn mark_told(session: &Session, notices: &[Notice]) {
    if let Some(mut baseline) = session.load::<Baseline>("drift") {
        let falsehoods = notices.iter().filter(|notice| notice.is_falsehood);
        baseline.settled.extend(falsehoods.map(|notice| (notice.fault.clone(), Attribution::Told)));
        session.save("drift", &baseline);
    }
}

/// What the session has made false and has not been told yet.
pub fn alert(session: &Session, audit: &Audit, audience: Audience) -> Option<String> {
    let project = session.project();
    // Without the lock, the hooks of parallel calls would each report the same fault.
    let _only_one = session.state().try_lock()?;
    let saved = session.load::<Baseline>("drift");
    let Some(mut baseline) = saved.clone().or_else(|| Baseline::on_entering(session)) else {
        begin(session, audit);
        return None;
    };
    let (present, claimed) = (faults(audit), peers::claimed(session));
    if audit.is_complete {
        baseline.drop_absent(&present, &project);
    }
    baseline.settled.extend(baseline.hidden.extract_if(.., |fault, _| present.contains(fault)));
    let own = settle(audit, &claimed, &mut baseline, session, &project, audience);

    if saved.as_ref().is_none_or(|saved| saved.settled != baseline.settled) {
        baseline.changed = GitSnapshot::now(&project);
    }
    if audience == Audience::User {
        baseline.turn = session.transcript.map_or(0, transcript::end);
    }
    if saved.as_ref() != Some(&baseline) {
        session.save("drift", &baseline);
    }
    let mut now_claimed = if audit.is_complete { &claimed & &present } else { claimed.clone() };
    let told = baseline.settled.iter().filter(|(_, how)| **how == Attribution::Told);
    now_claimed.extend(told.map(|(fault, _)| fault.clone()));
    if now_claimed != claimed {
        peers::set_claimed(session, &now_claimed);
    }

    let opening = if audience == Audience::Model { TO_THE_MODEL } else { TO_THE_USER };
    (!own.is_empty()).then(|| model::digest(opening, &own, model::CONTEXT_LIMIT).0)
}

/// Decides whose each new fault is, and returns the lines for the session's own.
fn settle<'a>(
    audit: &'a Audit,
    claimed: &BTreeSet<String>,
    baseline: &mut Baseline,
    session: &Session,
    project: &Project,
    audience: Audience,
) -> Vec<&'a str> {
    let due =
        audit.falsehoods().filter(|notice| audience == Audience::User || !notice.is_for_others);
    let fresh: Vec<&Notice> = due.filter(|it| !baseline.settled.contains_key(&it.fault)).collect();
    let are_own = if fresh.is_empty() { Vec::new() } else { baseline.are_own(&fresh, project) };
    let is_idle = audience == Audience::User
        && are_own.contains(&Some(true))
        && !has_worked(session, baseline);
    baseline.is_complete |= audit.is_complete && !are_own.contains(&None);

    let mut own = Vec::new();
    for (notice, is_own) in fresh.into_iter().zip(are_own) {
        let attribution = match is_own {
            Some(false) => not_own(notice),
            _ if is_idle || claimed.contains(&notice.fault) => Attribution::Preexisting,
            None => continue,
            Some(true) => {
                own.push(notice.line.as_str());
                Attribution::Told
            }
        };
        baseline.settled.insert(notice.fault.clone(), attribution);
    }
    own
}

/// Whether the turn that is ending may have changed a file.
pub fn has_worked_this_turn(session: &Session) -> bool {
    let baseline = session.load::<Baseline>("drift");
    baseline.is_none_or(|baseline| has_worked(session, &baseline))
}

/// Git does not say which session did the work, so this reads the transcript.
fn has_worked(session: &Session, baseline: &Baseline) -> bool {
    let shown = session.transcript.and_then(|path| transcript::shows_work(path, baseline.turn));
    shown.unwrap_or_else(|| peers::is_alone(session))
}
