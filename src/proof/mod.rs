//! Whether a claim holds, since when it has not, and what to make of that.
//!
//! Each kind of claim has an oracle. The rest is shared: `prove` searches history, and `decide`
//! turns its result into an error, a warning, a hint or nothing.

mod anchor;
mod bundled;
mod citations;
mod command;
mod count;
mod decide;
mod extension;
mod foreign;
mod glob;
mod import;
mod input;
mod line;
mod locate;
mod manifests;
mod oracle;
mod path;
mod prove;
mod prover;
mod sequence;
mod siblings;
mod suspicion;
mod symbol;
mod task;
mod version;
mod wiring;
mod wording;

pub use decide::{Decision, Level, Offer};
pub use locate::Locator;
pub use oracle::{Break, Diagnostic, Fit, Oracle};
pub use prove::{Age, Proof, prove};
pub use prover::{ClaimResult, Prover, check_of};
pub use wording::Wordings;
