//! From a proof to a finding: the one table that says how sure we are.

use super::oracle::{Account, Grounds};
use super::prove::Proof;
use crate::claims::Stance;

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Nothing,
    /// Shown only on request.
    Hint,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub level: Level,
    /// The account's edit may be applied unseen.
    pub fix_is_safe: bool,
    pub reason: &'static str,
}

/// Where and how a claim is made.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub stance: Stance,
    /// The file may have been written for another project, or for any.
    pub is_portable: bool,
    /// The instructions only point to the file.
    pub is_linked: bool,
}

pub fn decide(context: Context, proof: &Proof, account: Option<&Account>) -> Decision {
    let Context { stance, is_portable, is_linked } = context;
    let nothing = |reason| Decision { level: Level::Nothing, fix_is_safe: false, reason };
    let went_stale = match proof {
        _ if stance == Stance::Void => return nothing("text in such a place claims nothing"),
        Proof::Holds => return nothing("it is true"),
        Proof::Unknown(_) => return nothing("what cannot be known is never a fault"),
        Proof::WentStale(_) => true,
        Proof::NeverHeld(_) => false,
    };
    let Some(account) = account else {
        return nothing("nothing shows that the words mean something of this project's");
    };
    let may_be_foreign =
        (is_portable || is_linked) && *proof == Proof::NeverHeld(None) && !account.is_intrinsic;
    let (most, reason) = match (stance, went_stale) {
        (Stance::Asserted | Stance::Hedged, true) => {
            (Level::Error, "it was true, and is no longer")
        }
        (Stance::Asserted, false) if may_be_foreign => {
            (Level::Hint, "a file of this kind may speak of another project")
        }
        (Stance::Asserted, false) => (Level::Error, "it is stated as a fact"),
        (Stance::Hedged, false) => (Level::Hint, "it is hedged, and was not true when written"),
        (_, true) if account.has_moved => (Level::Error, "whatever is said of it, it has moved"),
        (_, true) => (Level::Hint, "it is gone, but the words do not need it to exist"),
        (_, false) => return nothing("the words do not say that it exists"),
    };
    let (level, reason) = match account.grounds {
        Grounds::Suspicion if most > Level::Hint => {
            (Level::Hint, "it is odd, but not proved false")
        }
        Grounds::Likelihood if most > Level::Warning => (Level::Warning, reason),
        _ => (most, reason),
    };
    let undoes_the_break = went_stale && level == Level::Error;
    let is_safe = undoes_the_break || account.mends_syntax && level >= Level::Warning;
    let level = if is_linked { level.min(Level::Warning) } else { level };
    Decision { level, fix_is_safe: is_safe && account.edit.is_some(), reason }
}

#[cfg(test)]
mod tests {
    use super::Level::{Error, Hint, Nothing, Warning};
    use super::*;
    use crate::finding::Edit;
    use crate::repo::{Change, Unknown, When};

    fn decide(stance: Stance, proof: &Proof, account: Option<&Account>) -> Decision {
        super::decide(Context { stance, is_portable: false, is_linked: false }, proof, account)
    }

    #[test]
    fn a_portable_or_a_linked_file_needs_history_or_a_fault_of_its_own() {
        let (plain, own) =
            (account(Grounds::Proof), Account { is_intrinsic: true, ..account(Grounds::Proof) });
        for (is_linked, expected) in
            [(false, [Error, Hint, Error]), (true, [Warning, Hint, Warning])]
        {
            let context = Context { stance: Stance::Asserted, is_portable: !is_linked, is_linked };
            let cases = [(stale(), &plain), (NEVER, &plain), (NEVER, &own)];
            assert_eq!(
                cases.map(|(proof, it)| super::decide(context, &proof, Some(it)).level),
                expected
            );
        }
    }

    const NEVER: Proof = Proof::NeverHeld(None);

    fn stale() -> Proof {
        Proof::WentStale(Change { before: "1".repeat(40).parse().unwrap(), after: When::Now })
    }

    fn account(grounds: Grounds) -> Account {
        Account { edit: Some(Edit::insert(0, "x")), ..Account::new("id", grounds, String::new()) }
    }

    #[test]
    fn the_table_by_stance() {
        let (gone, moved) =
            (account(Grounds::Proof), Account { has_moved: true, ..account(Grounds::Proof) });
        for (stance, expected) in [
            (Stance::Asserted, [Error, Error, Error]),
            (Stance::Hedged, [Error, Error, Hint]),
            (Stance::Output, [Error, Hint, Nothing]),
            (Stance::Example, [Error, Hint, Nothing]),
            (Stance::Negated, [Error, Hint, Nothing]),
            (Stance::Past, [Error, Hint, Nothing]),
            (Stance::Void, [Nothing, Nothing, Nothing]),
        ] {
            let cases = [(stale(), &moved), (stale(), &gone), (NEVER, &moved)];
            let levels = cases.map(|(proof, account)| decide(stance, &proof, Some(account)).level);
            assert_eq!(levels, expected, "{stance:?}");
        }
    }

    #[test]
    fn weaker_grounds_cap_the_level() {
        for proof in [stale(), NEVER] {
            let level = |grounds| decide(Stance::Asserted, &proof, Some(&account(grounds))).level;
            assert_eq!([level(Grounds::Likelihood), level(Grounds::Suspicion)], [Warning, Hint]);
        }
    }

    #[test]
    fn nothing_is_said_without_a_failure_and_an_account_of_it() {
        let full = account(Grounds::Proof);
        for proof in [Proof::Holds, Proof::Unknown(Unknown::OutOfTime)] {
            assert_eq!(decide(Stance::Asserted, &proof, Some(&full)).level, Nothing);
        }
        assert_eq!(decide(Stance::Asserted, &stale(), None).level, Nothing);
    }

    #[test]
    fn a_fix_is_safe_where_it_undoes_a_break_or_mends_syntax() {
        let is_safe = |proof, account| decide(Stance::Asserted, &proof, Some(&account)).fix_is_safe;
        assert!(is_safe(stale(), account(Grounds::Proof)));
        assert!(is_safe(NEVER, Account { mends_syntax: true, ..account(Grounds::Proof) }));
        assert!(!is_safe(NEVER, account(Grounds::Proof)));
        assert!(!is_safe(stale(), account(Grounds::Likelihood)));
        assert!(!is_safe(stale(), Account { edit: None, ..account(Grounds::Proof) }));
    }
}
