//! What no program can prove: statements that a reader has judged, and the evidence for each.
//!
//! The reader judges once. From then on the program watches the quote or, without one, the words.

pub mod answer;
pub mod correction;
mod evidence;
pub mod intake;
pub mod last_change;
pub mod leads;
mod ledger;
pub mod notes;
mod preview;
pub mod prune;
pub mod queue;
mod quotes;
mod record;
pub mod rewording;
mod selection;
pub mod since;
pub mod touch;
mod watch;

pub use ledger::{Ledger, Reviewed, Standing};
pub use record::{EVIDENCE_DIR, Judgement, reviewed_files};
pub use watch::Quotes;
