//! What no program can prove: statements that a reader has judged, and the evidence for each.
//!
//! The reader judges once and quotes the code. From then on only the quote is watched.

pub mod intake;
pub mod leads;
mod ledger;
pub mod queue;
mod quotes;
mod record;
pub mod since;
pub mod touch;
mod watch;

pub use ledger::{Ledger, Reviewed, Standing};
pub use record::{EVIDENCE_DIR, Judgement};
pub use watch::Quotes;
