//! Windsurf.

use super::Peer;

pub const PEER: Peer =
    Peer { name: "Windsurf", files: &[".windsurfrules"], rule_dirs: &[".windsurf/rules"] };
