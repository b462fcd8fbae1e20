//! The files that a command cannot run without.

use super::launch::{Launcher, is_guarded, is_literal};
use super::syntax::{self, Step, unquote};
use super::{Programs, is_assignment};
use crate::base::paths;

/// Tools whose `--config` belongs to the project, where a server's belongs to whoever runs it.
const CONFIGURED_TOOLS: &str =
    "eslint prettier jest vitest vite webpack rollup playwright stylelint ruff golangci-lint";

/// A recipe longer than this is a program.
const RECIPE_LIMIT: usize = 4096;

/// The arguments that name such files.
pub fn of<'a>(program: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    let (flags, arguments): (&[&str], _) = match (program, arguments) {
        ("cp", _) => return sources(arguments).into_iter().filter(|it| is_template(it)).collect(),
        ("docker" | "podman", ["compose", rest @ ..]) | ("docker-compose", rest) => {
            // After the verb, `-f` means "follow" or "force".
            let own = rest.chunks(2).take_while(|pair| pair[0].starts_with('-')).count();
            (&["-f", "--file"], &rest[..rest.len().min(2 * own)])
        }
        ("docker" | "podman", ["build" | "buildx", rest @ ..]) => (&["-f", "--file"], rest),
        ("pip" | "pip3", ["install", rest @ ..])
        | ("uv", ["pip", "install", rest @ ..])
        | ("python" | "python3", ["-m", "pip", "install", rest @ ..]) => {
            (&["-r", "--requirement"], rest)
        }
        _ if CONFIGURED_TOOLS.split(' ').any(|tool| tool == program) => (&["--config"], arguments),
        _ => return Vec::new(),
    };
    let mut found = Vec::new();
    for (index, word) in arguments.iter().enumerate() {
        match word.split_once('=') {
            Some((flag, value)) if flags.contains(&flag) => found.push(unquote(value)),
            _ if flags.contains(word) => found.extend(arguments.get(index + 1)),
            _ => {}
        }
    }
    found.retain(|word| is_literal(word) && !word.is_empty());
    found
}

/// What `cp` copies.
pub fn sources<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    if arguments.contains(&"-t") {
        return Vec::new();
    }
    let mut operands: Vec<_> =
        arguments.iter().copied().filter(|it| !it.starts_with('-')).collect();
    operands.pop();
    operands.retain(|word| is_literal(word));
    operands
}

/// A file that a project ships for each reader to copy.
pub fn is_template(path: &str) -> bool {
    let mut parts = paths::name(path).split(['.', '-', '_']).skip(1);
    parts.any(|part| matches!(part, "example" | "sample" | "template" | "dist"))
}

/// Whether some line of a text may write the file.
pub fn is_made(text: &str, path: &str) -> bool {
    let name = paths::name(path);
    text.lines().filter(|line| line.contains(name)).any(|line| {
        let words: Vec<&str> = line.split([' ', '\t', '`', '"', '@']).collect();
        let is_it = |word: &&str| paths::name(word.trim_start_matches('>')) == name;
        let Some(last) = words.iter().rposition(is_it) else {
            return line.split_once(':').is_some_and(|(target, _)| target.ends_with(name));
        };
        let copies = |word: &&str| matches!(*word, "cp" | "mv" | "ln" | "copy" | "Copy");
        let writes = |word: &&str| {
            matches!(*word, "-o" | "-O" | "--output" | "touch" | "tee" | "curl" | "wget")
                || word.starts_with('>')
                || word.eq_ignore_ascii_case("create")
        };
        let is_destination = words[..last].iter().rposition(copies).is_some_and(|at| {
            words[at + 1..last].iter().any(|word| !word.is_empty() && !word.starts_with('-'))
        });
        is_destination && !is_template(name) || words[..=last].iter().any(writes)
    })
}

/// The scripts and inputs of a task's body, as far as it runs straight and stays in its directory.
pub fn of_recipe(body: &str, programs: &Programs) -> Vec<String> {
    if body.len() > RECIPE_LIMIT || body.contains("<<") || body.contains("#!") {
        return Vec::new();
    }
    let (launcher, mut needed) = (Launcher { programs, variables: &[] }, Vec::new());
    for line in body.lines().map(|line| line.trim().trim_start_matches('@')) {
        let leaves = |word: &str| matches!(word, "cd" | "pushd" | "if" | "exit");
        if line.split([' ', '(', ';']).any(leaves) {
            break;
        }
        // A leading dash lets the line fail.
        if line.starts_with(['-', '#']) || is_guarded(line) || !line.contains(['.', '/']) {
            continue;
        }
        needed.extend(launcher.shell(line).iter().map(|it| paths::child(&it.dir, it.written)));
        for step in syntax::parse(line).steps {
            let Step::Run(words) = step else { continue };
            let lead = words.iter().take_while(|word| is_assignment(word)).count();
            let words = &words[lead + (programs.wraps)(&words[lead..])..];
            if let [program, arguments @ ..] = words {
                needed.extend(of(program, arguments).into_iter().map(str::to_owned));
            }
        }
    }
    needed
}

/// Whether a task's body does nothing but print and exit.
pub fn only_prints(body: &str) -> bool {
    body.lines().all(|line| {
        let steps = syntax::parse(line.trim().trim_start_matches('@')).steps;
        steps.iter().all(|step| match step {
            Step::Run(words) => match words[..] {
                ["echo" | "printf" | "exit" | "false", ..] => true,
                ["node", "-e", code] => {
                    code.trim_start_matches(['"', '\'']).starts_with("console.")
                        && !code.contains("require(")
                }
                _ => false,
            },
            _ => true,
        })
    })
}
