//! The scripts that a command starts, where a program will run it exactly as it is written.

use super::syntax::{self, ShellStep, unquote};
use super::{Base, Programs, SHELLS, is_assignment};
use crate::base::paths;

/// A command longer than this is a program, and not a way to start one.
const COMMAND_LIMIT: usize = 2048;
/// A command with one of these words may be prepared for a script that is not there.
const GUARDS: &[&str] = &["[", "[[", "test", "if", "case", "while", "until", "which", "type"];
const RUNTIMES: &[&str] = &["bun", "deno", "php", "dash", "."];
/// Flags that take no value and leave the meaning of a path alone. Any other may do either.
const PLAIN_FLAGS: &str =
    "-u -B -A -y -q --yes --quiet --script --no-project --frozen --no-warnings --allow-all";
const SHELL_FLAGS: &str = "-e -eu -x -l";

/// How a directory may be written at the start of a path.
pub type Variables<'a> = &'a [(&'a str, Base)];

/// A script that a command starts.
#[derive(Debug)]
pub struct Launch<'a> {
    /// The path as it is written, after any variable.
    pub written: &'a str,
    /// The variable that leads to it; `None` is the working directory.
    pub base: Option<Base>,
    /// Where `written` starts, from there.
    pub dir: String,
    /// The system runs the file itself, so it needs the execute bit.
    pub is_direct: bool,
    /// No other program runs before it, which might have made it or set its mode.
    pub is_first: bool,
}

#[derive(Clone, Default)]
struct BasedDir {
    base: Option<Base>,
    dir: String,
}

pub struct Launcher<'a> {
    pub programs: &'a Programs,
    pub variables: Variables<'a>,
}

impl Launcher<'_> {
    /// For a command that a shell is given.
    pub fn shell<'c>(&self, command: &'c str) -> Vec<Launch<'c>> {
        if command.len() > COMMAND_LIMIT || is_guarded(command) {
            return Vec::new();
        }
        let script = syntax::parse(command);
        if script.may_hold_text {
            return Vec::new();
        }
        let (mut found, mut outer_places) = (Vec::new(), Vec::new());
        let (mut place, mut is_first) = (Some(BasedDir::default()), true);
        for step in &script.steps {
            match step {
                ShellStep::Enter => outer_places.push(place.clone()),
                ShellStep::Leave => place = outer_places.pop().flatten(),
                ShellStep::Run(words) => match words[..] {
                    ["cd" | "pushd", to] => place = self.enter(place.as_ref(), to),
                    ["cd" | "pushd" | "popd", ..] => place = None,
                    // It is how a command finds the root, and changes nothing.
                    ["git", "rev-parse", ..] => {}
                    _ => {
                        let launch = self.launch(place.as_ref(), words);
                        found.extend(launch.map(|launch| Launch { is_first, ..launch }));
                        is_first = false;
                    }
                },
            }
        }
        found
    }

    /// For a program and its arguments, with no shell between.
    pub fn exec<'c>(&self, words: &[&'c str]) -> Vec<Launch<'c>> {
        match words {
            [shell, "-c" | "-lc", command, ..] if is_shell(shell) => self.shell(command),
            // It is a whole command line, or a path of which the rest cannot be told from one.
            [program, ..] if program.contains(' ') => Vec::new(),
            _ => Vec::from_iter(self.launch(Some(&BasedDir::default()), words)),
        }
    }

    fn enter(&self, from: Option<&BasedDir>, to: &str) -> Option<BasedDir> {
        let (BasedDir { base, dir }, written) = self.resolve(from, to)?;
        Some(BasedDir { base, dir: paths::child(&dir, written) })
    }

    /// Where a word's path starts, and the rest of it. `None` for all that only a shell can tell.
    fn resolve<'c>(&self, place: Option<&BasedDir>, word: &'c str) -> Option<(BasedDir, &'c str)> {
        for (variable, base) in self.variables {
            let quoted = || word.strip_prefix('"')?.strip_prefix(variable)?.strip_prefix('"');
            let Some(rest) = word.strip_prefix(variable).or_else(quoted) else { continue };
            let written = if rest.is_empty() { rest } else { unquote(rest).strip_prefix('/')? };
            let place = BasedDir { base: Some(*base), dir: String::new() };
            return is_literal(written).then_some((place, written));
        }
        if is_literal(word) { Some((place?.clone(), word)) } else { None }
    }

    fn launch<'c>(&self, place: Option<&BasedDir>, words: &[&'c str]) -> Option<Launch<'c>> {
        let (word, is_direct) = self.script_of(words)?;
        let (BasedDir { base, dir }, written) = self.resolve(place, word)?;
        (!written.is_empty()).then_some(Launch { written, base, dir, is_direct, is_first: true })
    }

    /// The word that names the script, and whether it is the program itself.
    fn script_of<'c>(&self, mut words: &[&'c str]) -> Option<(&'c str, bool)> {
        let mut has_runner = false;
        loop {
            let runner = match words {
                ["pnpm", "exec", ..] => 2,
                ["pnpm", "tsx" | "ts-node" | "node", ..] => 1,
                _ => (self.programs.wraps)(words),
            };
            words = match words {
                _ if runner > 0 => {
                    has_runner = true;
                    after_flags(&words[runner..], PLAIN_FLAGS)
                }
                ["env" | "exec" | "nohup" | "/usr/bin/env", rest @ ..] => rest,
                ["timeout", seconds, rest @ ..] if !seconds.starts_with('-') => rest,
                [first, rest @ ..] if is_assignment(first) => rest,
                _ => break,
            };
        }
        let (program, arguments) = words.split_first()?;
        let name = paths::name(program);
        if is_shell(program) || (self.programs.interprets)(name) || RUNTIMES.contains(&name) {
            return Some((interpreted(name, arguments)?, false));
        }
        // A runner's other words are packages, such as `@scope/name`.
        if has_runner {
            return (paths::extension(program) == "py").then_some((program, false));
        }
        program.contains('/').then_some((program, true))
    }
}

/// The script among an interpreter's arguments.
fn interpreted<'c>(interpreter: &str, arguments: &[&'c str]) -> Option<&'c str> {
    let arguments = match (interpreter, arguments) {
        ("bun" | "deno", ["run", rest @ ..]) => rest,
        _ => arguments,
    };
    let flags = if is_shell(interpreter) { SHELL_FLAGS } else { PLAIN_FLAGS };
    let script = *after_flags(arguments, flags).first()?;
    let extension = paths::extension(script.trim_end_matches('"'));
    let is_exact = match interpreter {
        // These search `PATH` for a bare name.
        "source" | "." => script.contains('/'),
        _ if is_shell(interpreter) => script.contains(['/', '.']),
        // These take `a.js` for `a.ts`.
        "tsx" | "ts-node" | "bun" => extension.contains("ts"),
        // Without an extension it may be a module or a subcommand.
        _ => !extension.is_empty(),
    };
    is_exact.then_some(script)
}

fn after_flags<'w, 'c>(words: &'w [&'c str], flags: &str) -> &'w [&'c str] {
    let is_flag = |word: &&&str| flags.split(' ').any(|flag| flag == **word);
    &words[words.iter().take_while(is_flag).count()..]
}

fn is_shell(program: &str) -> bool {
    SHELLS.contains(&paths::name(program))
}

fn is_guarded(command: &str) -> bool {
    let mut words = command.split(|c: char| c.is_whitespace() || ";&|({".contains(c));
    let last = command.trim_end().rsplit([';', '\n']).next().unwrap_or_default().trim();
    command.contains("||")
        || command.contains("command -v")
        || matches!(last, "true" | "exit 0")
        || words.any(|word| GUARDS.contains(&word))
}

/// Whether a word is a relative path with nothing in it to expand.
pub fn is_literal(word: &str) -> bool {
    !word.starts_with(['/', '-', '@'])
        && word.chars().all(|c| c.is_alphanumeric() || "/._-+@ ".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAMS: Programs = Programs {
        knows: |_| false,
        interprets: |program| ["python3", "node", "tsx"].contains(&program),
        installs: |_| false,
        wraps: |words| match words {
            ["uv", "run", ..] => 2,
            ["npx", ..] => 1,
            _ => 0,
        },
        read: |_, _| Vec::new(),
    };

    /// Each path, with `$` if a variable leads to it and `!` if it is run directly.
    fn launched(command: &str) -> String {
        let launcher = Launcher { programs: &PROGRAMS, variables: &[("$DIR", Base::Project)] };
        let show = |it: &Launch| {
            let base = if it.base.is_some() { "$" } else { "" };
            let direct = if it.is_direct { "!" } else { "" };
            format!("{base}{}{direct}", paths::child(&it.dir, it.written))
        };
        launcher.shell(command).iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_script_is_the_program_or_an_interpreters_argument() {
        for (command, expected) in [
            ("\"$DIR\"/a.sh b/c.sh", "$a.sh!"),
            ("A=1 timeout 5 bash -e \"$DIR/a b.sh\"", "$a b.sh"),
            ("cd \"$DIR\"/web && npx -y tsx a.ts", "$web/a.ts"),
            ("(cd web; ./a); bin/b", "web/./a! bin/b!"),
            ("jq .a | uv run --script a/b.py", "a/b.py"),
            (".venv/bin/python3 -u a.py", "a.py"),
            ("cd $ELSEWHERE && ./a && $DIR/b", "$b!"),
        ] {
            assert_eq!(launched(command), expected, "{command}");
        }
    }

    #[test]
    fn what_may_be_something_else_is_no_script() {
        for command in [
            "[ -f a/b.sh ] && a/b.sh",
            "a/b.sh || true",
            "a/b.sh; exit 0",
            "$DIRS/a.sh",
            "$HOME/a.sh",
            "~/a.sh",
            "/bin/a",
            "npx @scope/name",
            "node -e a.b",
            "node a/b",
            "python3 -m a.b",
            "uv run --directory web a.py",
            "cat a/b.md",
        ] {
            assert_eq!(launched(command), "", "{command}");
        }
    }
}
