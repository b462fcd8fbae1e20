//! Hashes of values.

use std::hash::{Hash, Hasher};

use sha2::{Digest, Sha256};
use siphasher::sip::SipHasher13;

/// For the cache and the state, which stay on one machine.
pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = SipHasher13::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// [`hash`] in hexadecimal.
pub fn digest(value: &impl Hash) -> String {
    format!("{:016x}", hash(value))
}

/// For files that are shared: the same on every machine and in every version.
pub fn fingerprint(text: &str) -> String {
    Sha256::digest(text)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}
