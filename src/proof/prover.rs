//! Takes the claims of some files through oracle, proof and decision.

use std::rc::Rc;

use super::anchor::{AnchorOracle, Anchors};
use super::citations::PastCitations;
use super::command;
use super::count::CountOracle;
use super::decide::{Context, Decision, Level, decide};
use super::extension::ExtensionOracle;
use super::glob::GlobOracle;
use super::import::ImportOracle;
use super::line::LineOracle;
use super::locate::{Locator, check_for};
use super::manifests::Manifests;
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use super::path::PathOracle;
use super::prove::{Age, Proof, prove};
use super::sequence::SequenceOracle;
use super::symbol::SymbolOracle;
use super::task::{Definition, TaskOracle};
use super::version::VersionOracle;
use super::wiring::{self, WiringOracle};
use super::wording::{self, Wordings};
use crate::base::finding::Evidence;
use crate::markdown::claims::{Binding, Claim, ClaimKind, Origin, Stance};
use crate::project::{AgentFile, Source};
use crate::repo::ecosystems::MANAGERS;
use crate::repo::{History, Known, Moves, Repo, Symbols, Unknown, When};

/// What became of one claim.
#[derive(Clone)]
pub struct ClaimResult {
    pub file: Rc<Source>,
    /// Only other agents than the current one read the file.
    pub is_for_others: bool,
    index: usize,
    context: Context,
    pub proof: Proof,
    pub diagnostic: Option<Diagnostic>,
    pub evidence: Option<Evidence>,
    pub decision: Decision,
    /// More history might have proved it false; why there is no more, and the cure.
    gap: Option<String>,
}

impl ClaimResult {
    pub fn claim(&self) -> &Claim {
        &self.file.claims()[self.index]
    }

    pub fn binding(&self) -> Binding {
        let found =
            self.diagnostic.as_ref().map_or(Binding::Exact, |diagnostic| diagnostic.binding);
        self.context.binding.and(found)
    }

    /// Whether it is an error, or history shows that the project lost what the claim names.
    pub fn is_falsehood(&self) -> bool {
        let has_a_loss = matches!(self.proof, Proof::WentStale(_) | Proof::NeverHeld(Some(_)));
        match self.decision.level {
            Level::Error => true,
            Level::Warning => has_a_loss && !self.claim().kind.is_measure(),
            Level::Hint | Level::Nothing => false,
        }
    }

    /// The verdict by another account, from a check that knows more than the oracle did.
    pub fn revised(&self, diagnostic: Diagnostic) -> Self {
        let proof = match &self.proof {
            Proof::Holds | Proof::Unknown(_) => Proof::NeverHeld(None),
            failure => failure.clone(),
        };
        let decision = decide(self.context, &proof, Some(&diagnostic));
        Self { proof, diagnostic: Some(diagnostic), decision, ..self.clone() }
    }

    /// What stood in the way of a proof, if the user can do something about it.
    pub fn obstacle(&self) -> Option<String> {
        match &self.proof {
            Proof::Unknown(Unknown::Unseen(_) | Unknown::Vague(_)) => None,
            Proof::Unknown(unknown) => Some(unknown.to_string()),
            _ => self.gap.clone(),
        }
    }

    /// The id of the check that speaks for it.
    pub fn check(&self) -> &'static str {
        self.diagnostic
            .as_ref()
            .map_or_else(|| check_of(self.claim()), |diagnostic| diagnostic.check)
    }
}

/// The check that a claim is made for.
pub fn check_of(claim: &Claim) -> &'static str {
    match &claim.kind {
        ClaimKind::Path(path) | ClaimKind::Line(path, _) | ClaimKind::Anchor(path, _) => {
            check_for(path.origin)
        }
        ClaimKind::Glob(_) => "missing-path",
        ClaimKind::Import(_) => "dead-import",
        ClaimKind::Task(_) => "dead-command",
        ClaimKind::Symbol(_) => "missing-symbol",
        ClaimKind::Extension(..) => "missing-skill",
        ClaimKind::Version(_) => "version-mismatch",
        ClaimKind::Count(_) => "stale-number",
        ClaimKind::Sequence(_) => "stale-sequence",
        ClaimKind::Wiring(claim) => wiring::check_for(claim.need),
    }
}

/// Picks the claims to judge.
pub type Filter<'f> = &'f dyn Fn(&Source, &Claim) -> bool;

pub struct Prover<'a> {
    history: History<'a>,
    moves: Moves,
    manifests: Manifests,
    anchors: Anchors,
    past_citations: PastCitations,
    wants_hints: bool,
}

impl<'a> Prover<'a> {
    pub fn new(repo: &'a Repo, wants_hints: bool) -> Self {
        Self {
            history: History::new(repo),
            moves: Moves::default(),
            manifests: Manifests::default(),
            anchors: Anchors::default(),
            past_citations: PastCitations::default(),
            wants_hints,
        }
    }

    /// Whether any proof of a claim could be reported. The others need not be tried.
    pub fn may_report(&self, file: &Source, claim: &Claim) -> bool {
        if !file.owner_at(claim.span.start).describes_the_project() {
            return false;
        }
        let can_move = matches!(
            claim.kind,
            ClaimKind::Path(_)
                | ClaimKind::Import(_)
                | ClaimKind::Extension(..)
                | ClaimKind::Wiring(_)
        );
        claim.stance >= Stance::Hedged
            || claim.stance > Stance::Void && (can_move || self.wants_hints)
    }

    pub fn judge(&self, files: &[AgentFile], is_wanted: Filter) -> Vec<ClaimResult> {
        // Reading a file's claims takes time too.
        let in_time = || files.iter().take_while(|_| self.history.in_time().is_ok());
        let wanted = in_time()
            .map(|it| &it.source)
            .flat_map(|file| file.claims().iter().filter(|it| is_wanted(file, it)));
        let cited = wanted.filter_map(|claim| match &claim.kind {
            ClaimKind::Symbol(symbol) => Some(symbol),
            _ => None,
        });
        let symbols = super::symbol::search_for(&self.history, &cited.collect::<Vec<_>>());
        let results =
            in_time().flat_map(|file| self.judge_file(file, is_wanted, &symbols)).collect();
        symbols.save();
        self.history.save();
        results
    }

    /// What a claimed task runs, where one manifest settles that.
    pub fn recipe(&self, result: &ClaimResult) -> Option<Definition> {
        let ClaimKind::Task(task) = &result.claim().kind else { return None };
        let oracle = TaskOracle::new(&result.file, result.claim(), task, &self.manifests);
        // What stands in the way is in the verdict already.
        let definition = oracle.definition(&*self.history.files(When::Now)).ok()??;
        let is_a_task = task.runner != MANAGERS.id;
        (is_a_task && !definition.body.trim().is_empty()).then_some(definition)
    }

    fn judge_file(
        &self,
        agent_file: &AgentFile,
        is_wanted: Filter,
        symbols: &Symbols,
    ) -> Vec<ClaimResult> {
        let AgentFile { source: file, is_linked, is_for_others } = agent_file;
        let now = self.history.files(When::Now);
        let claims = file.claims().iter().enumerate().filter(|(_, claim)| is_wanted(file, claim));
        let asked: Vec<_> = claims
            // A doc's pictures are for people: no agent is sent wrong by one that is missing.
            .filter(|(_, claim)| {
                let is_link =
                    matches!(&claim.kind, ClaimKind::Path(it) if it.origin == Origin::Link);
                !(*is_linked && is_link && file.doc.is_in_image(claim.span.start))
            })
            .map(|(index, claim)| {
                let oracle = self.oracle(agent_file, claim, symbols);
                let fit = self.history.in_time().and_then(|()| oracle.ask(&*now));
                // An oracle may have taken a read that was cut short for an answer.
                let fit = self.history.in_time().and(fit);
                (index, claim, oracle, fit)
            })
            .collect();
        let in_doubt = asked.iter().filter_map(|(_, claim, _, fit)| match fit {
            Ok(fit) if *fit != Fit::Holds => Some(wording::of(file, claim, *fit)),
            _ => None,
        });
        let wordings = Wordings::new(&self.history, file, in_doubt.collect());

        let mut results = Vec::new();
        for (index, claim, oracle, fit) in asked {
            let was_searched = fit.as_ref().is_ok_and(|fit| *fit != Fit::Holds);
            let proof = match fit {
                Ok(Fit::Holds) => Proof::Holds,
                Ok(_) if self.history.in_time().is_err() => Proof::Unknown(Unknown::OutOfTime),
                Ok(fit) => {
                    let words = wording::of(file, claim, fit);
                    let was_said = &|commit| wordings.was_said(words, commit);
                    let is_untracked = !self.history.repo.is_committed(&file.name);
                    prove(&self.history, &*oracle, fit, &Age { was_said, is_untracked })
                }
                Err(unknown) => Proof::Unknown(unknown),
            };
            let mut explained = self.explain(&*oracle, &proof);
            if was_searched {
                explained = self.history.in_time().and(explained);
            }
            let (proof, diagnostic, evidence) = match explained {
                Ok(Some((diagnostic, evidence))) => (proof, Some(diagnostic), evidence),
                Ok(None) => (proof, None, None),
                Err(unknown) => (Proof::Unknown(unknown), None, None),
            };
            let context = Context::of(agent_file, claim);
            let decision = decide(context, &proof, diagnostic.as_ref());
            let is_unproved = proof == Proof::NeverHeld(None) && decision.level < Level::Error;
            let gap = if is_unproved && needs_history(claim) { self.history.gap() } else { None };
            results.push(ClaimResult {
                file: Rc::clone(file),
                is_for_others: *is_for_others,
                index,
                context,
                proof,
                diagnostic,
                evidence,
                decision,
                gap,
            });
        }
        results
    }

    fn oracle<'o>(
        &'o self,
        agent_file: &'o AgentFile,
        claim: &'o Claim,
        symbols: &'o Symbols<'o>,
    ) -> Box<dyn Oracle + 'o> {
        let (history, moves, wants_hints) = (&self.history, &self.moves, self.wants_hints);
        let file = &*agent_file.source;
        match &claim.kind {
            ClaimKind::Path(path) => {
                let locator = Locator::new(file, path);
                let may_be_foreign = agent_file.is_linked || file.role.is_portable;
                Box::new(PathOracle {
                    history,
                    past_citations: &self.past_citations,
                    moves,
                    claim,
                    locator,
                    wants_hints,
                    may_be_foreign,
                })
            }
            ClaimKind::Glob(pattern) => Box::new(GlobOracle::new(
                history,
                file,
                pattern,
                agent_file.is_linked || file.role.is_portable,
            )),
            ClaimKind::Line(path, line) => {
                Box::new(LineOracle { locator: Locator::new(file, path), line: *line })
            }
            ClaimKind::Anchor(path, anchor) => {
                let locator = Locator::new(file, path);
                Box::new(AnchorOracle { locator, anchor, known: &self.anchors })
            }
            ClaimKind::Import(written) => {
                Box::new(ImportOracle { history, moves, file, claim, written })
            }
            ClaimKind::Symbol(symbol) => {
                Box::new(SymbolOracle::new(history, symbols, symbol, wants_hints))
            }
            ClaimKind::Task(task) => command::oracle(history, file, claim, task, &self.manifests),
            ClaimKind::Extension(kind, name) => {
                Box::new(ExtensionOracle { history, moves, file, claim, kind: *kind, name })
            }
            ClaimKind::Version(version) => {
                Box::new(VersionOracle::new(file, claim, version, &self.manifests))
            }
            ClaimKind::Count(count) => {
                Box::new(CountOracle { locator: Locator::new(file, &count.of), count })
            }
            ClaimKind::Sequence(sequence) => Box::new(SequenceOracle { file, claim, sequence }),
            ClaimKind::Wiring(wiring) => {
                Box::new(WiringOracle { history, moves, file, claim, wiring })
            }
        }
    }

    /// The oracle's account of a proof, with its evidence.
    fn explain(
        &self,
        oracle: &dyn Oracle,
        proof: &Proof,
    ) -> Known<Option<(Diagnostic, Option<Evidence>)>> {
        let now = self.history.files(When::Now);
        if let Proof::WentStale(change) | Proof::NeverHeld(Some(change)) = proof {
            let evidence = self.history.evidence(*change);
            let (before, after) = (When::At(change.before), change.after);
            let (before, after) = (self.history.files(before), self.history.files(after));
            let change =
                Break { before: &*before, after: &*after, now: &*now, when: &evidence.when() };
            let diagnostic = match proof {
                Proof::WentStale(_) => oracle.went_stale(&change)?,
                _ => oracle.lost_earlier(&change)?,
            };
            if let Some(diagnostic) = diagnostic {
                let evidence = Evidence { path: diagnostic.path.clone(), ..evidence };
                return Ok(Some((diagnostic, Some(evidence))));
            }
        }
        let Proof::NeverHeld(_) = proof else { return Ok(None) };
        Ok(oracle.never_held(&*now)?.map(|diagnostic| {
            let evidence = diagnostic.path.as_deref().map(Evidence::in_file);
            (diagnostic, evidence)
        }))
    }
}

/// Whether a claim is plain enough that lacking the history to judge it is worth telling.
fn needs_history(claim: &Claim) -> bool {
    claim.stance >= Stance::Hedged
        && match &claim.kind {
            ClaimKind::Path(path) => !path.is_bare_word() && path.origin != Origin::Prose,
            ClaimKind::Symbol(_) => true,
            _ => false,
        }
}
