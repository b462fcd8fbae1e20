//! Gemini.

use super::Peer;

pub const PEER: Peer = Peer {
    name: "Gemini",
    files: &["GEMINI.md", ".gemini/GEMINI.md", ".gemini/styleguide.md"],
    rule_dirs: &[],
};
