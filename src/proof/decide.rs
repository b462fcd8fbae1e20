//! From a proof to a finding: the one table that sets the severity, and says whether a fix is safe.

use super::diagnostic::Diagnostic;
use super::prove::Proof;
use crate::markdown::claims::{Binding, Claim, Stance};
use crate::project::{AgentFile, Owner};

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Nothing,
    /// Shown only on request.
    Hint,
    Warning,
    Error,
}

/// What becomes of a diagnostic's edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    Nothing,
    /// A person has to confirm it.
    Suggestion,
    SafeFix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub level: Level,
    pub offer: Offer,
    pub reason: &'static str,
}

/// Where and how a claim is made.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub binding: Binding,
    pub stance: Stance,
    pub may_be_misread: bool,
    /// It is a count, a size or a line number.
    pub is_measure: bool,
    pub owner: Owner,
    /// The file may have been written for another project, or for any.
    pub is_portable: bool,
    /// The instructions only point to the file.
    pub is_linked: bool,
}

impl Context {
    pub fn of(agent_file: &AgentFile, claim: &Claim) -> Self {
        Self {
            binding: claim.binding,
            stance: claim.stance,
            may_be_misread: claim.may_be_misread,
            is_measure: claim.kind.is_measure(),
            owner: agent_file.source.owner_at(claim.span.start),
            is_portable: agent_file.source.role.is_portable,
            is_linked: agent_file.is_linked,
        }
    }

    /// Why nothing is reported of such a claim, whatever its proof.
    fn exemption(&self) -> Option<&'static str> {
        match self.owner {
            Owner::Upstream => {
                Some("it was installed from elsewhere, and is not about this project")
            }
            Owner::Record => Some("a dated report or plan speaks of the past"),
            _ if self.stance == Stance::Void => Some("text in such a place claims nothing"),
            _ => None,
        }
    }
}

pub fn decide(context: Context, proof: &Proof, diagnostic: Option<&Diagnostic>) -> Decision {
    let nothing = |reason| Decision { level: Level::Nothing, offer: Offer::Nothing, reason };
    if let Some(reason) = context.exemption() {
        return nothing(reason);
    }
    let went_stale = match proof {
        Proof::Holds => return nothing("it is true"),
        Proof::Unknown(_) => return nothing("what cannot be known is never a fault"),
        Proof::WentStale(_) => true,
        Proof::NeverHeld(_) => false,
    };
    let Some(diagnostic) = diagnostic else {
        return nothing("nothing shows that the words mean something of this project's");
    };
    let binding = context.binding.and(diagnostic.binding);
    let (mut level, mut reason) = by_table(binding, context.stance, went_stale, diagnostic);
    let mut lower = |most: Level, why: &'static str| {
        if most < level {
            (level, reason) = (most, why);
        }
    };
    if let Some(doubt) = diagnostic.doubt {
        lower(Level::Hint, doubt);
    }
    let may_be_foreign = context.is_portable || context.is_linked;
    if may_be_foreign && *proof == Proof::NeverHeld(None) && !diagnostic.is_intrinsic {
        lower(Level::Hint, "a file of this kind may speak of another project");
    }
    if context.is_linked && context.is_measure {
        lower(Level::Hint, "a figure that has drifted in a linked file misleads few");
    } else if context.is_linked {
        lower(Level::Warning, "the instructions only point to this file");
    }
    if context.owner == Owner::MarkedBlock {
        lower(Level::Warning, "a tool writes this block");
    }

    // An error is exact and in a file that an agent is given. A linked one may tell of the past.
    let is_safe = level == Level::Error
        && !context.may_be_misread
        && context.owner == Owner::Maintainer
        && (went_stale || diagnostic.fixes_syntax);
    // "Never create `a.js`" with the file's new name would say something else.
    let would_invert = matches!(context.stance, Stance::Negated | Stance::Past);
    let offer = if diagnostic.edit.is_none() || would_invert {
        Offer::Nothing
    } else if is_safe {
        Offer::SafeFix
    } else {
        Offer::Suggestion
    };
    Decision { level, offer, reason }
}

fn by_table(
    binding: Binding,
    stance: Stance,
    went_stale: bool,
    diagnostic: &Diagnostic,
) -> (Level, &'static str) {
    use Binding::{Exact, Inferred};
    use Stance::{Asserted, Hedged};
    match (binding, stance, went_stale) {
        (Exact, Asserted | Hedged, true) => (Level::Error, "it was true, and is no longer"),
        (Exact, Asserted, false) if diagnostic.is_closed_set => {
            (Level::Error, "it is stated as a fact, and cannot work")
        }
        (Exact, Asserted, false) => (Level::Warning, "it is stated as a fact, and was not true"),
        (Exact, Hedged, false) => (Level::Hint, "it is hedged, and was not true when written"),
        (Exact, _, true) if diagnostic.has_moved => {
            (Level::Warning, "it has moved, though the words may not need it to exist")
        }
        (Inferred(_), Asserted | Hedged, true) => {
            (Level::Warning, "what the words seem to mean was true, and is no longer")
        }
        (Inferred(_), Asserted | Hedged, false) => {
            (Level::Hint, "it was not true when written, so the words may mean something else")
        }
        (_, _, true) => (Level::Hint, "it is gone, but the words do not need it to exist"),
        (_, _, false) => (Level::Nothing, "the words do not say that it exists"),
    }
}

#[cfg(test)]
mod tests {
    use super::Level::{Error, Hint, Nothing, Warning};
    use super::*;
    use crate::base::finding::Edit;
    use crate::repo::{Change, Unknown, When};

    const NEVER: Proof = Proof::NeverHeld(None);
    const GUESS: Binding = Binding::Inferred("a guess");
    const PLAIN: Context = Context {
        binding: Binding::Exact,
        stance: Stance::Asserted,
        may_be_misread: false,
        is_measure: false,
        owner: Owner::Maintainer,
        is_portable: false,
        is_linked: false,
    };

    fn stale() -> Proof {
        Proof::WentStale(Change { before: "1".repeat(40).parse().unwrap(), after: When::Now })
    }

    fn gone() -> Diagnostic {
        Diagnostic { edit: Some(Edit::insert(0, "x")), ..Diagnostic::new("id", String::new()) }
    }

    fn moved() -> Diagnostic {
        Diagnostic { has_moved: true, ..gone() }
    }

    /// For a thing that moved, one that was deleted, one that a closed set never had, and one that
    /// an open set never had.
    fn levels(context: Context, adjust: fn(Diagnostic) -> Diagnostic) -> [Level; 4] {
        [(stale(), moved()), (stale(), gone()), (NEVER, gone().in_closed_set()), (NEVER, gone())]
            .map(|(proof, diagnostic)| decide(context, &proof, Some(&adjust(diagnostic))).level)
    }

    #[test]
    fn the_table_by_binding_and_stance() {
        let weak = ([Warning, Hint, Nothing, Nothing], [Hint, Hint, Nothing, Nothing]);
        for (stance, (exact, inferred)) in [
            (Stance::Asserted, ([Error, Error, Error, Warning], [Warning, Warning, Hint, Hint])),
            (Stance::Hedged, ([Error, Error, Hint, Hint], [Warning, Warning, Hint, Hint])),
            (Stance::Output, weak),
            (Stance::Example, weak),
            (Stance::Negated, weak),
            (Stance::Past, weak),
            (Stance::Void, ([Nothing; 4], [Nothing; 4])),
        ] {
            let context = Context { stance, ..PLAIN };
            assert_eq!(levels(context, |it| it), exact, "{stance:?}");
            assert_eq!(levels(Context { binding: GUESS, ..context }, |it| it), inferred);
            assert_eq!(levels(context, |it| it.inferred_if(true, "a search")), inferred);
        }
    }

    #[test]
    fn a_doubt_leaves_a_hint() {
        assert_eq!(levels(PLAIN, |it| it.doubted_if(true, "why")), [Hint; 4]);
    }

    #[test]
    fn the_owner_caps_the_level() {
        for (owner, expected) in [
            (Owner::Generator, [Error, Error, Error, Warning]),
            (Owner::MarkedBlock, [Warning; 4]),
            (Owner::Upstream, [Nothing; 4]),
            (Owner::Record, [Nothing; 4]),
        ] {
            assert_eq!(levels(Context { owner, ..PLAIN }, |it| it), expected, "{owner:?}");
        }
    }

    #[test]
    fn a_portable_or_a_linked_file_needs_history_or_a_fault_of_its_own() {
        let (portable, linked) =
            (Context { is_portable: true, ..PLAIN }, Context { is_linked: true, ..PLAIN });
        let own = |it| Diagnostic { is_intrinsic: true, ..it };
        assert_eq!(levels(portable, |it| it), [Error, Error, Hint, Hint]);
        assert_eq!(levels(portable, own), [Error, Error, Error, Warning]);
        assert_eq!(levels(linked, |it| it), [Warning, Warning, Hint, Hint]);
        assert_eq!(levels(linked, own), [Warning; 4]);
        assert_eq!(levels(Context { is_measure: true, ..linked }, |it| it), [Hint; 4]);
    }

    #[test]
    fn nothing_is_said_without_a_failure_and_an_account_of_it() {
        for proof in [Proof::Holds, Proof::Unknown(Unknown::OutOfTime)] {
            assert_eq!(decide(PLAIN, &proof, Some(&gone())).level, Nothing);
        }
        assert_eq!(decide(PLAIN, &stale(), None).level, Nothing);
    }

    #[test]
    fn a_fix_is_safe_only_if_every_condition_holds() {
        let offer = |context, proof, diagnostic| decide(context, &proof, Some(&diagnostic)).offer;
        for context in [PLAIN, Context { stance: Stance::Hedged, ..PLAIN }] {
            assert_eq!(offer(context, stale(), moved()), Offer::SafeFix);
        }
        let slip = Diagnostic { fixes_syntax: true, ..gone().in_closed_set() };
        assert_eq!(offer(PLAIN, NEVER, slip), Offer::SafeFix);

        for context in [
            Context { binding: GUESS, ..PLAIN },
            Context { stance: Stance::Example, ..PLAIN },
            Context { may_be_misread: true, ..PLAIN },
            Context { is_linked: true, ..PLAIN },
            Context { owner: Owner::Generator, ..PLAIN },
            Context { owner: Owner::MarkedBlock, ..PLAIN },
        ] {
            assert_eq!(offer(context, stale(), moved()), Offer::Suggestion, "{context:?}");
        }
        assert_eq!(offer(PLAIN, NEVER, moved()), Offer::Suggestion);
        assert_eq!(offer(PLAIN, stale(), moved().doubted_if(true, "why")), Offer::Suggestion);

        assert_eq!(offer(PLAIN, stale(), Diagnostic { edit: None, ..moved() }), Offer::Nothing);
        for stance in [Stance::Negated, Stance::Past] {
            assert_eq!(offer(Context { stance, ..PLAIN }, stale(), moved()), Offer::Nothing);
        }
    }
}
