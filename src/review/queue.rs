//! The statements that wait for a reader, and how much is known about the others.

use std::collections::{HashMap, HashSet};

use super::ledger::{Ledger, ReviewStatus, Reviewed};
use super::record::Judgement;
use super::since::{self, TouchReason, TouchedSet};
use crate::markdown::claims::Stance;
use crate::project::AgentFile;
use crate::proof::{ClaimResult, Level, Proof, Prover};
use crate::repo::{CommitId, Repo};

/// How much is known about the statements of fact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// By the program alone.
    pub proved: usize,
    /// By a reader, with evidence that still stands.
    pub confirmed: usize,
    /// A reader saw nothing wrong, and no change has touched them since.
    pub read: usize,
    /// By the program or a reader.
    pub refuted: usize,
    /// A reader could not tell.
    pub undecided: usize,
    pub unreviewed: usize,
}

impl std::ops::AddAssign for Coverage {
    fn add_assign(&mut self, other: Self) {
        self.proved += other.proved;
        self.confirmed += other.confirmed;
        self.read += other.read;
        self.refuted += other.refuted;
        self.undecided += other.undecided;
        self.unreviewed += other.unreviewed;
    }
}

/// What the checks alone prove about a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proved {
    /// It says nothing beyond claims that hold: `make test`, or "See `a.rs`".
    True,
    /// It is still listed, so that a reader writes the correction.
    False,
    Neither,
}

/// What the program knows about a statement, so that its reader need not look it up.
#[derive(Default)]
pub struct Notes {
    /// Reasons to doubt the statement, the strongest first.
    pub doubts: Vec<String>,
    /// The recipes of its commands, and the definitions of its names.
    pub facts: Vec<String>,
    /// Where else the files say the same.
    pub repeats: Option<String>,
    /// Files to read.
    pub leads: Vec<String>,
}

pub struct Waiting {
    pub statement: Reviewed,
    pub proved: Proved,
    /// The change that has touched it.
    pub cause: Option<TouchReason>,
    /// Empty until `notes::annotate` has run.
    pub notes: Notes,
    /// The results of proving its claims.
    pub(super) results: Vec<ClaimResult>,
}

pub struct Queue {
    pub waiting: Vec<Waiting>,
    pub coverage: Coverage,
    pub problems: Vec<String>,
}

impl Queue {
    /// In the order of the text. A statement that is proved true is listed only if its file has
    /// others to review.
    pub fn of(repo: &Repo, files: &[AgentFile]) -> Self {
        Self::with(repo, &Ledger::of(repo, files), &Proofs::of(repo, files))
    }

    /// Only the touched statements wait, likeliest false first. The coverage is of them all.
    pub fn since(repo: &Repo, files: &[AgentFile], base: Option<CommitId>) -> Self {
        let (ledger, proofs) = (Ledger::of(repo, files), Proofs::of(repo, files));
        let touched = base.map(|base| since::commit(repo, &ledger.statements, base));
        let TouchedSet { causes, problems } = touched.unwrap_or_default();
        let wait = |(index, cause): (usize, TouchReason)| Waiting {
            proved: Proved::Neither,
            ..proofs.attach(ledger.statements[index].clone(), Some(cause))
        };
        Self {
            waiting: causes.into_iter().map(wait).collect(),
            coverage: Self::with(repo, &ledger, &proofs).coverage,
            problems: [ledger.problems, problems].concat(),
        }
    }

    fn with(repo: &Repo, ledger: &Ledger, proofs: &Proofs) -> Self {
        let touched = since::verdicts(repo, &ledger.statements);
        let mut causes = HashMap::new();
        for (index, cause) in touched.causes {
            causes.entry(&ledger.statements[index].id).or_insert(cause);
        }
        let problems = [ledger.problems.clone(), touched.problems].concat();
        let mut queue = Self { waiting: Vec::new(), coverage: Coverage::default(), problems };
        let mut seen = HashSet::new();
        for one in &ledger.statements {
            if one.number.is_some() && seen.insert(&one.id) {
                queue.add(proofs.attach(one.clone(), causes.remove(&one.id)));
            }
        }
        let open = queue.waiting.iter().filter(|one| one.proved != Proved::True);
        let open: HashSet<String> = open.map(|one| one.statement.file().name.clone()).collect();
        queue.waiting.retain(|one| open.contains(&one.statement.file().name));
        queue
    }

    fn add(&mut self, one: Waiting) {
        use ReviewStatus::{Judged, Stale, Unreviewed};
        let coverage = &mut self.coverage;
        let status = &one.statement.status;
        let is_open = one.cause.is_some() || matches!(status, Unreviewed | Stale(_));
        match (one.proved, status) {
            (Proved::False, _) | (_, Judged(Judgement::False)) => coverage.refuted += 1,
            (Proved::True, Unreviewed | Judged(Judgement::Read)) => coverage.proved += 1,
            _ if is_open => coverage.unreviewed += 1,
            (_, Judged(Judgement::Holds)) => coverage.confirmed += 1,
            (_, Judged(Judgement::Read)) => coverage.read += 1,
            (_, Judged(Judgement::NoClaim)) => {}
            _ => coverage.undecided += 1,
        }
        if is_open {
            self.waiting.push(one);
        }
    }
}

/// The results for each file's claims, in order.
struct Proofs(HashMap<String, Vec<ClaimResult>>);

impl Proofs {
    fn of(repo: &Repo, files: &[AgentFile]) -> Self {
        let mut by_file: HashMap<String, Vec<ClaimResult>> = HashMap::new();
        for result in Prover::new(repo, true).judge(files, &|_, it| it.stance > Stance::Void) {
            by_file.entry(result.file.name.clone()).or_default().push(result);
        }
        Self(by_file)
    }

    fn attach(&self, statement: Reviewed, cause: Option<TouchReason>) -> Waiting {
        let all = self.0.get(&statement.file().name).map_or(&[][..], Vec::as_slice);
        let from = |offset| all.partition_point(|it| it.claim().span.start < offset);
        let span = &statement.statement.span;
        let results = all[from(span.start)..from(span.end)].to_vec();
        let is_stale = matches!(statement.status, ReviewStatus::Stale(_));
        let proved = if results.iter().any(|it| it.decision.level == Level::Error) {
            Proved::False
        } else if !is_stale && says_only_what_holds(&statement, &results) {
            Proved::True
        } else {
            Proved::Neither
        };
        Waiting { statement, proved, cause, notes: Notes::default(), results }
    }
}

fn says_only_what_holds(one: &Reviewed, results: &[ClaimResult]) -> bool {
    let (doc, span) = (&one.file().doc, &one.statement.span);
    let (mut rest, mut from) = (String::new(), span.start);
    for claim in results.iter().map(|result| result.claim()) {
        rest += doc.text().get(from..claim.span.start).unwrap_or("");
        from = from.max(claim.span.end);
    }
    rest += doc.text().get(from..span.end).unwrap_or("");
    let letters = rest.chars().filter(|c| c.is_alphanumeric()).map(char::len_utf8).sum::<usize>();
    !results.is_empty() && letters <= 8 && results.iter().all(|it| it.proof == Proof::Holds)
}
