//! Whether a claim holds, since when it has not, and what to make of that.

mod manifests;
mod oracle;
mod task;
mod version;

pub use manifests::Manifests;
pub use oracle::{Account, Break, Fit, Grounds, Oracle};
pub use task::TaskOracle;
pub use version::VersionOracle;
