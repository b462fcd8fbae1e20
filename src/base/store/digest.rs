//! Names for values.

use std::hash::{DefaultHasher, Hash, Hasher};

/// A short name for a value, stable for one build of the program.
pub fn digest(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
