//! What came of one claim.

use std::rc::Rc;

use super::decide::{Context, Decision, Level, decide};
use super::diagnostic::Diagnostic;
use super::locate::check_for;
use super::oracles::check_for_need;
use super::prove::Proof;
use crate::base::finding::Evidence;
use crate::markdown::claims::{Binding, Claim, ClaimKind};
use crate::project::Source;
use crate::repo::Unknown;

#[derive(Clone)]
pub struct ClaimResult {
    pub file: Rc<Source>,
    /// Only other agents than the current one read the file.
    pub is_for_others: bool,
    pub(super) index: usize,
    pub(super) context: Context,
    pub proof: Proof,
    pub diagnostic: Option<Diagnostic>,
    pub evidence: Option<Evidence>,
    pub decision: Decision,
    /// More history might have proved it false; why there is no more, and the cure.
    pub(super) gap: Option<String>,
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
        match self.decision.level {
            Level::Error => true,
            Level::Warning => self.proof.change().is_some() && !self.claim().kind.is_measure(),
            Level::Hint | Level::Nothing => false,
        }
    }

    /// The result with another diagnostic, from a check that knows more than the oracle did.
    pub fn revised(&self, diagnostic: Diagnostic) -> Self {
        let proof = match &self.proof {
            Proof::Holds | Proof::Unknown(_) => Proof::NeverHeld(None),
            failure => failure.clone(),
        };
        let decision = decide(self.context, &proof, Some(&diagnostic));
        Self { proof, diagnostic: Some(diagnostic), decision, ..self.clone() }
    }

    /// What prevented a proof, if the user can do something about it.
    pub fn obstacle(&self) -> Option<String> {
        match &self.proof {
            Proof::Unknown(Unknown::Unseen(_) | Unknown::Vague(_)) => None,
            Proof::Unknown(unknown) => Some(unknown.to_string()),
            _ => self.gap.clone(),
        }
    }

    /// The id of the check that reports it.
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
        ClaimKind::Wiring(claim) => check_for_need(claim.need),
    }
}
