//! The places that text can move to, and their names.

use std::collections::HashSet;

use crate::agents::claude::skills::SKILL_FILE;
use crate::paths;
use crate::project::{Project, Source, Visibility, is_instruction_name};

const SLUG_LIMIT: usize = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Loads with the files that its globs match.
    Rule,
    /// Loads with the files of its directory.
    Package,
    /// Its description loads at launch, and the rest on request.
    Skill,
    /// Is read where the index says so.
    Doc,
}

impl Kind {
    pub fn of(path: &str) -> Self {
        if paths::name(path) == SKILL_FILE {
            Self::Skill
        } else if paths::parents(path).any(|dir| paths::ends_with(dir, ".claude/rules")) {
            Self::Rule
        } else if is_instruction_name(paths::name(path)) {
            Self::Package
        } else {
            Self::Doc
        }
    }
}

pub struct Homes<'a> {
    project: &'a Project,
    source: &'a Source,
    /// The project has files for Claude Code, rather than only for the readers of AGENTS.md.
    is_for_claude: bool,
    taken: HashSet<String>,
}

impl<'a> Homes<'a> {
    pub fn new(project: &'a Project, source: &'a Source) -> Self {
        let has = |name| {
            project
                .repo()
                .kind(&project.repo().absolute(&paths::child(source.home(), name)))
                .is_some()
        };
        let is_for_claude = paths::name(&source.name) != "AGENTS.md"
            || has("CLAUDE.md")
            || has(".claude/CLAUDE.md");
        Self { project, source, is_for_claude, taken: HashSet::new() }
    }

    fn pattern(&self, kind: Kind) -> Option<String> {
        let within = match (kind, self.is_for_claude) {
            (Kind::Rule, true) => ".claude/rules/*.md",
            (Kind::Skill, true) => ".claude/skills/*/SKILL.md",
            (Kind::Skill, false) => ".agents/skills/*/SKILL.md",
            (Kind::Doc, _) => "docs/agents/*.md",
            (Kind::Rule, false) | (Kind::Package, _) => return None,
        };
        Some(paths::child(self.source.home(), within))
    }

    /// Whether the same people would see it as see the file itself.
    fn is_as_visible(&self, path: &str) -> bool {
        let repo = self.project.repo();
        Visibility::of(repo, &repo.absolute(path)) == Visibility::of(repo, &self.source.path)
    }

    pub fn offers(&self, kind: Kind) -> bool {
        self.pattern(kind).is_some_and(|pattern| self.is_as_visible(&pattern.replace('*', "any")))
    }

    /// The instruction file of a directory below the file's own.
    pub fn package(&self, dir: &str) -> Option<String> {
        let path = paths::child(dir, if self.is_for_claude { "CLAUDE.md" } else { "AGENTS.md" });
        (dir.len() > self.source.home().len() && self.is_as_visible(&path)).then_some(path)
    }

    /// A path that is not in use, named after a title.
    pub fn claim(&mut self, kind: Kind, title: &str) -> String {
        let (pattern, slug) = (self.pattern(kind).unwrap_or_default(), slug(title));
        let repo = self.project.repo();
        let mut path = pattern.replace('*', &slug);
        for number in 2.. {
            let own = if kind == Kind::Skill { paths::parent(&path) } else { &path };
            if repo.kind(&repo.absolute(own)).is_none() && self.taken.insert(path.clone()) {
                break;
            }
            path = pattern.replace('*', &format!("{slug}-{number}"));
        }
        path
    }
}

/// A title's first words, as a skill's name may be written.
fn slug(title: &str) -> String {
    let mut slug = String::new();
    for word in title
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| it.contains(char::is_alphabetic))
    {
        if slug.len() + word.len() > SLUG_LIMIT {
            break;
        }
        slug += if slug.is_empty() { "" } else { "-" };
        slug += &word.to_ascii_lowercase();
    }
    // On a disk that ignores case, `claude.md` would load as instructions.
    if ["", "claude", "agents"].contains(&slug.as_str()) { "notes".to_owned() } else { slug }
}
