//! Cursor.

use super::Peer;

pub const PEER: Peer =
    Peer { name: "Cursor", files: &[".cursorrules"], rule_dirs: &[".cursor/rules"] };
