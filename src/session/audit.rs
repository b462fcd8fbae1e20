//! The result of every check, cached until something that it looked at changes.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::checks::{self, Request, Subject};
use crate::config::CapturePrompt;
use crate::finding::{Finding, Severity};
use crate::project::Project;
use crate::repo::Repo;
use crate::report::model;
use crate::store::{Cache, Disk, Witnesses, digest};

#[derive(Default, Serialize, Deserialize)]
pub struct Audit {
    /// Worst first.
    pub notices: Vec<Notice>,
    pub has_log: bool,
    pub alerts_on_drift: bool,
    pub captures: bool,
    pub is_complete: bool,
}

/// All that a session needs of a finding. It is the same whether or not it came from the cache.
#[derive(Serialize, Deserialize)]
pub struct Notice {
    /// A digest that stays the same while the fault does.
    pub fault: String,
    /// One that also changes with the message.
    pub wording: String,
    pub severity: Severity,
    /// As the model is told it.
    pub line: String,
    pub is_falsehood: bool,
    pub cause: Cause,
}

/// What made a line false.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Commit(String),
    Uncommitted,
    Unknown,
}

impl From<&Finding> for Notice {
    fn from(finding: &Finding) -> Self {
        let evidence = finding.evidence.clone().unwrap_or_default();
        Self {
            fault: digest(&finding.identity()),
            wording: digest(&(finding.identity(), &finding.message)),
            severity: finding.severity,
            line: model::line(finding),
            is_falsehood: checks::is_falsehood(finding),
            cause: match evidence.commit {
                Some(commit) => Cause::Commit(commit),
                None if evidence.uncommitted => Cause::Uncommitted,
                None => Cause::Unknown,
            },
        }
    }
}

/// An audit, and what has to stay the same for it to hold.
#[derive(Serialize, Deserialize)]
struct Cached {
    inputs: String,
    witnesses: Witnesses,
    audit: Audit,
}

impl Audit {
    pub fn of(session: &Session) -> Self {
        let (env, layout) = (session.env, session.layout());
        let cache = Cache::of(env, &layout.root);
        // Two builds can share a version number, so the executable is both in the name and a witness.
        let program = std::env::current_exe().unwrap_or_default();
        let name = format!("audit-{}", digest(&(layout, &env.agent, &program)));
        let inputs = digest(&(env.today(), &env.instructions_file, &env.home));
        if let Some(old) = cache.load::<Cached>(&name)
            && old.inputs == inputs
            && old.witnesses.still_hold()
        {
            return old.audit;
        }
        let project = Project::on(Repo::open(env, layout.clone(), Disk::witnessed()));
        // Outside git there is no telling how much lies below, so look only where there are instructions.
        if layout.git_dir.is_none() && !project.launch().iter().any(|file| project.owns(file)) {
            return Self::default();
        }
        let audit = Self {
            notices: notices(&project, &[Subject::Claims, Subject::Text, Subject::Project]),
            has_log: project.log_file().is_some(),
            alerts_on_drift: project.config().drift_alerts,
            captures: project.config().commit_mining
                || project.config().capture_prompt != CapturePrompt::Off,
            is_complete: !env.deadline.passed(),
        };
        let disk = &project.repo().disk;
        disk.witness(&program);
        match disk.witnesses() {
            Some(witnesses) if audit.is_complete => {
                let cached = Cached { inputs, witnesses, audit };
                cache.save(&name, &cached);
                cached.audit
            }
            _ => audit,
        }
    }

    /// Whether a notice is told in every session, or only when it is new.
    pub fn is_repeated(&self, notice: &Notice) -> bool {
        notice.severity == Severity::Error || (notice.severity == Severity::Warning && self.has_log)
    }

    pub fn falsehoods(&self) -> impl Iterator<Item = &Notice> {
        self.notices.iter().filter(|notice| notice.is_falsehood)
    }
}

/// Runs the checks of these subjects.
pub fn notices(project: &Project, subjects: &[Subject]) -> Vec<Notice> {
    let request = Request { subjects: Some(subjects), ..Request::default() };
    checks::run(project, &request).findings.iter().map(Notice::from).collect()
}
