//! The result of every check, cached until something that it looked at changes.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::notice::Notice;
use super::{Session, lane_notes};
use crate::base::config::CapturePrompt;
use crate::base::finding::{Report, Severity};
use crate::base::store::{Cache, Dependencies, Disk, digest};
use crate::check::Settled;
use crate::check::{self, Request, Subject};
use crate::project::{LoadTrigger, Project};
use crate::repo::Repo;

#[derive(Default, Serialize, Deserialize)]
pub struct Audit {
    /// Worst first.
    pub notices: Vec<Notice>,
    /// In order, the files that have notices and do not load at launch.
    pub deferred: Vec<(String, LoadTrigger)>,
    /// A digest of the day and of which instruction files there are.
    pub edition: String,
    pub has_log: bool,
    pub lane_notes: Option<String>,
    pub alerts_on_drift: bool,
    pub captures: bool,
    pub is_complete: bool,
}

/// An audit, and what has to stay the same for it to hold.
#[derive(Serialize, Deserialize)]
struct Cached {
    inputs: String,
    dependencies: Dependencies,
    audit: Audit,
    /// Of an audit that ran out of time, the claims that it had dealt with.
    settled: Settled,
}

impl Audit {
    pub fn of(session: &Session) -> Self {
        let (env, layout) = (session.env, session.layout());
        let cache = Cache::of(env, &layout.root);
        // Two builds can share a version number, so the cache depends on the executable too.
        let program = std::env::current_exe().unwrap_or_default();
        let name = format!("audit-{}", digest(&(layout, &env.agent, &program)));
        let inputs = digest(&(
            env.today(),
            &env.instructions_file,
            &env.home,
            &env.xdg_config,
            &env.git_config,
            (&env.codex_home, env.auto_memory_off),
        ));
        let is_current = |old: &Cached| old.inputs == inputs && old.dependencies.are_unchanged();
        let (earlier, mut dependencies, settled) = match cache.load(&name).filter(is_current) {
            Some(old) if old.audit.is_complete => return old.audit,
            Some(old) => (old.audit.notices, old.dependencies, old.settled),
            None => Default::default(),
        };
        let project = Project::on(Repo::open(env, layout.clone(), Disk::tracked()));
        if !project.is_worth_searching() {
            return Self { is_complete: true, ..Self::default() };
        }
        let subjects = Some(Subject::OF_FILES);
        let request = Request { subjects, settled: Some(&settled), ..Request::default() };
        let notices = joined(earlier, &check::run(&project, &request));
        let files: Vec<&String> = project.agent_files().iter().map(|it| &it.source.name).collect();
        let audit = Self {
            deferred: deferred(&project, &notices),
            edition: digest(&(env.today(), files)),
            lane_notes: lane_notes::text(&project),
            notices,
            has_log: project.log_file().is_some(),
            alerts_on_drift: project.config().drift_alerts,
            captures: project.config().commit_mining
                || project.config().capture_prompt != CapturePrompt::Off,
            is_complete: !env.deadline.passed(),
        };
        let disk = &project.repo().disk;
        disk.depend_on(&program);
        let Some(latest) = disk.dependencies() else { return audit };
        dependencies.extend(latest);
        let settled = if audit.is_complete { Settled::default() } else { settled };
        let cached = Cached { inputs, dependencies, audit, settled };
        cache.save(&name, &cached);
        cached.audit
    }

    /// Whether a notice is told in every session, or only when it is new.
    pub fn is_repeated(&self, notice: &Notice) -> bool {
        notice.severity == Severity::Error
            || notice.severity == Severity::Warning && self.has_log
            || notice.is_of_a_verdict()
    }

    /// The file that has to load before a notice is told. `None` if it is told at the start.
    pub fn waits_for<'a>(&self, notice: &'a Notice) -> Option<&'a String> {
        let is_late = self.deferred.binary_search_by(|(file, _)| file.cmp(&notice.file)).is_ok();
        (is_late && notice.can_wait()).then_some(&notice.file)
    }

    pub fn falsehoods(&self) -> impl Iterator<Item = &Notice> {
        self.notices.iter().filter(|notice| notice.is_falsehood)
    }
}

fn deferred(project: &Project, notices: &[Notice]) -> Vec<(String, LoadTrigger)> {
    let waiting = notices.iter().filter(|notice| notice.can_wait() && !notice.is_for_others);
    let files: BTreeSet<&String> = waiting.map(|notice| &notice.file).collect();
    let mut triggers = project.load_triggers();
    files.into_iter().filter_map(|it| Some((it.clone(), triggers.remove(it.as_str())?))).collect()
}

/// What earlier runs found and what this one did, each once.
fn joined(mut notices: Vec<Notice>, report: &Report) -> Vec<Notice> {
    let known: HashSet<String> = notices.iter().map(|notice| notice.line.clone()).collect();
    let misread = report.skipped.iter().filter(|skipped| skipped.is_about_a_file);
    let found = report.findings.iter().map(Notice::from).chain(misread.map(Notice::from));
    notices.extend(found.filter(|notice| !known.contains(&notice.line)));
    notices.sort_by_key(|notice| notice.severity);
    notices
}

/// Runs the checks of these subjects.
pub fn notices(project: &Project, subjects: &[Subject]) -> Vec<Notice> {
    let request = Request { subjects: Some(subjects), ..Request::default() };
    check::run(project, &request).findings.iter().map(Notice::from).collect()
}
