//! The files that a command cannot run without.

use super::launch::is_literal;
use super::syntax::unquote;
use crate::base::paths;

/// Tools whose `--config` belongs to the project, where a server's belongs to whoever runs it.
const CONFIGURED_TOOLS: &str =
    "eslint prettier jest vitest vite webpack rollup playwright stylelint ruff golangci-lint";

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
