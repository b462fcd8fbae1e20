//! A claim: one thing that the text says about the repository.

use crate::base::text::Span;

#[derive(Clone, Debug)]
pub struct Claim {
    /// What a finding marks.
    pub span: Span,
    /// The text that makes the claim, on one line. History is searched for it to tell its age.
    pub words: Span,
    pub stance: Stance,
    /// What lowered the stance, if anything did.
    pub cue: Option<Cue>,
    /// The binding that the text alone gives. The oracle may lower it.
    pub binding: Binding,
    /// The words around it may be in a language without cues, so its stance may be too high.
    pub may_be_misread: bool,
    pub kind: ClaimKind,
}

/// How we know what a claim's words refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// The text names the thing by itself.
    Exact,
    /// The referent is a guess, with a description of the kind of guess.
    Inferred(&'static str),
}

impl Binding {
    /// Exact only if both are.
    pub fn and(self, other: Self) -> Self {
        if self == Self::Exact { other } else { self }
    }
}

#[derive(Clone, Debug)]
pub enum ClaimKind {
    Path(PathClaim),
    /// Some file matches this pattern.
    Glob(String),
    /// A file has at least so many lines.
    Line(PathClaim, usize),
    /// A Markdown file has a heading with this anchor. An empty path is the file itself.
    Anchor(PathClaim, String),
    /// An `@` import, with its path unescaped.
    Import(String),
    Task(TaskClaim),
    /// An identifier, or a flag with its dashes.
    Symbol(SymbolClaim),
    Extension(Extension, String),
    Version(VersionClaim),
    Count(CountClaim),
    Sequence(SequenceClaim),
    Wiring(WiringClaim),
}

/// What an agent can be given by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    /// A skill or a slash command, which share their names.
    Skill,
    Subagent,
    Server,
}

/// A directory that the client names by a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Skill,
    Plugin,
    Project,
}

/// How firmly the text says that a thing exists, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// Struck, commented out, or under a date or a changelog's heading.
    Void,
    Past,
    Negated,
    Example,
    /// A place to write to, which need not exist beforehand.
    Output,
    /// It may be about something else, or is in a language without cues.
    Hedged,
    Asserted,
}

/// Why a claim is less than asserted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cue {
    /// These words of the document.
    Words(Span),
    /// Its place or its shape: "a placeholder", "struck through".
    Form(&'static str),
    /// The text is in a language that has no cue words here.
    UnreadLanguage,
}

impl Claim {
    pub fn new(span: Span, kind: ClaimKind) -> Self {
        Self {
            words: span.clone(),
            span,
            stance: Stance::Asserted,
            cue: None,
            binding: kind.binding(),
            may_be_misread: false,
            kind,
        }
    }

    pub fn infer(&mut self, guess: &'static str) {
        self.binding = self.binding.and(Binding::Inferred(guess));
    }

    /// A stance only ever goes down.
    pub fn lower(&mut self, stance: Stance, cue: Cue) {
        if stance < self.stance {
            self.stance = stance;
            self.cue = Some(cue);
        }
    }

    pub fn path(&self) -> Option<&PathClaim> {
        match &self.kind {
            ClaimKind::Path(path) => Some(path),
            _ => None,
        }
    }
}

impl ClaimKind {
    /// The strongest binding that a claim of this kind can have.
    fn binding(&self) -> Binding {
        Binding::Inferred(match self {
            Self::Symbol(_) => "a name that is searched for in the code",
            Self::Sequence(_) => "a number that may be of a series of files",
            Self::Line(..) | Self::Count(_) => "a number that may be about the name beside it",
            Self::Extension(Extension::Server, _) => "a server that each user may have set up",
            Self::Wiring(wiring) if wiring.need == Need::Permitted => {
                "a permission, which may be for a path that is yet to come"
            }
            Self::Path(_)
            | Self::Glob(_)
            | Self::Anchor(..)
            | Self::Import(_)
            | Self::Task(_)
            | Self::Extension(..)
            | Self::Version(_)
            | Self::Wiring(_) => return Binding::Exact,
        })
    }

    /// Whether it is a figure that drifts in ordinary work.
    pub fn is_measure(&self) -> bool {
        matches!(self, Self::Line(..) | Self::Count(_))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Path(path) if path.origin == Origin::Link => "link",
            Self::Path(path) if path.origin == Origin::Script => "script",
            Self::Path(_) => "path",
            Self::Glob(_) => "glob",
            Self::Line(..) => "line",
            Self::Anchor(..) => "heading",
            Self::Import(_) => "import",
            Self::Task(_) => "task",
            Self::Symbol(_) => "name",
            Self::Extension(Extension::Skill, _) => "skill",
            Self::Extension(Extension::Subagent, _) => "subagent",
            Self::Extension(Extension::Server, _) => "server",
            Self::Version(_) => "version",
            Self::Count(_) => "count",
            Self::Sequence(_) => "sequence",
            Self::Wiring(wiring) if wiring.need == Need::ExecuteBit => "execute bit",
            Self::Wiring(_) => "wiring",
        }
    }
}

impl Stance {
    pub fn name(self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Past => "past",
            Self::Negated => "negated",
            Self::Example => "example",
            Self::Output => "output",
            Self::Hedged => "hedged",
            Self::Asserted => "asserted",
        }
    }
}

/// Where a path was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Code,
    Prose,
    Link,
    Diagram,
    /// An argument of a command.
    Argument,
    /// The program of a command, or the script given to an interpreter.
    Script,
    /// A file that a command cannot run without.
    Input,
}

#[derive(Clone, Debug)]
pub struct PathClaim {
    /// Decoded and without a trailing slash. In a diagram, with the directories drawn above it.
    pub path: String,
    pub origin: Origin,
    /// It was written with a trailing slash.
    pub is_dir: bool,
    /// Where a command has changed directory to, what a diagram's top line calls its root, or what
    /// the section says that its paths are relative to.
    pub within: String,
    /// The directory that the sentence says it is in: "`cache/` holds `plan.json`".
    pub container: Option<String>,
    /// The variable that it was written after.
    pub base: Option<Base>,
    /// The reader is sent to it: "see `docs/a.md`".
    pub is_pointed_at: bool,
    /// Its sentence opens with it, or tells the reader to use it.
    pub is_used: bool,
    /// The file cites it with a placeholder below it, as in `plans/<topic>.md`.
    pub has_placeholder_child: bool,
    /// The file cites it with a trailing slash, here or in another place.
    pub is_cited_as_dir: bool,
}

impl PathClaim {
    pub fn new(path: &str, origin: Origin) -> Self {
        Self {
            path: path.trim_end_matches('/').to_owned(),
            origin,
            is_dir: path.ends_with('/'),
            within: String::new(),
            container: None,
            base: None,
            is_pointed_at: false,
            is_used: false,
            has_placeholder_child: false,
            is_cited_as_dir: false,
        }
    }
}

/// A name that a command needs a manifest to define: a script, a target, a package.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TaskClaim {
    /// The id of the `Runner` whose manifests define the name.
    pub runner: &'static str,
    pub name: String,
    /// It can only mean a definition, where `pnpm lint` may also run a dependency's executable.
    pub is_explicit: bool,
    /// Where it runs, from where the reader started.
    pub dir: String,
    /// The command itself says where.
    pub is_placed: bool,
    /// The workspace member that a flag selects.
    pub package: Option<String>,
    /// The manifest that the command itself names, from `dir`.
    pub file: Option<String>,
    /// The directories that its line, or the words that introduce it, name.
    pub named_dirs: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct VersionClaim {
    pub parts: Vec<u64>,
    /// Up to three words before it, nearest last, in lower case.
    pub subject: Vec<String>,
    /// The last of those is capitalised or in code, as a product's name is.
    pub is_named: bool,
    /// `3.9+` or `>= 3.9`.
    pub is_minimum: bool,
    /// It is given as the project's own version.
    pub is_own: bool,
    /// It follows a bare "Version:", which is the project's if it once matched that.
    pub may_be_own: bool,
    /// It may say when a feature arrived, as in "Use `slices.Sort` (Go 1.21)".
    pub may_date_a_feature: bool,
    /// The version was chosen for a reason, so the manifest may be what is wrong.
    pub is_decision: bool,
    /// The other exact versions that its line gives for the same subject.
    pub alternatives: Vec<Vec<u64>>,
}

#[derive(Clone, Debug)]
pub struct SymbolClaim {
    pub name: String,
    /// It is written as a call with no qualifier, as a project's own functions usually are.
    pub is_bare_call: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Files,
    Directories,
    Tests,
    Lines,
    Kilobytes,
    /// "12 components", "(140)": whatever the directory holds so many of.
    Things,
}

#[derive(Clone, Debug)]
pub struct CountClaim {
    pub of: PathClaim,
    /// A glob for what is counted, from that directory.
    pub pattern: Option<String>,
    pub number: u64,
    pub unit: Unit,
    pub is_rough: bool,
}

/// The newest, or the next, of a numbered series of files.
#[derive(Clone, Debug, Hash)]
pub struct SequenceClaim {
    /// What stands before the number in each file's name.
    pub prefix: String,
    pub digits: String,
    pub is_next: bool,
}

/// The client's settings name a script or a path.
#[derive(Clone, Debug)]
pub struct WiringClaim {
    pub need: Need,
    /// What names it: "hook", "MCP server".
    pub user: &'static str,
    /// From the root.
    pub path: String,
    /// The directory that it is written from, and the variable that leads there.
    pub dir: String,
    pub base: Option<Base>,
}

/// What a setting needs of its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The client reads it.
    File,
    /// It is there to be run.
    Script,
    ExecuteBit,
    /// A permission is about it, which may be given ahead of time.
    Permitted,
}
