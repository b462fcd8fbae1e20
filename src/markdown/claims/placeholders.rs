//! What one citation of a folder says about the others in its file.
//!
//! `plans/<topic>.md` gives `plans/` a placeholder child. Git keeps no empty folder, so such a one
//! comes and goes with its files.

use std::collections::HashSet;

use super::claim::{Claim, ClaimKind, PathClaim};
use super::paths::has_placeholder;
use crate::base::paths;

pub(super) fn mark_folders(claims: &mut [Claim]) {
    let whole = |cited: &PathClaim| paths::join(&cited.within, &cited.path).unwrap_or_default();
    let (mut folders, mut dirs) = (HashSet::new(), HashSet::new());
    for cited in claims.iter().filter_map(Claim::path) {
        if cited.is_dir {
            dirs.insert(cited.path.clone());
        }
        if cited.has_placeholder_child {
            folders.insert(whole(cited));
        } else if cited.is_nested() && has_placeholder(paths::name(&cited.path)) {
            folders.insert(paths::parent(&whole(cited)).to_owned());
        }
    }
    for claim in claims {
        if let ClaimKind::Path(cited) = &mut claim.kind {
            cited.has_placeholder_child = !folders.is_empty() && folders.contains(&whole(cited));
            cited.is_cited_as_dir = dirs.contains(&cited.path);
        }
    }
}
