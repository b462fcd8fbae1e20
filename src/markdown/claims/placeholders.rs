//! Folders that are cited with a placeholder child, as `plans/` is in `plans/<topic>.md`.
//!
//! Git keeps no empty folder, so such a one comes and goes with its files.

use std::collections::HashSet;

use super::claim::{Claim, ClaimKind, PathClaim};
use super::paths::has_placeholder;
use crate::base::paths;

/// Marks every citation of a folder that one citation gives a placeholder child.
pub(super) fn mark_folders(claims: &mut [Claim]) {
    let whole = |cited: &PathClaim| paths::join(&cited.within, &cited.path).unwrap_or_default();
    let mut folders = HashSet::new();
    for cited in claims.iter().filter_map(Claim::path) {
        if cited.has_placeholder_child {
            folders.insert(whole(cited));
        } else if cited.is_nested() && has_placeholder(paths::name(&cited.path)) {
            folders.insert(paths::parent(&whole(cited)).to_owned());
        }
    }
    if folders.is_empty() {
        return;
    }
    for claim in claims {
        if let ClaimKind::Path(cited) = &mut claim.kind {
            cited.has_placeholder_child = folders.contains(&whole(cited));
        }
    }
}
