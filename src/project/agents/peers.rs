//! The agents whose files are checked, though their loading is not modelled and they run no hooks.

use crate::base::paths;
use crate::markdown::frontmatter::Frontmatter;

pub struct Peer {
    pub files: &'static [&'static str],
    /// Every Markdown file below one of these is a rule.
    pub rule_dirs: &'static [&'static str],
    /// The key of a rule's frontmatter that says which files it is for.
    pub globs_key: &'static str,
    /// A key and a value with which a rule loads whatever its globs say.
    always: Option<(&'static str, &'static str)>,
}

pub const PEERS: &[Peer] = &[
    // Cline
    Peer {
        files: &[".clinerules"],
        rule_dirs: &[".clinerules", ".cline/rules"],
        globs_key: "paths",
        always: None,
    },
    // GitHub Copilot
    Peer {
        files: &[".github/copilot-instructions.md"],
        rule_dirs: &[".github/instructions"],
        globs_key: "applyTo",
        always: None,
    },
    // Cursor
    Peer {
        files: &[".cursorrules"],
        rule_dirs: &[".cursor/rules"],
        globs_key: "globs",
        always: Some(("alwaysApply", "true")),
    },
    // Gemini
    Peer {
        files: &["GEMINI.md", ".gemini/GEMINI.md", ".gemini/styleguide.md"],
        rule_dirs: &[],
        globs_key: "",
        always: None,
    },
    // Windsurf
    Peer {
        files: &[".windsurfrules"],
        rule_dirs: &[".windsurf/rules"],
        globs_key: "globs",
        always: Some(("trigger", "always_on")),
    },
];

impl Peer {
    pub fn has_rule(&self, path: &str) -> bool {
        paths::parents(path).any(|dir| self.rule_dirs.iter().any(|own| paths::ends_with(dir, own)))
    }

    /// Whether a path is one of its files, of its rules or of their directories.
    pub fn reads(&self, path: &str) -> bool {
        let mut own = self.files.iter().chain(self.rule_dirs);
        own.any(|name| paths::ends_with(path, name)) || self.has_rule(path)
    }

    /// The values that limit a rule to some files, as they are written.
    pub fn globs(&self, text: &str) -> Vec<String> {
        let Ok(front) = Frontmatter::read(text) else { return Vec::new() };
        let is_set =
            |(key, value)| front.string(key).is_some_and(|it| it.eq_ignore_ascii_case(value));
        if self.always.is_some_and(is_set) { Vec::new() } else { front.strings(self.globs_key) }
    }
}
