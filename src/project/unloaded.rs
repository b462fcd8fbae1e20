//! Files that look like instructions and that the client will not load.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use once_cell::unsync::OnceCell;

use super::{IMPORT_HOPS, Loaded, Project, Reason, Source, is_instruction_name};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::{has_word, one_line, quote};
use crate::markdown::imports;

pub struct Unloaded {
    /// From the root.
    pub name: String,
    pub cause: String,
    /// The name under which it would load, when that is free and would hide no other file.
    pub new_name: Option<String>,
    /// The project refers to it on purpose, or all of its text loads from elsewhere.
    pub is_intended: bool,
    pub meant: Meant,
}

/// How sure it is that a file was written as instructions.
#[derive(Clone, Copy, PartialEq)]
pub enum Meant {
    /// Nothing else is given such a name.
    Surely,
    /// An `AGENTS.md` that a `CLAUDE.md` switches off, which other agents still read.
    MaybeForOthers,
    /// It could be a page about the agent, or another tool's rule.
    Probably,
    /// Plain text: as likely a transcript or a licence.
    Perhaps,
}

impl Meant {
    fn by_name(path: &str) -> Self {
        let name = paths::name(path).to_lowercase();
        let in_dot_claude = paths::name(paths::parent(path)) == ".claude";
        match name.as_str() {
            ".claude.md" | "claude.local.md" | ".claude.local.md" | "claude.md.local" => {
                Self::Surely
            }
            "claude.md" if in_dot_claude => Self::Surely,
            _ if name.ends_with(".txt") => Self::Perhaps,
            _ => Self::Probably,
        }
    }
}

/// Misspellings, in lower case, for each name that loads.
const MISSPELLINGS: [(&str, &[&str]); 3] = [
    (
        "CLAUDE.md",
        &[
            "claude.md",
            ".claude.md",
            "claude.txt",
            "claude.md.txt",
            "claude.markdown",
            "claude.mdc",
        ],
    ),
    (
        "CLAUDE.local.md",
        &["claude.local.md", ".claude.local.md", "claude-local.md", "claude.md.local"],
    ),
    ("AGENTS.md", &["agents.md"]),
];
const RULE_EXTENSIONS: [&str; 5] = ["md", "mdc", "mdx", "markdown", "txt"];
const OTHER_AGENTS: [&str; 5] = [
    ".cursorrules",
    ".windsurfrules",
    "GEMINI.md",
    "AGENTS.override.md",
    ".github/copilot-instructions.md",
];
/// Below the root, `claude.md` is a page about Claude unless one of these is beside it.
const PACKAGE_MARKS: [&str; 5] =
    ["package.json", "Cargo.toml", "pyproject.toml", "go.mod", "pom.xml"];

pub fn find(project: &Project) -> Vec<Unloaded> {
    let loaded: Vec<&Loaded> = project.loadable().iter().filter(|file| !file.is_hidden()).collect();
    let survey = Survey {
        project,
        real_paths: loaded.iter().map(|file| file.source.path.as_path()).collect(),
        loaded,
        lines: OnceCell::new(),
    };
    let paths =
        project.candidate_paths().filter(|(_, kind)| *kind != Kind::Dir).map(|(path, _)| path);
    let mut found: Vec<Unloaded> = paths.filter_map(|path| survey.misplaced(path)).collect();
    found.extend(project.loadable().iter().filter_map(|file| survey.hidden(file)));
    found.extend(
        project
            .loader
            .unreadable()
            .into_iter()
            .filter(|(name, kind, _)| *kind == ErrorKind::FileTooLarge && is_instruction_name(name))
            .map(|(name, ..)| {
                let is_intended = !project.repo().located(&name).starts_with(project.repo().root());
                Unloaded {
                    is_intended,
                    ..Unloaded::new(&name, "Claude Code skips a file over 4 MiB whole; split it")
                }
            }),
    );
    found.extend(survey.loaded.iter().flat_map(|file| survey.outside_imports(file)));
    found.sort_by(|a, b| a.name.cmp(&b.name));
    found.dedup_by(|a, b| a.name == b.name);
    found
}

impl Unloaded {
    fn new(name: &str, cause: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            cause: cause.into(),
            new_name: None,
            is_intended: true,
            meant: Meant::Surely,
        }
    }
}

struct Survey<'a> {
    project: &'a Project,
    loaded: Vec<&'a Loaded>,
    real_paths: HashSet<&'a Path>,
    lines: OnceCell<HashSet<String>>,
}

impl Survey<'_> {
    fn misplaced(&self, path: &str) -> Option<Unloaded> {
        let (repo, right) = (self.project.repo(), self.right_name(path));
        if right.is_none() && !is_instruction_name(path) && !OTHER_AGENTS.contains(&path) {
            return None;
        }
        let (absolute, loader) = (repo.absolute(path), &self.project.loader);
        let real =
            repo.real_path(&absolute).filter(|real| !self.real_paths.contains(real.as_path()))?;
        let Some(right) = right else {
            let cause = if OTHER_AGENTS.iter().any(|name| paths::ends_with(path, name)) {
                "it is another agent's file"
            } else if loader.is_excluded(&absolute) {
                "claudeMdExcludes in Claude Code's settings leaves it out"
            } else if !real.starts_with(repo.root()) {
                "it is a link that leaves the project"
            } else if loader.source(&real)?.is_blank() {
                "nothing is left once comments and frontmatter are stripped"
            } else {
                return None;
            };
            return Some(Unloaded::new(path, cause));
        };
        let is_taken = repo.kind(&repo.absolute(&right)).is_some();
        let dir = paths::parent(&right);
        let home =
            repo.absolute(if paths::name(dir) == ".claude" { paths::parent(dir) } else { dir });
        // At the root it switches off every AGENTS.md below as well.
        let would_hide = |file: &&Loaded| {
            let is_fallback = |name: &&str| {
                file.seen_as == home.join(name)
                    || home == repo.root() && file.seen_as.ends_with(name)
            };
            file.hops == 0 && self.project.agent().fallbacks.iter().any(is_fallback)
        };
        let hides_agents = !right.contains(".claude/rules/") && self.loaded.iter().any(would_hide);
        let cure = if is_taken {
            format!("move its text into {}", quote(&right))
        } else if hides_agents {
            format!(
                "rename it to {}, and add `@AGENTS.md` there so that AGENTS.md still loads",
                quote(&right)
            )
        } else {
            format!("rename it to {}", quote(&right))
        };
        let source = loader.source(&real)?;
        Some(Unloaded {
            is_intended: self.is_mentioned(path) || !self.has_text_of_its_own(&source),
            new_name: (!is_taken && !hides_agents && real == absolute).then_some(right),
            meant: Meant::by_name(path),
            ..Unloaded::new(
                path,
                format!("Claude Code does not read a file of this name here; {cure}"),
            )
        })
    }

    /// The path that a misnamed file was meant to have.
    fn right_name(&self, path: &str) -> Option<String> {
        let (dir, name) = (paths::parent(path), paths::name(path));
        if path.contains(".claude/rules/") {
            let (stem, extension) = path.rsplit_once('.')?;
            let is_slip =
                extension != "md" && RULE_EXTENSIONS.contains(&extension.to_lowercase().as_str());
            return is_slip.then(|| format!("{}.md", stem.trim_end_matches(".md")));
        }
        let (right, _) = MISSPELLINGS
            .iter()
            .find(|(_, slips)| slips.iter().any(|slip| slip.eq_ignore_ascii_case(name)))?;
        let (is_local, in_dot_claude) = (right.contains("local"), paths::name(dir) == ".claude");
        let is_package = || {
            PACKAGE_MARKS
                .iter()
                .any(|mark| self.project.repo().tree().has(&paths::child(dir, mark)))
        };
        let is_meant = dir.is_empty()
            || is_local && Meant::by_name(path) == Meant::Surely
            || *right != "AGENTS.md" && (in_dot_claude || is_package());
        let right =
            paths::child(if is_local && in_dot_claude { paths::parent(dir) } else { dir }, right);
        (is_meant && right != path).then_some(right)
    }

    fn hidden(&self, file: &Loaded) -> Option<Unloaded> {
        let (Reason::Hidden { by }, source) = (&file.reason, &file.source) else { return None };
        // A skill's AGENTS.md is one of its own files.
        if source.role.skill.is_some()
            || file.hops > 0
            || by.is_empty()
            || !file.seen_as.ends_with("AGENTS.md")
        {
            return None;
        }
        let own = paths::child(source.home(), "CLAUDE.md");
        let host =
            if paths::parent(by) == source.home() || source.home().is_empty() { by } else { &own };
        let import = quote(&format!("@{}", paths::relative(paths::parent(host), &source.name)));
        let cause =
            format!("{} switches it off; add the line {import} to {}", quote(by), quote(host));
        // Two files that name each other are meant for different agents.
        let knows = has_word(source.doc.text(), "CLAUDE.md") && !by.ends_with(".local.md")
            || self.is_mentioned(&source.name);
        Some(Unloaded {
            is_intended: knows || !self.has_text_of_its_own(source),
            meant: Meant::MaybeForOthers,
            ..Unloaded::new(&source.name, cause)
        })
    }

    fn outside_imports(&self, file: &Loaded) -> Vec<Unloaded> {
        let (repo, loader) = (self.project.repo(), &self.project.loader);
        let targets = imports::find(&file.source.doc)
            .into_iter()
            .filter_map(|import| loader.resolve_import(&file.source, &import.path));
        let skipped = targets
            .filter_map(|path| repo.real_path(&path))
            .filter(|real| !self.real_paths.contains(real.as_path()));
        let cause = |real: &Path| {
            if real.starts_with(repo.root()) {
                (file.hops == IMPORT_HOPS).then_some("it is more than four imports deep")
            } else {
                Some("it is imported from outside the project, which needs the user's approval")
            }
        };
        skipped
            .filter_map(|real| Some(Unloaded::new(&repo.display(&real), cause(&real)?)))
            .collect()
    }

    /// Whether a file of the project that does load sends the reader to this one.
    fn is_mentioned(&self, path: &str) -> bool {
        let mut own = self.loaded.iter().filter(|file| self.project.owns(file));
        own.any(|file| has_word(file.source.doc.text(), paths::name(path)))
    }

    /// Whether more than a fifth of it is in no file that loads.
    fn has_text_of_its_own(&self, source: &Source) -> bool {
        let lines_of = |source: &Source| -> Vec<String> {
            source
                .doc
                .visible_text()
                .lines()
                .filter(|line| !line.starts_with(['#', '@']))
                .map(one_line)
                .collect()
        };
        let known = self
            .lines
            .get_or_init(|| self.loaded.iter().flat_map(|file| lines_of(&file.source)).collect());
        let lines = lines_of(source);
        let own: usize = lines.iter().filter(|line| !known.contains(*line)).map(String::len).sum();
        own * 5 > lines.iter().map(String::len).sum()
    }
}
