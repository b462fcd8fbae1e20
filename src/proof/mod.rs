//! Whether a claim holds, since when it has not, and what to make of that.
//!
//! An oracle resolves a claim to a [`Probe`], which can be tested on any files. `prove` finds in
//! history when a probe began to fail, the oracle describes that, and `decide` sets the severity.

mod cache;
mod change;
mod decide;
mod diagnostic;
mod locate;
mod oracles;
mod probe;
mod prove;
mod prover;
mod result;
mod wording;

pub use decide::{Decision, Level, Offer};
pub use diagnostic::Diagnostic;
pub use locate::Locator;
pub use prove::{Age, Proof, search};
pub use prover::Prover;
pub use result::{ClaimResult, check_of};
pub use wording::Wordings;
