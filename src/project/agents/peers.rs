//! The agents whose files are checked, though their loading is not modelled and they run no hooks.

use crate::base::paths;

pub struct Peer {
    pub files: &'static [&'static str],
    /// Every Markdown file below one of these is a rule.
    pub rule_dirs: &'static [&'static str],
}

pub const PEERS: &[Peer] = &[
    // Cline
    Peer { files: &[".clinerules"], rule_dirs: &[".clinerules"] },
    // GitHub Copilot
    Peer { files: &[".github/copilot-instructions.md"], rule_dirs: &[".github/instructions"] },
    // Cursor
    Peer { files: &[".cursorrules"], rule_dirs: &[".cursor/rules"] },
    // Gemini
    Peer { files: &["GEMINI.md", ".gemini/GEMINI.md", ".gemini/styleguide.md"], rule_dirs: &[] },
    // Windsurf
    Peer { files: &[".windsurfrules"], rule_dirs: &[".windsurf/rules"] },
];

impl Peer {
    pub fn has_rule(&self, path: &str) -> bool {
        paths::parents(path).any(|dir| self.rule_dirs.iter().any(|own| paths::ends_with(dir, own)))
    }
}
