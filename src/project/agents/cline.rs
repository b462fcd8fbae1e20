//! Cline.

use super::Peer;

pub const PEER: Peer = Peer { name: "Cline", files: &[".clinerules"], rule_dirs: &[".clinerules"] };
