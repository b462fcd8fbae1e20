//! make, and the targets of a Makefile and of what it includes.

use std::collections::HashMap;

use super::family::Family;
use super::flags::{Argument, Flags, is_listed};
use super::formats;
use super::runner::{Parser, Runner};
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::shell::{Command, is_assignment, is_task_name};
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["make"],
    read,
    runners: &[TARGETS],
    watched: &["*akefile", "*.mk"],
    ..Family::EMPTY
};

const TARGETS: Runner = Runner {
    id: "make",
    noun: "target",
    manifests: &["GNUmakefile", "makefile", "Makefile"],
    parser: Parser::Custom(targets),
    implies: has_a_source,
    generators: &["CMakeLists.txt", "configure.ac", "Makefile.am", "Makefile.in", "Makefile.PL"],
    ..Runner::PLAIN
};

const FLAGS: Flags = Flags {
    switches: "-B -d -e -i -j -k -l -n -O -q -r -R -s -S -w --always-make --debug --dry-run \
        --ignore-errors --jobs --just-print --keep-going --no-print-directory --output-sync \
        --quiet --silent --trace",
    valued: "-C --directory -o -W",
};

/// What follows "make" in English, or stands for any target.
const ENGLISH: &str = "sure a an the it this your changes target command";

const INCLUDE_LIMIT: usize = 64;
/// Bounds what variables that double one another can grow to.
const VALUE_LIMIT: usize = 4096;

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let (mut dir, mut names) = (None, Vec::new());
    for argument in FLAGS.scan(command.arguments) {
        match argument {
            Argument::Valued("-C" | "--directory", value) if dir.is_none() => dir = Some(value),
            Argument::Valued("-C" | "--directory", _) | Argument::Unknown(_) => return Vec::new(),
            Argument::Operand(word) if !is_assignment(word) && word.parse::<u32>().is_err() => {
                names.push(word)
            }
            _ => {}
        }
    }
    if names.first().is_some_and(|first| is_listed(ENGLISH, first)) {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for name in names.into_iter().take_while(|name| is_task_name(name)) {
        // In a list of targets, a wide gap on the same line sets off a description.
        let before = &doc.text()[..doc.span_of(name).start];
        let is_set_off = (before.ends_with("  ") || before.ends_with('\t'))
            && !before.trim_end_matches([' ', '\t']).ends_with('\n');
        if is_set_off && !claims.is_empty() {
            break;
        }
        claims
            .extend(command.task(TARGETS.id, name, dir).map(|task| command.claim(doc, name, task)));
    }
    claims
}

/// make's built-in rules build `name` from `name.c`.
fn has_a_source(files: &dyn Files, dir: &str, task: &TaskClaim) -> Known<bool> {
    let is_source = |path: &str| {
        paths::stem(path) == task.name && is_listed("c cc cpp C f s S sh", paths::extension(path))
    };
    Ok(files.children(dir)?.iter().any(|(path, _)| is_source(path)))
}

fn targets(files: &dyn Files, manifest: &str, text: &str) -> Known<Tasks> {
    let mut reader = MakefileParser {
        files,
        dir: paths::parent(manifest),
        tasks: Tasks::default(),
        variables: HashMap::new(),
        conditions: 0,
        includes: 0,
    };
    reader.read(text);
    Ok(reader.tasks)
}

#[derive(Default)]
struct Variable {
    value: String,
    /// The value lists what each branch of a condition gives it.
    has_branches: bool,
}

/// The lines with a tab after it are its recipe.
struct Rule {
    /// Its first target that is a plain name.
    name: Option<String>,
}

struct MakefileParser<'a> {
    files: &'a dyn Files,
    dir: &'a str,
    tasks: Tasks,
    variables: HashMap<String, Variable>,
    /// How many conditions are open. Every branch is read.
    conditions: usize,
    includes: usize,
}

impl MakefileParser<'_> {
    fn read(&mut self, text: &str) {
        let (mut rule, mut open_defines) = (None::<Rule>, 0usize);
        for line in text.replace("\\\r\n", " ").replace("\\\n", " ").lines() {
            let statement = line.split('#').next().unwrap_or(line).trim();
            let mut words = statement.split_whitespace();
            let keyword = words.find(|word| !["export", "override"].contains(word)).unwrap_or("");
            if let (Some(recipe), Some(rule), 0) = (line.strip_prefix('\t'), &rule, open_defines) {
                if let Some(name) = &rule.name {
                    // Mark a conditional line with `-`, like one that is allowed to fail.
                    let mark = if self.conditions > 0 { "-" } else { "" };
                    let body = self.tasks.bodies.entry(name.clone()).or_default();
                    body.extend([mark, recipe, "\n"]);
                }
                continue;
            }
            match keyword {
                "define" if !line.starts_with('\t') => open_defines += 1,
                "endef" => open_defines = open_defines.saturating_sub(1),
                _ if open_defines > 0 => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => self.conditions += 1,
                "endif" => self.conditions = self.conditions.saturating_sub(1),
                "" | "else" | "vpath" => {}
                "include" | "-include" | "sinclude" => {
                    let list = self.expand(&words.collect::<Vec<_>>().join(" "));
                    for file in split_words(&list) {
                        if let Err(why) = self.include(file, keyword != "include") {
                            self.tasks.leave_open(why);
                        }
                    }
                }
                _ => rule = self.statement(statement),
            }
        }
    }

    fn include(&mut self, file: &str, is_optional: bool) -> Known<()> {
        // Settings, and the dependency lists that compilers write, define no task.
        if paths::name(file).starts_with(".env") || is_listed("env d", paths::extension(file)) {
            return Ok(());
        }
        self.includes += 1;
        if file.contains(['$', '*', '?']) || self.includes > INCLUDE_LIMIT {
            return Err(Unknown::Vague("the Makefile computes what it includes"));
        }
        let path = paths::join(self.dir, file).filter(|_| !file.starts_with(['/', '~']));
        let path = path.ok_or_else(|| Unknown::Unseen(file.to_owned()))?;
        match formats::text(self.files, &path)? {
            Some(text) => self.read(&text),
            // An optional file that is absent is someone's local settings, unless make fetches it.
            None if is_optional && self.tasks.defines(file) != Ok(true) => {}
            None => return Err(Unknown::Unseen(path)),
        }
        Ok(())
    }

    /// Takes one line, and gives the rule that it opens.
    fn statement(&mut self, line: &str) -> Option<Rule> {
        let separator = find_outside_references(line, |c| c == ':' || c == '=');
        let is_message = ["$(error", "$(warning", "$(info"].iter().any(|call| line.contains(call));
        let is_call = separator.is_none() && line.starts_with('$') && !line.starts_with("$(shell");
        if line.contains("$(eval") || line.starts_with(".DEFAULT:") || is_call && !is_message {
            self.tasks.leave_open(Unknown::Vague("the Makefile computes its rules"));
        }
        let (left, right) = line.split_at(separator?);
        let right = right.trim_start_matches(':');
        if let Some(value) = right.strip_prefix('=') {
            self.assign(left, value);
            return None;
        }
        // `target: NAME = value` sets a variable and makes no rule.
        let next = find_outside_references(right, |c| c == '=' || c == ';');
        if next.is_some_and(|at| right[at..].starts_with('=')) {
            return Some(Rule { name: None });
        }
        if left.trim() == ".PHONY" {
            self.define_all(right);
            return Some(Rule { name: None });
        }
        Some(Rule { name: self.define_all(left.trim_end_matches('&')) })
    }

    fn assign(&mut self, left: &str, value: &str) {
        let name = left.trim_end_matches(['?', '+', '!', ' ', '\t']);
        let name = name.rsplit([' ', '\t']).next().unwrap_or(name);
        let value = if left.ends_with('!') { "$(shell)".to_owned() } else { self.expand(value) };
        let variable = self.variables.entry(name.to_owned()).or_default();
        if left.ends_with('+') {
            variable.value.push(' ');
        } else if !variable.value.is_empty() && (self.conditions > 0 || left.ends_with('?')) {
            variable.has_branches = true;
            variable.value.push(' ');
        } else {
            *variable = Variable::default();
        }
        variable.value.push_str(value.trim());
    }

    /// Gives the first plain name.
    fn define_all(&mut self, list: &str) -> Option<String> {
        let mut first = None;
        for word in split_words(&self.expand(list)) {
            let name = word.replace("\\:", ":");
            if name.contains('$') {
                self.tasks.computed.push(known_ends(&name));
            } else if let Some((start, end)) = name.split_once('%') {
                self.tasks.patterns.push((start.to_owned(), end.to_owned()));
            } else if !name.starts_with('.') {
                self.tasks.define(&name);
                first.get_or_insert(name);
            }
        }
        first
    }

    /// Replaces the variables that are known, and leaves the others.
    fn expand(&self, text: &str) -> String {
        let mut pieces = text.split('$');
        let mut expanded = pieces.next().unwrap_or(text).to_owned();
        for piece in pieces {
            let reference =
                piece.strip_prefix(['(', '{']).and_then(|rest| rest.split_once([')', '}']));
            let known = reference.and_then(|(name, rest)| Some((self.variables.get(name)?, rest)));
            let is_joined = |rest: &str| {
                expanded.ends_with(|c: char| c != ' ') || rest.starts_with(|c: char| c != ' ')
            };
            match known {
                Some((variable, rest))
                    if expanded.len() + variable.value.len() < VALUE_LIMIT
                        && !(variable.has_branches && is_joined(rest)) =>
                {
                    expanded.extend([variable.value.trim(), rest])
                }
                _ => expanded.extend(["$", piece]),
            }
        }
        expanded
    }
}

/// The first wanted character that is neither escaped nor inside `$(…)`.
fn find_outside_references(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<usize> {
    let (mut depth, mut is_escaped) = (0usize, false);
    for (at, c) in text.char_indices() {
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && !is_escaped && is_wanted(c) => return Some(at),
            _ => {}
        }
        is_escaped = c == '\\';
    }
    None
}

fn split_words(list: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), list.trim());
    while !rest.is_empty() {
        let end = find_outside_references(rest, char::is_whitespace).unwrap_or(rest.len());
        words.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    words
}

/// How every name that a computed word can stand for starts and ends.
fn known_ends(word: &str) -> (String, String) {
    let call = word.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')')).unwrap_or("");
    let template = match call.split_once(' ') {
        Some(("addprefix", rest)) => rest.split_once(',').map(|(start, _)| format!("{start}%")),
        Some(("addsuffix", rest)) => rest.split_once(',').map(|(end, _)| format!("%{end}")),
        Some(("patsubst", rest)) => rest.split(',').nth(1).map(str::to_owned),
        Some(_) => None,
        // `$(SOURCES:.c=.o)` or `$(NAMES:%=test-%)`.
        None => call
            .split_once('=')
            .map(|(_, to)| if to.contains('%') { to.to_owned() } else { format!("%{to}") }),
    };
    let template = template.as_deref().unwrap_or(word).trim();
    let start = template.split(['$', '%']).next().unwrap_or("");
    let end = template.rsplit([')', '}', '%']).next().filter(|end| !end.contains('$'));
    (start.to_owned(), end.unwrap_or("").to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repo::MemoryFiles;

    #[test]
    fn a_command_names_its_targets() {
        for (line, tasks) in [
            ("make a1 V=1 b", "make:a1 make:b"),
            ("make -j 4 -sk b", "make:b"),
            ("make b -Cweb", "make:b@web"),
            ("make b    builds everything", "make:b"),
            ("make -f other.mk b", ""),
            ("make sure it runs", ""),
        ] {
            assert_eq!(FAMILY.tasks_of(line), tasks, "{line}");
        }
    }

    /// Each Makefile with names that it defines, may define, and does not.
    #[test]
    fn targets_are_found_as_make_finds_them() {
        for (text, defined, unknown, absent) in [
            ("a b: c\n\techo d:\n.PHONY: e\n", "a b e", "", "c d"),
            ("%.o: %.c\n\t$(CC) $<\n\techo a:\n", "", "", "a api"),
            ("db\\:migrate:\n\ttrue\n", "db:migrate", "", "db"),
            ("N := app\n$(N) ${N}-x:\nt-%:\n", "app app-x t-unit", "", "N"),
            ("a b &:\n  c: ; X=1 d\ne:: f\n", "a b c e", "", "d f"),
            ("a: X = 1\nURL = http://b\n", "", "", "a http"),
            ("define T\na:\n\tb\nendef\nc:\n", "c", "", "a"),
            ("ifdef X\nN = a\nelse\nN = b\nendif\n$(N) x-$(N):\n", "a b", "x-a", "c"),
            ("C := $(notdir $(wildcard cmd/*))\n$(C):\n", "", "api", ""),
            ("$(OUT)/bin $(S:.c=.o) $(addprefix t-,$(L)):\n", "", "t-a", "api"),
            ("N != ls\n$(N):\n", "", "api", ""),
            ("$(foreach n,a b,$(call rule,$n))\n", "", "api", ""),
            ("$(info a: b)\nifeq ($(A),b:c)\nendif\n", "", "", "a api"),
            ("include mk/a.mk\n-include local.mk .env\n", "docs", "", "api"),
            ("include gone.mk\na:\n", "a", "api", ""),
            ("-include ../shared.mk\n", "", "api", ""),
            ("include Makefile\n", "", "api", ""),
            (".DEFAULT:\n\ttrue\n", "", "api", ""),
        ] {
            let files = MemoryFiles::of(&[("Makefile", text), ("mk/a.mk", "docs:\r\n")]);
            let tasks = TARGETS.tasks(&files, "Makefile").unwrap().unwrap();
            for (names, answer) in [(defined, Some(true)), (unknown, None), (absent, Some(false))] {
                for name in names.split_whitespace() {
                    assert_eq!(tasks.defines(name).ok(), answer, "{name} in {text}");
                }
            }
        }
    }
}
