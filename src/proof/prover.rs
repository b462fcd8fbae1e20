//! Takes the claims of some files through oracle, proof and decision.

use std::cell::RefCell;
use std::rc::Rc;

use once_cell::unsync::OnceCell;

use super::cache::ProofCache;
use super::change::{Break, BreakCache};
use super::decide::{Context, Level, decide};
use super::diagnostic::Diagnostic;
use super::oracles::{self, Oracle, Recipe, Resolution, Site};
use super::probe::{Parsed, Probe};
use super::prove::{Age, Proof, Search};
use super::result::ClaimResult;
use super::wording::{self, Wordings};
use crate::base::finding::Evidence;
use crate::base::store::hash;
use crate::markdown::claims::{Claim, ClaimKind, Origin, Stance};
use crate::project::{AgentFile, Source, read_claims};
use crate::repo::{History, Known, Names, Repo, When};

/// Picks the claims to judge.
pub type Filter<'f> = &'f dyn Fn(&Source, &Claim) -> bool;

/// What it has learned of history is cached when it is dropped.
pub struct Prover<'a> {
    history: History<'a>,
    parsed: Parsed,
    breaks: BreakCache,
    proofs: OnceCell<RefCell<ProofCache<'a>>>,
    wants_hints: bool,
}

impl Drop for Prover<'_> {
    fn drop(&mut self) {
        self.history.save();
        if let Some(proofs) = self.proofs.get() {
            proofs.borrow().save();
        }
    }
}

/// A proof, with what is wrong and the evidence for it.
type Outcome = (Proof, Option<(Diagnostic, Option<Evidence>)>);

impl<'a> Prover<'a> {
    pub fn new(repo: &'a Repo, wants_hints: bool) -> Self {
        Self {
            history: History::new(repo),
            parsed: Parsed::default(),
            breaks: BreakCache::default(),
            proofs: OnceCell::new(),
            wants_hints,
        }
    }

    /// Whether any proof of a claim could be reported. The others need not be tried.
    pub fn may_report(&self, file: &Source, claim: &Claim) -> bool {
        if claim.path().is_some_and(oracles::is_only_a_word)
            || !file.owner_at(claim.span.start).describes_the_project()
        {
            return false;
        }
        let can_move = matches!(
            claim.kind,
            ClaimKind::Path(_)
                | ClaimKind::Import(_)
                | ClaimKind::Task(_)
                | ClaimKind::Extension(..)
                | ClaimKind::Wiring(_)
        );
        claim.stance >= Stance::Hedged
            || claim.stance > Stance::Void && (can_move || self.wants_hints)
    }

    pub fn judge(&self, files: &[AgentFile], is_wanted: Filter) -> Vec<ClaimResult> {
        read_claims(files, &self.history.repo.env.deadline);
        let in_time = || files.iter().take_while(|_| self.history.in_time().is_ok());
        let mut cited = Vec::new();
        for file in in_time().map(|it| &it.source) {
            for claim in file.claims() {
                if let ClaimKind::Symbol(symbol) = &claim.kind
                    && is_wanted(file, claim)
                {
                    cited.push(symbol.name.clone());
                }
            }
        }
        let names = Names::new(self.history, cited);
        let results = in_time().flat_map(|file| self.judge_file(file, is_wanted, &names)).collect();
        names.save();
        // Every name that is nowhere is among the results that hints and reviews are made of.
        if self.wants_hints {
            self.history.repo.depend_on_code();
        }
        results
    }

    /// What a claimed task runs, where one manifest settles that.
    pub fn recipe(&self, result: &ClaimResult) -> Option<Recipe> {
        let ClaimKind::Task(task) = &result.claim().kind else { return None };
        // Any error is in the result already.
        oracles::recipe(&result.file, task, &*self.history.files(When::Now), &self.parsed).ok()?
    }

    fn judge_file(&self, given: &AgentFile, is_wanted: Filter, names: &Names) -> Vec<ClaimResult> {
        let (file, now) = (&given.source, self.history.files(When::Now));
        let mut resolved = Vec::new();
        for (index, claim) in file.claims().iter().enumerate() {
            if !is_wanted(file, claim) || given.is_linked && is_picture(file, claim) {
                continue;
            }
            let site = Site {
                file,
                claim,
                may_be_foreign: given.is_linked || file.role.is_portable,
                wants_hints: self.wants_hints,
                repo: self.history.repo,
                now: &*now,
                parsed: &self.parsed,
                names,
            };
            let oracle = site.oracle();
            resolved.push((index, site, self.in_time(|| oracle.resolve()), oracle));
        }
        let failing = resolved.iter().filter_map(|(_, site, resolution, _)| {
            wording::of(file, site.claim, resolution.as_ref().ok()?)
        });
        let wordings = Wordings::new(&self.history, file, failing.collect());

        let mut results = Vec::new();
        for (index, site, resolution, oracle) in resolved {
            let outcome = match resolution {
                Ok(Resolution::Holds) => Ok((Proof::Holds, None)),
                Ok(failure) => self.in_time(|| self.explain(site, &*oracle, &failure, &wordings)),
                Err(unknown) => Err(unknown),
            };
            let (proof, found) = outcome.unwrap_or_else(|unknown| (Proof::Unknown(unknown), None));
            let (diagnostic, evidence) = found.unzip();
            let context = Context::of(given, site.claim);
            let decision = decide(context, &proof, diagnostic.as_ref());
            let is_unproved = proof == Proof::NeverHeld(None) && decision.level < Level::Error;
            let has_gap = is_unproved && needs_history(site.claim);
            results.push(ClaimResult {
                file: Rc::clone(file),
                is_for_others: given.is_for_others,
                index,
                context,
                proof,
                diagnostic,
                evidence: evidence.flatten(),
                decision,
                gap: if has_gap { self.history.gap() } else { None },
            });
        }
        results
    }

    /// Discards a result that came after the deadline, since it may rest on a read that was cut short.
    fn in_time<T>(&self, work: impl FnOnce() -> Known<T>) -> Known<T> {
        self.history.in_time()?;
        let result = work();
        self.history.in_time().and(result)
    }

    fn explain(
        &self,
        site: Site,
        oracle: &dyn Oracle,
        resolution: &Resolution,
        wordings: &Wordings,
    ) -> Known<Outcome> {
        let (Resolution::Fails(probe) | Resolution::Ambiguous(probe), Some(words)) =
            (resolution, wording::of(site.file, site.claim, resolution))
        else {
            return Ok((Proof::Holds, None));
        };
        let (proof, holder) = self.prove(site, probe, words, wordings)?;
        let went_stale = matches!(proof, Proof::WentStale(_));
        if !went_stale && matches!(resolution, Resolution::Ambiguous(_)) {
            return Ok((Proof::Holds, None));
        }
        if let Some(change) = proof.change() {
            let (history, evidence) = (wordings.history()?, self.history.evidence(change));
            let diagnostic = oracle.diagnose(Some(&Break {
                before: &*history.files(When::At(change.before)),
                after: &*history.files(change.after),
                when: evidence.when(),
                precedes_text: !went_stale,
                holder: holder.as_deref(),
                change,
                history,
                cache: &self.breaks,
            }))?;
            if let Some(diagnostic) = diagnostic {
                let evidence = Evidence { path: diagnostic.path.clone(), ..evidence };
                return Ok((proof, Some((diagnostic, Some(evidence)))));
            }
        }
        let diagnostic = if went_stale { None } else { oracle.diagnose(None)? };
        let evidence = diagnostic.as_ref().and_then(|it| it.path.as_deref()).map(Evidence::in_file);
        Ok((proof, diagnostic.map(|diagnostic| (diagnostic, evidence))))
    }

    /// From the cache if it is there. For a name, also the file that it left.
    fn prove(
        &self,
        site: Site,
        probe: &Probe,
        words: &str,
        wordings: &Wordings,
    ) -> Known<(Proof, Option<String>)> {
        let is_empty = matches!(probe, Probe::Path(path) if path.is_empty());
        if is_empty || self.history.repo.head().is_none() {
            return Ok((Proof::NeverHeld(None), None));
        }
        let key = hash(&(probe, words, &site.file.name, &site.file.role.moved_from));
        let cache = self.proofs.get_or_init(|| RefCell::new(ProofCache::load(self.history)));
        if let Some(known) = cache.borrow().get(key) {
            return Ok(known);
        }
        let is_untracked = !self.history.repo.is_committed(&site.file.name);
        let age = Age { was_said: &|commit| wordings.was_said(words, commit), is_untracked };
        let history = wordings.history()?;
        let search = Search { history, age, wordings, parsed: &self.parsed, names: site.names };
        let (proof, holder) = self.in_time(|| search.prove(probe))?;
        cache.borrow_mut().insert(key, &proof, holder.clone());
        Ok((proof, holder))
    }
}

/// A linked document's pictures are for people, and mislead no agent if they are missing.
fn is_picture(file: &Source, claim: &Claim) -> bool {
    claim.path().is_some_and(|path| path.origin == Origin::Link)
        && file.doc.is_in_image(claim.span.start)
}

/// Whether the user should be told that history was lacking to judge a claim.
fn needs_history(claim: &Claim) -> bool {
    claim.stance >= Stance::Hedged
        && match &claim.kind {
            ClaimKind::Path(path) => !path.is_bare_word() && path.origin != Origin::Prose,
            ClaimKind::Symbol(_) => true,
            _ => false,
        }
}
