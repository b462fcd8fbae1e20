//! just, and the recipes, aliases and modules of a justfile and of what it imports.

use super::family::Family;
use super::flags::{Argument, Flags, is_listed};
use super::formats;
use super::runner::{Parser, Runner};
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::{Command, is_assignment, unquote};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family = Family {
    programs: &["just"],
    read,
    runners: &[RECIPES],
    watched: &["*ustfile"],
    ..Family::EMPTY
};

const RECIPES: Runner = Runner {
    id: "just",
    noun: "recipe",
    manifests: &["justfile", "Justfile", ".justfile", ".Justfile", "JUSTFILE"],
    parser: Parser::Custom(recipes),
    ..Runner::PLAIN
};

const FLAGS: Flags = Flags {
    switches: "-n --dry-run -q --quiet -v --verbose --yes --unstable --no-deps --no-dotenv",
    valued: "--set --shell --color --dotenv-filename --dotenv-path -E",
};

/// What follows "just" in English, or stands for any recipe.
const ENGLISH: &str = "a an the it this your recipe command";

const IMPORT_LIMIT: usize = 64;

/// Only the first name is read: the words after it may be that recipe's arguments.
fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let mut arguments = FLAGS.scan(command.arguments).into_iter();
    while let Some(argument) = arguments.next() {
        match argument {
            // It takes a name and then a value.
            Argument::Valued("--set", _) => drop(arguments.next()),
            Argument::Operand(word) if is_listed(ENGLISH, word) => break,
            Argument::Operand(word) if !is_assignment(word) => {
                let name = word.split_once("::").map_or(word, |(module, _)| module);
                let task = command.task(RECIPES.id, name, None);
                return task.map(|task| command.claim(doc, name, task)).into_iter().collect();
            }
            Argument::Unknown(_) => break,
            _ => {}
        }
    }
    Vec::new()
}

fn recipes(files: &dyn Files, manifest: &str, text: &str) -> Known<Tasks> {
    let mut reader = JustfileParser { files, tasks: Tasks::default(), imports: 0 };
    reader.read(manifest, text);
    Ok(reader.tasks)
}

struct JustfileParser<'a> {
    files: &'a dyn Files,
    tasks: Tasks,
    imports: usize,
}

impl JustfileParser<'_> {
    fn read(&mut self, path: &str, text: &str) {
        let (mut recipe, mut open_string) = (None::<String>, None);
        for line in text.replace("\\\r\n", " ").replace("\\\n", " ").lines() {
            if let Some(quotes) = open_string {
                if line.contains(quotes) {
                    open_string = None;
                }
            } else if let (true, Some(recipe)) = (line.starts_with([' ', '\t']), &recipe) {
                self.tasks.bodies.entry(recipe.clone()).or_default().extend([line, "\n"]);
            } else if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                let is_open = |quotes: &&str| line.matches(quotes).count() % 2 == 1;
                open_string = ["\"\"\"", "'''", "```"].into_iter().find(is_open);
                recipe = self.item(path, line);
            }
        }
    }

    /// Takes one line, and gives the name if it opens a recipe.
    fn item(&mut self, path: &str, mut line: &str) -> Option<String> {
        while line.starts_with('[') {
            line = line[find_unquoted(line, ']')? + 1..].trim_start();
        }
        let line = &line[..find_unquoted(line, '#').unwrap_or(line.len())];
        let mut words =
            line.trim_start_matches('@').split([' ', '\t', ':']).filter(|w| !w.is_empty());
        let first = words.next()?;
        if find_unquoted(line, ':').is_some_and(|at| !line[at..].starts_with(":=")) {
            self.tasks.define(first);
            return Some(first.to_owned());
        }
        match (first, words.next()?) {
            ("alias" | "mod" | "mod?", name) => self.tasks.define(name),
            ("import" | "import?", _) => {
                let file = line[first.len()..].trim();
                if let Err(why) = self.import(path, file, first == "import?") {
                    self.tasks.leave_open(why);
                }
            }
            ("set", "fallback") if !line.contains("false") => {
                self.tasks.leave_open(Unknown::Vague("the justfile falls back on those above it"));
            }
            _ => {}
        }
        None
    }

    fn import(&mut self, importer: &str, quoted: &str, is_optional: bool) -> Known<()> {
        self.imports += 1;
        let file = unquote(quoted);
        if file == quoted || file.starts_with(['/', '~']) || self.imports > IMPORT_LIMIT {
            return Err(Unknown::Vague("the justfile's imports cannot be followed"));
        }
        let path = paths::join(paths::parent(importer), file);
        let path = path.ok_or_else(|| Unknown::Unseen(file.to_owned()))?;
        match formats::text(self.files, &path)? {
            Some(text) => self.read(&path, &text),
            None if is_optional => {}
            None => return Err(Unknown::Unseen(path)),
        }
        Ok(())
    }
}

fn find_unquoted(line: &str, wanted: char) -> Option<usize> {
    let (mut quote, mut is_escaped) = (None, false);
    for (at, c) in line.char_indices() {
        match quote {
            None if c == wanted => return Some(at),
            None if "'\"`".contains(c) => quote = Some(c),
            Some(open) if c == open && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = c == '\\' && quote == Some('"') && !is_escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repo::MemoryFiles;

    #[test]
    fn a_command_names_its_first_recipe() {
        for (line, tasks) in [
            ("just --set profile release build", "just:build"),
            ("just x=1 build web --list", "just:build"),
            ("just db::seed", "just:db"),
            ("just -f other build", ""),
            ("just sub/build", ""),
        ] {
            assert_eq!(FAMILY.tasks_of(line), tasks, "{line}");
        }
    }

    /// Each justfile with names that it defines, may define, and does not.
    #[test]
    fn recipes_are_found_as_just_finds_them() {
        for (text, defined, unknown, absent) in [
            ("alias f := fmt\n@fmt *args: dep\n  x: y\n", "f fmt", "", "x dep args"),
            ("a p=\"b:=c\": # d\nset:\n", "a set", "", "b d"),
            ("set shell := ['sh']\nexport A := 'b:c'\nd := 'e'\n", "", "", "set export d"),
            ("x := \"\"\"\nfake:\n  \"\"\"\nreal:\n", "real", "", "fake"),
            ("[group('a:b')]\nc \\\n  d:\n[private] e:\n", "c e", "", "d"),
            ("mod db\nmod? ui 'web/ui.just'\n", "db ui", "", "web"),
            ("import 'more.just' # x\nimport? 'local.just'\n", "docs", "", "a"),
            ("import 'gone.just'\n", "", "a", ""),
            ("import 'justfile'\n", "", "a", ""),
            ("set fallback\n", "", "a", ""),
        ] {
            let files = MemoryFiles::of(&[("justfile", text), ("more.just", "docs:\r\n")]);
            let tasks = RECIPES.tasks(&files, "justfile").unwrap().unwrap();
            for (names, answer) in [(defined, Some(true)), (unknown, None), (absent, Some(false))] {
                for name in names.split_whitespace() {
                    assert_eq!(tasks.defines(name).ok(), answer, "{name} in {text}");
                }
            }
        }
    }
}
