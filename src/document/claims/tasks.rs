//! Commands that promise a script, a target, a recipe or a cargo package.

use super::Stance;
use super::shell::Place;
use crate::document::Document;
use crate::paths;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    /// npm, pnpm, yarn or bun.
    Script,
    Make,
    Just,
    CargoPackage,
    CargoBinary,
    /// Any other cargo subcommand, which may be an alias.
    CargoAlias,
}

#[derive(Clone, Debug)]
pub struct TaskClaim {
    /// From the program to the name.
    pub span: Span,
    pub runner: Runner,
    pub name: String,
    pub stance: Stance,
    /// It can only mean a definition, where `pnpm lint` may also run a dependency's executable.
    pub is_explicit: bool,
    /// Where it runs, from where the reader started.
    pub dir: String,
    /// The command itself says where.
    pub is_placed: bool,
    /// The workspace member that a flag selects.
    pub package: Option<String>,
}

const DIRECTORY_FLAGS: &[&str] = &["-C", "--directory", "--prefix", "--dir", "--cwd"];
const PACKAGE_FLAGS: &[&str] = &["--filter", "-F", "--workspace", "workspace"];
/// With one of these, no single manifest answers for the name.
const ESCAPES: &[&str] =
    &["--if-present", "-f", "--file", "--justfile", "--manifest-path", "-g", "--global"];
const CARGO_BUILTINS: &[&str] = &[
    "build", "b", "run", "r", "test", "t", "check", "c", "clippy", "bench", "doc", "nextest", "fmt",
];
/// What follows "make" and "just" in English.
const ENGLISH: &[&str] =
    &["sure", "a", "an", "the", "it", "this", "your", "changes", "target", "recipe", "command"];
const MANAGER_BUILTINS: &[&str] = &[
    "install", "i", "add", "remove", "update", "publish", "pack", "audit", "exec", "dlx", "init",
    "link", "setup", "version",
];

/// The arguments are slices of the document.
pub(super) fn read(
    doc: &Document,
    program: &str,
    arguments: &[&str],
    place: &Place,
) -> Vec<TaskClaim> {
    let arguments = arguments.split(|word| *word == "--").next().unwrap_or_default();
    if !["npm", "pnpm", "yarn", "bun", "make", "just", "cargo"].contains(&program)
        || arguments
            .iter()
            .any(|word| ESCAPES.contains(&word.split('=').next().unwrap_or_default()))
    {
        return Vec::new();
    }
    let is_package_flag =
        |flag: &str| PACKAGE_FLAGS.contains(&flag) || flag == "-w" && program == "npm";
    let (mut dir, mut package, mut operands) = (None, None, Vec::new());
    let mut words = arguments.iter().copied();
    let mut named = Vec::new();
    while let Some(word) = words.next() {
        let (flag, attached) =
            word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let mut value = || attached.or_else(|| words.next());
        match flag {
            _ if DIRECTORY_FLAGS.contains(&flag) => dir = value(),
            "-p" | "--package" if program == "cargo" => {
                named.extend(value().map(|name| (Runner::CargoPackage, name)))
            }
            "--bin" if program == "cargo" => {
                named.extend(value().map(|name| (Runner::CargoBinary, name)))
            }
            _ if is_package_flag(flag) && program != "cargo" => package = value(),
            _ if flag.starts_with(['-', '+'])
                || attached.is_some()
                || flag.parse::<u32>().is_ok() => {}
            _ => operands.push(word),
        }
    }
    let mut is_explicit = true;
    match (program, operands.as_slice()) {
        ("cargo", [subcommand, ..]) if CARGO_BUILTINS.contains(subcommand) => {}
        ("cargo", [subcommand, ..]) => named = vec![(Runner::CargoAlias, *subcommand)],
        ("make" | "just", [first, ..]) if ENGLISH.contains(first) => {}
        ("make", targets) => named.extend(
            targets.iter().take_while(|name| is_name(name)).map(|name| (Runner::Make, *name)),
        ),
        ("just", [recipe, ..]) => {
            named.extend(recipe.split("::").next().map(|name| (Runner::Just, name)))
        }
        (_, ["run" | "run-script", name, ..]) => {
            // yarn and bun also run a dependency's executable this way.
            is_explicit = !matches!(program, "yarn" | "bun") || name.contains(':');
            named.push((Runner::Script, name));
        }
        ("npm", [name @ ("test" | "start"), ..]) | ("pnpm" | "yarn" | "bun", [name, ..]) => {
            let is_builtin = MANAGER_BUILTINS.contains(name)
                || program == "bun" && matches!(*name, "test" | "build");
            is_explicit = name.contains(':');
            named.extend((!is_builtin && *name != "run").then_some((Runner::Script, *name)));
        }
        _ => {}
    }
    let is_everywhere =
        arguments.iter().any(|word| ["-r", "--recursive", "--workspaces", "-w"].contains(word))
            && package.is_none();
    let claim = |(runner, name): (Runner, &str)| {
        Some(TaskClaim {
            span: doc.span_of(program).start..doc.span_of(name).end,
            runner,
            name: name.to_owned(),
            stance: Stance::Asserts,
            is_explicit,
            dir: paths::join(&place.dir, dir.unwrap_or_default())
                .filter(|dir| !dir.contains(['$', '<', '~']))?,
            is_placed: (dir.is_some() || place.is_certain) && !is_everywhere,
            package: package.map(str::to_owned),
        })
    };
    named.into_iter().filter(|(_, name)| is_name(name)).filter_map(claim).collect()
}

fn is_name(word: &str) -> bool {
    let parts: Vec<&str> = word.split(['-', '_']).collect();
    let is_placeholder = word.ends_with([':', '-', '_'])
        || !word.contains(|c: char| c.is_ascii_lowercase())
        || matches!(parts[..], ["my" | "your" | "some" | "foo", ..] | [_, .., "name"]);
    !is_placeholder && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-:".contains(c))
}
