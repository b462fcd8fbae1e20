//! GitHub Copilot.

use super::Peer;

pub const PEER: Peer = Peer {
    name: "GitHub Copilot",
    files: &[".github/copilot-instructions.md"],
    rule_dirs: &[".github/instructions"],
};
