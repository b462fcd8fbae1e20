//! Whether a claim holds, since when it has not, and what to make of that.

mod oracle;

pub use oracle::{Account, Break, Fit, Grounds, Oracle};
