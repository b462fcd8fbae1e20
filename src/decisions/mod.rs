//! The log's life. These modules plan edits; `store` applies them.

pub mod lint;
