//! Reviews: a reader's verdicts on the statements that no check can prove, and their evidence.
//!
//! A verdict holds until its quote changes or, if it has none, until a change touches the
//! statement.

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

pub use ledger::{Ledger, ReviewStatus, Reviewed};
pub use record::{EVIDENCE_DIR, Judgement, reviewed_files};
pub use watch::Quotes;
