//! Command lines, split into words that remember where they were written.

use super::{Claims, Origin, PathClaim, Stance, tasks};
use crate::document::Document;
use crate::paths;

const INTERPRETERS: &[&str] = &[
    "bash", "sh", "zsh", "source", "python", "python3", "node", "ruby", "perl", "tsx", "ts-node",
    "pwsh",
];

/// Other programs by which a code span or a plain fence is known to hold a command.
const PROGRAMS: &[&str] = &[
    "cd", "npm", "pnpm", "yarn", "bun", "npx", "make", "just", "cargo", "go", "pytest", "uv",
    "poetry", "bundle", "docker", "git", "mvn", "gradle", "dotnet", "cat", "ls", "grep", "rg",
    "deno", "rspec",
];

/// Words that stand before the real program.
const WRAPPERS: &[&str] =
    &["$", ">", "sudo", "time", "env", "exec", "npx", "uv", "poetry", "bundle", "run"];

/// Their arguments are about to be made or removed, or are not paths of this project.
const UNRELATED: &[&str] = &[
    "mkdir", "touch", "rm", "rmdir", "mv", "cp", "ln", "tee", "echo", "printf", "curl", "wget",
    "gh", "export", "ssh", "scp", "tar", "unzip",
];

/// With one of `REGISTRY_VERBS`, their arguments name packages and images, such as `chart.js`.
const REGISTRY_CLIENTS: &[&str] = &[
    "npm", "pnpm", "yarn", "bun", "deno", "pip", "pip3", "pipx", "tool", "cargo", "go", "gem",
    "composer", "brew", "apt", "apt-get", "dotnet", "docker", "podman",
];
const REGISTRY_VERBS: &[&str] = &[
    "i",
    "install",
    "uninstall",
    "add",
    "remove",
    "update",
    "upgrade",
    "get",
    "require",
    "view",
    "info",
    "link",
    "dlx",
    "pull",
    "push",
];
/// After one of these, an installer's argument is a path all the same.
const PATH_FLAGS: &[&str] = &[
    "-r",
    "--requirement",
    "-e",
    "--editable",
    "-c",
    "--path",
    "--prefix",
    "--dir",
    "--cwd",
    "-C",
];

pub(super) fn is_command(line: &str) -> bool {
    let mut words = line.split_whitespace().skip_while(|word| *word == "$" || is_assignment(word));
    let is_known = |word: &str| {
        word.starts_with("./") || INTERPRETERS.contains(&word) || PROGRAMS.contains(&word)
    };
    words.next().is_some_and(is_known) && words.next().is_some()
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| !name.is_empty() && name.chars().all(crate::text::is_word_char))
}

/// Where a command's package names begin, if it has any.
fn first_package(program: &str, arguments: &[&str]) -> Option<usize> {
    // As wrappers, `uv`, `poetry` and `bundle` leave their verb in the program's place.
    if ["add", "remove"].contains(&program) {
        return Some(0);
    }
    let own = arguments.iter().take_while(|word| !["run", "exec", "test", "--"].contains(word));
    let verb = own.into_iter().position(|word| REGISTRY_VERBS.contains(word))?;
    REGISTRY_CLIENTS.contains(&program).then_some(verb + 1)
}

/// Where a command runs, from where the reader started.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub dir: String,
    /// The `cd` is on the command's own line. One further up may have been left since.
    pub is_certain: bool,
}

pub(super) struct Shell<'a> {
    doc: &'a Document,
    claims: &'a mut Claims,
    /// `None` once the commands have left the project.
    place: Option<Place>,
}

impl<'a> Shell<'a> {
    pub fn new(doc: &'a Document, claims: &'a mut Claims) -> Self {
        Self { doc, claims, place: Some(Place::default()) }
    }

    pub fn read(mut self, script: &str) {
        let has_prompts = script.lines().any(|line| line.starts_with("$ "));
        let (mut words, mut heredoc) = (Vec::new(), None);
        for line in script.lines() {
            if let Some(end) = heredoc {
                heredoc = (line.trim() != end).then_some(end);
            } else if !has_prompts || !words.is_empty() || line.starts_with("$ ") {
                words.extend(split(line));
                if words.pop_if(|last| *last == "\\").is_none() {
                    let marker =
                        line.split_once("<<").and_then(|(_, rest)| rest.split_whitespace().next());
                    heredoc = marker
                        .map(|word| word.trim_matches(['-', '\'', '"']))
                        .filter(|word| !word.starts_with('<'));
                    self.line(&std::mem::take(&mut words));
                }
            }
        }
    }

    fn line(&mut self, words: &[&str]) {
        let outside = self.place.clone();
        for command in words.split(|word| ["&&", "||", ";", "|", "&", "(", ")"].contains(word)) {
            let start =
                command.iter().position(|word| !WRAPPERS.contains(word) && !is_assignment(word));
            let end = command
                .iter()
                .position(|word| word.trim_start_matches(['1', '2']).starts_with('>'));
            if let Some([program, arguments @ ..]) = start.and_then(|start| {
                command.get(start..end.filter(|end| *end > start).unwrap_or(command.len()))
            }) {
                self.command(program, arguments);
            }
        }
        if words.first() == Some(&"(") {
            self.place = outside;
        }
        self.place.iter_mut().for_each(|place| place.is_certain = false);
    }

    fn command(&mut self, program: &str, arguments: &[&str]) {
        let Some(place) = self.place.clone() else { return };
        if program == "cd" || program == "pushd" {
            let dir = arguments
                .first()
                .filter(|dir| !dir.starts_with(['/', '~', '-']) && !dir.contains(['$', '<', '{']));
            self.path(dir.unwrap_or(&""), Origin::Argument, Stance::Doubtful, &place);
            let joined = |dir: &&str| {
                paths::join(&place.dir, dir).unwrap_or_else(|| paths::child(&place.dir, dir))
            };
            self.place = dir.map(|dir| Place { dir: joined(dir), is_certain: true });
            return;
        }
        // Without a command of its own, it opens a shell on another machine.
        if program == "ssh" && arguments.len() == 1 {
            self.place = None;
        }
        if UNRELATED.contains(&program) {
            return;
        }
        self.claims.tasks.extend(tasks::read(self.doc, program, arguments, &place));
        if program.contains('/') {
            self.path(program, Origin::Script, Stance::Asserts, &place);
        }
        let first_package = first_package(program, arguments);
        for (index, argument) in arguments.iter().enumerate() {
            let is_local = argument.starts_with('.')
                || index > 0 && PATH_FLAGS.contains(&arguments[index - 1]);
            if first_package.is_some_and(|first| index >= first) && !is_local {
                continue;
            }
            let is_script = index == 0 && INTERPRETERS.contains(&program);
            let follows_flag = index > 0 && arguments[index - 1].starts_with('-');
            let is_firm = argument.contains('/') && !follows_flag && program != "git";
            if is_script && argument.contains(['/', '.']) {
                self.path(argument, Origin::Script, Stance::Asserts, &place);
            } else if argument.contains(['/', '.']) {
                self.path(
                    argument,
                    Origin::Argument,
                    if is_firm { Stance::Asserts } else { Stance::Doubtful },
                    &place,
                );
            }
        }
    }

    fn path(&mut self, word: &str, origin: Origin, stance: Stance, place: &Place) {
        let claim = PathClaim::read(self.doc, word, origin);
        let placed = |claim: PathClaim| PathClaim {
            within: place.dir.clone(),
            stance: claim.stance.min(stance),
            ..claim
        };
        self.claims.paths.extend(claim.map(placed));
    }
}

/// Words and operators up to a comment. A quoted word is given without its quotes.
fn split(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim());
    while let Some(first) = rest.chars().next().filter(|first| *first != '#') {
        let (word, length) = match first {
            '\'' | '"' => rest[1..]
                .split_once(first)
                .map_or((&rest[1..], rest.len()), |(word, _)| (word, word.len() + 2)),
            '&' | '|' if rest[1..].starts_with(first) => (&rest[..2], 2),
            '&' | '|' | ';' | '(' | ')' => (&rest[..1], 1),
            _ => {
                let end = rest
                    .find(|c: char| c.is_whitespace() || "&|;)".contains(c))
                    .unwrap_or(rest.len());
                (&rest[..end], end)
            }
        };
        words.push(word);
        rest = rest[length..].trim_start();
    }
    words
}
