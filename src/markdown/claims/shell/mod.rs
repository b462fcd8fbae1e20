//! What a command line claims: the tasks that it runs and the paths that it is given.

pub mod inputs;
pub mod launch;
pub mod status;
mod syntax;

pub use syntax::unquote;

use super::claim::{Base, Claim, ClaimKind, Cue, Origin, Stance, TaskClaim};
use crate::base::paths;
use crate::markdown::Document;
use syntax::ShellStep;

/// What the families of tools know about their own programs.
pub struct Programs {
    /// Whether a line that starts with this word is a command.
    pub knows: fn(&str) -> bool,
    /// Whether the program's first argument is a script to run.
    pub interprets: fn(&str) -> bool,
    /// Whether the program fetches packages or images by name.
    pub installs: fn(&str) -> bool,
    /// How many of these words stand before the real program, as `uv run` does.
    pub wraps: fn(&[&str]) -> usize,
    /// The tasks that a command needs.
    pub read: fn(&Document, &Command) -> Vec<Claim>,
}

/// One simple command. Its words are slices of the document.
pub struct Command<'a> {
    pub program: &'a str,
    pub arguments: &'a [&'a str],
    /// Where it runs, from where the reader started.
    pub dir: &'a str,
    /// The `cd` is on the command's own line. One further up may have been left since.
    pub is_placed: bool,
}

const SHELLS: &[&str] = &["bash", "sh", "zsh", "source", "pwsh"];
const UTILITIES: &[&str] = &["cd", "cp", "git", "cat", "ls", "grep", "rg"];
const WRAPPERS: &[&str] = &["sudo", "time", "env", "exec", "nohup"];

/// Their arguments are about to be made or removed, or are not paths of this project.
const UNRELATED: &[&str] = &[
    "mkdir", "touch", "rm", "rmdir", "mv", "cp", "ln", "tee", "echo", "printf", "curl", "wget",
    "gh", "export", "ssh", "scp", "tar", "unzip",
];

/// After one of these, an installer's arguments name packages and images, such as `chart.js`.
const INSTALL_VERBS: &str =
    "i install uninstall add remove update upgrade get require view info link dlx pull push";
/// After one of these, an installer's argument is a path all the same.
const PATH_FLAGS: &str = "-r --requirement -e --editable -c --path --prefix --dir --cwd -C";

/// A longer directory is not tracked, since every later claim would copy it.
const DIR_LIMIT: usize = 400;

pub fn is_command(line: &str, programs: &Programs) -> bool {
    let is_lead = |word: &&str| *word == "$" || *word == "sudo" || is_assignment(word);
    let mut words =
        line.trim_start().trim_start_matches('(').split_whitespace().skip_while(is_lead);
    let is_known = |word: &str| {
        word.starts_with("./")
            || SHELLS.contains(&word)
            || UTILITIES.contains(&word)
            || (programs.knows)(word)
    };
    words.next().is_some_and(is_known) && words.next().is_some()
}

/// The claims of `script`, a slice of the document.
pub fn read(doc: &Document, script: &str, programs: &Programs) -> Vec<Claim> {
    let parsed = syntax::parse(script);
    let mut shell =
        Shell { doc, programs, working_dir: Some(WorkingDir::default()), claims: Vec::new() };
    let mut outer_places = Vec::new();
    let mut last_end = doc.span_of(script).start;
    for step in &parsed.steps {
        match step {
            ShellStep::Enter => outer_places.push(shell.working_dir.clone()),
            ShellStep::Leave => shell.working_dir = outer_places.pop().flatten(),
            ShellStep::Run(words) => {
                let gap = doc.text().get(last_end..doc.span_of(words[0]).start);
                if let Some(working_dir) = &mut shell.working_dir
                    && gap.is_some_and(ends_a_line)
                {
                    working_dir.is_certain = false;
                }
                last_end = doc.span_of(words[words.len() - 1]).end;
                shell.run(words);
            }
        }
    }
    if parsed.may_hold_text {
        for claim in &mut shell.claims {
            claim.lower(Stance::Hedged, Cue::Form("in a script that does not parse"));
        }
    }
    shell.claims
}

fn ends_a_line(gap: &str) -> bool {
    gap.split_once('\n').is_some_and(|(rest, _)| !rest.trim_end().ends_with(['\\', '&', '|']))
}

pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.chars().all(crate::base::text::is_word_char)
    })
}

/// Where `cd` leads from `dir`, unless that is outside the project or is left to the reader.
fn change_dir(dir: &str, to: &str) -> Option<String> {
    if to.starts_with(['/', '~', '-']) || to.contains(['$', '<', '{', '*', '`', '"', '\'', '\\']) {
        return None;
    }
    // The reader may have started below the root, so a way up is kept as written.
    let joined = paths::join(dir, to).filter(|_| !dir.contains(".."));
    Some(joined.unwrap_or_else(|| paths::child(dir, to))).filter(|dir| dir.len() <= DIR_LIMIT)
}

impl Command<'_> {
    /// A task of this command, for a reader to refine. `dir` is what a flag such as `-C` gave.
    /// `None` if the name or the directory is one that the reader is to supply.
    pub fn task(&self, runner: &'static str, name: &str, dir: Option<&str>) -> Option<TaskClaim> {
        if !is_task_name(name) {
            return None;
        }
        Some(TaskClaim {
            runner,
            name: name.to_owned(),
            is_explicit: true,
            dir: match dir {
                Some(dir) => change_dir(self.dir, dir)?,
                None => self.dir.to_owned(),
            },
            is_placed: self.is_placed || dir.is_some(),
            ..TaskClaim::default()
        })
    }

    /// The claim that `name` is defined, unless it is a placeholder.
    pub fn runs(
        &self,
        doc: &Document,
        runner: &'static str,
        name: &str,
        dir: Option<&str>,
    ) -> Vec<Claim> {
        Vec::from_iter(self.task(runner, name, dir).map(|task| self.claim(doc, name, task)))
    }

    /// The same for a name that the tool, or a plugin of it, may also answer to.
    pub fn may_run(&self, doc: &Document, runner: &'static str, name: &str) -> Vec<Claim> {
        let task = self.task(runner, name, None).map(|it| TaskClaim { is_explicit: false, ..it });
        Vec::from_iter(task.map(|task| self.claim(doc, name, task)))
    }

    /// Marks from the program to `name`, or only the name if that is on a later line.
    pub fn claim(&self, doc: &Document, name: &str, task: TaskClaim) -> Claim {
        let (program, mut span) = (doc.span_of(self.program), doc.span_of(name));
        if doc.line_number(program.start) == doc.line_number(span.start) {
            span.start = program.start;
        }
        Claim::new(span, ClaimKind::Task(task))
    }
}

pub fn is_task_name(word: &str) -> bool {
    let parts: Vec<&str> = word.split(['-', '_']).collect();
    let is_placeholder = word.ends_with([':', '-', '_'])
        || !word.contains(|c: char| c.is_ascii_lowercase())
        || matches!(parts[..], ["my" | "your" | "some" | "foo", ..] | [_, .., "name"]);
    !is_placeholder && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-:".contains(c))
}

#[derive(Clone, Default)]
struct WorkingDir {
    dir: String,
    is_certain: bool,
}

struct Shell<'a> {
    doc: &'a Document,
    programs: &'a Programs,
    /// `None` once the commands have left the project.
    working_dir: Option<WorkingDir>,
    claims: Vec<Claim>,
}

impl Shell<'_> {
    fn run(&mut self, words: &[&str]) {
        let (Some(working_dir), [program, arguments @ ..]) =
            (self.working_dir.clone(), self.unwrap(words))
        else {
            return;
        };
        let command = Command {
            program,
            arguments,
            dir: &working_dir.dir,
            is_placed: working_dir.is_certain,
        };
        // A wrapper such as `uv run` makes claims of its own.
        if (self.programs.wraps)(words) > 0 {
            let wrapper = Command { program: words[0], arguments: &words[1..], ..command };
            self.claims.extend((self.programs.read)(self.doc, &wrapper));
        }
        let inputs = inputs::of(program, arguments);
        for input in &inputs {
            self.path(&command, input, Origin::Input, None);
        }
        match (*program, arguments) {
            ("cp", _) => {
                for source in inputs::sources(arguments) {
                    if source.contains(['/', '.']) && !inputs.contains(&source) {
                        self.path(&command, source, Origin::Argument, Some("the source of a copy"));
                    }
                }
            }
            ("cd" | "pushd", [to, ..]) => {
                let dir = change_dir(&working_dir.dir, to);
                if dir.is_some() {
                    self.path(&command, to, Origin::Argument, Some("a directory to change to"));
                }
                self.working_dir = dir.map(|dir| WorkingDir { dir, is_certain: true });
            }
            // `ssh` without a command of its own opens a shell on another machine.
            ("cd" | "popd", []) | ("ssh", [_]) => self.working_dir = None,
            _ if UNRELATED.contains(program) => {}
            _ => {
                self.claims.extend((self.programs.read)(self.doc, &command));
                self.paths(&command, &inputs);
            }
        }
    }

    fn unwrap<'w>(&self, mut words: &'w [&'w str]) -> &'w [&'w str] {
        while let Some(first) = words.first() {
            let is_lead = WRAPPERS.contains(first) || is_assignment(first);
            match if is_lead { 1 } else { (self.programs.wraps)(words) } {
                0 => break,
                count => words = &words[count..],
            }
        }
        words
    }

    fn paths(&mut self, command: &Command, inputs: &[&str]) {
        let Command { program, arguments, .. } = *command;
        if program.contains('/') {
            self.path(command, program, Origin::Script, None);
        }
        let first_package = self.first_package(command).unwrap_or(arguments.len());
        let is_interpreter = SHELLS.contains(&program) || (self.programs.interprets)(program);
        for (index, argument) in arguments.iter().enumerate() {
            let before = if index == 0 { program } else { arguments[index - 1] };
            let is_local = argument.starts_with('.') || PATH_FLAGS.split(' ').any(|f| f == before);
            if !argument.contains(['/', '.']) || index >= first_package && !is_local {
                continue;
            }
            if inputs.contains(argument) {
                continue;
            }
            if index == 0 && is_interpreter {
                self.path(command, argument, Origin::Script, None);
                continue;
            }
            let doubt = if before.starts_with('-') {
                Some("the value of a flag")
            } else if program == "git" {
                Some("an argument of git, which may be a branch")
            } else if !argument.contains('/') {
                Some("an argument without a directory")
            } else {
                None
            };
            self.path(command, argument, Origin::Argument, doubt);
        }
    }

    /// Where a command's package names begin, if it has any.
    fn first_package(&self, command: &Command) -> Option<usize> {
        if !(self.programs.installs)(command.program) {
            return None;
        }
        let is_own = |word: &&&str| !["run", "exec", "test", "--"].contains(word);
        let mut own = command.arguments.iter().take_while(is_own);
        Some(own.position(|word| INSTALL_VERBS.split(' ').any(|verb| verb == *word))? + 1)
    }

    fn path(&mut self, command: &Command, word: &str, origin: Origin, doubt: Option<&'static str>) {
        let Some(mut claim) = super::paths::read(self.doc, word, origin) else { return };
        if let ClaimKind::Path(path) = &mut claim.kind {
            path.within = command.dir.to_owned();
        }
        if let Some(doubt) = doubt {
            claim.lower(Stance::Hedged, Cue::Form(doubt));
        }
        if command.program == "git" {
            claim.infer("an argument of git, which may be a path in another revision");
        }
        self.claims.push(claim);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Knows one runner, `do-task NAME`, one interpreter, one installer and one wrapper.
    const PROGRAMS: Programs = Programs {
        knows: |program| program == "do-task",
        interprets: |program| program == "python",
        installs: |program| program == "pip",
        wraps: |words| if words.starts_with(&["uv", "run"]) { 2 } else { 0 },
        read: |doc, command| match (command.program, command.arguments) {
            ("do-task", [name, ..]) => {
                let task = command.task("test", name, None);
                task.map(|task| command.claim(doc, name, task)).into_iter().collect()
            }
            _ => Vec::new(),
        },
    };

    /// `name@dir`, with `!` if placed or a script, and `?` if hedged.
    fn claims(script: &str) -> String {
        let doc = Document::parse(script);
        let show = |claim: &Claim| {
            assert!(!doc.slice(&claim.words).contains('\n'));
            let (name, dir, is_marked) = match &claim.kind {
                ClaimKind::Task(task) => (&task.name, &task.dir, task.is_placed),
                ClaimKind::Path(path) => (&path.path, &path.within, path.origin == Origin::Script),
                other => panic!("{other:?}"),
            };
            let doubt = if claim.stance == Stance::Asserted { "" } else { "?" };
            format!("{name}@{dir}{}{doubt}", if is_marked { "!" } else { "" })
        };
        read(&doc, doc.text(), &PROGRAMS).iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn commands_run_where_cd_leads() {
        for (script, expected) in [
            ("do-task a && (cd web && do-task b) && do-task c", "a@ web@? b@web! c@"),
            ("cd web && do-task a\ndo-task b", "web@? a@web! b@web"),
            ("cd web && \\\n  do-task \\\n  a", "web@? a@web!"),
            ("cd ../.. && do-task a", "a@../..!"),
            ("cd $DIR && do-task a", ""),
            ("(cd /tmp; do-task a); do-task b", "b@"),
            ("ssh prod\ndo-task a", ""),
            ("ssh prod ls\ndo-task a", "a@"),
        ] {
            assert_eq!(claims(script), expected, "{script}");
        }
    }

    #[test]
    fn arguments_are_paths_unless_they_are_made_or_fetched() {
        for (script, expected) in [
            ("sudo A=1 uv run python bin/a.py src/b c.txt", "bin/a.py@! src/b@ c.txt@?"),
            ("./bin/a.sh --out dist/a > logs/b.txt", "./bin/a.sh@! dist/a@?"),
            ("mkdir -p src/a", ""),
            ("pip install chart.js -r deps/a.txt", "deps/a.txt@"),
            ("git checkout feature/a", "feature/a@?"),
            ("do-task <name> && do-task my-task && do-task $X", ""),
            (")\ngit commit -m \"a\ndo-task b\n\"", "b@?"),
        ] {
            assert_eq!(claims(script), expected, "{script}");
        }
    }

    #[test]
    fn a_command_has_a_known_program_and_an_argument() {
        for line in ["do-task a", "$ A=1 ./run x", "(cd a && b)", "sudo bash a"] {
            assert!(is_command(line, &PROGRAMS), "{line}");
        }
        for line in ["do-task", "other a", "./run", ""] {
            assert!(!is_command(line, &PROGRAMS), "{line}");
        }
    }
}
