//! A subcommand or a flag of the project's own program, which its source once declared.

use super::manifests::{Manifests, Search, is_foreign};
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::{Binding, TaskClaim};
use crate::repo::ecosystems::OWN_PROGRAMS;
use crate::repo::{Files, Known, Unknown, When};

const SOURCES: &[&str] = &["js", "mjs", "cjs", "ts", "tsx", "py", "rs", "go"];
/// A path with one of these is where a command line is parsed.
const PARSER_MARKS: [&str; 6] = ["cli", "cmd", "command", "main.", "args.", "bin/"];
/// What stands before a subcommand's quoted name, in commander, click, argparse, clap and cobra.
const DECLARERS: [&str; 7] =
    ["command(", "command(name=", "Command(", "add_parser(", "Command::new(", "Use:", "command:"];

/// Bytes before a name that are searched for its declaration. A bundle is one long line.
const LEAD_LIMIT: usize = 200;

pub struct OwnOracle<'a> {
    pub task: &'a TaskClaim,
    pub manifests: &'a Manifests,
}

impl OwnOracle<'_> {
    fn program(&self) -> &str {
        self.task.package.as_deref().unwrap_or_default()
    }

    /// The directory of the package that installs the program.
    fn package_dir(&self, files: &dyn Files) -> Known<String> {
        for path in self.manifests.of(files, &OWN_PROGRAMS, Search::TodaysPaths)?.iter() {
            match self.manifests.tasks(files, &OWN_PROGRAMS, path) {
                Ok(Some(all))
                    if all.bodies.contains_key(self.program()) && !is_foreign(path, "") =>
                {
                    return Ok(paths::parent(path).to_owned());
                }
                Err(Unknown::OutOfTime) => return Err(Unknown::OutOfTime),
                // Missing the program here only keeps the claim from being judged.
                _ => {}
            }
        }
        Err(Unknown::Vague("the program is not the project's own"))
    }

    fn declarer(&self, files: &dyn Files) -> Known<Option<String>> {
        let dir = self.package_dir(files)?;
        let is_parser = |path: &str| is_parser(path, &dir) && is_source(path);
        for path in files.matching(&is_parser)? {
            if files.text(&path)?.is_some_and(|text| declares(&text, &self.task.name)) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// Parsers derive names from identifiers and files, so any spelling of it keeps it alive.
    fn is_mentioned(&self, files: &dyn Files, is_wanted: &dyn Fn(&str) -> bool) -> Known<bool> {
        let wanted = letters(self.task.name.trim_start_matches("--no-"));
        let parts = self.task.name.split(['-', '_']).filter_map(|part| part.get(1..));
        // Every spelling has this, which spares most files a closer look.
        let tail = parts.max_by_key(|part| part.len()).unwrap_or_default();
        let capitals = tail.to_uppercase();
        for path in files.matching(is_wanted)? {
            if letters(&path).contains(&wanted) {
                return Ok(true);
            }
            let Some(text) = files.text(&path)? else { continue };
            let mut code = text.lines().filter(|line| !is_comment(line));
            if (text.contains(tail) || text.contains(&capitals))
                && code.any(|line| letters(line).contains(&wanted))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Oracle for OwnOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let holds = match files.when() {
            When::Now => {
                let dir = self.package_dir(files)?;
                self.is_mentioned(files, &|path| is_parser(path, &dir) && is_source(path))?
            }
            When::At(_) => self.declarer(files)?.is_some(),
        };
        Ok(if holds { Fit::Holds } else { Fit::Fails })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let Some(path) = self.declarer(change.before)? else { return Ok(None) };
        // The parser may have moved anywhere.
        if self.is_mentioned(change.now, &is_source)? {
            return Ok(None);
        }
        let noun = if self.task.name.starts_with('-') { "flag" } else { "subcommand" };
        let message = format!(
            "{} no longer has the {noun} {}: it left {} {}; correct or remove the command",
            quote(self.program()),
            quote(&self.task.name),
            quote(&path),
            change.when
        );
        let binding = Binding::Inferred("a name that is searched for in the program's source");
        Ok(Some(Diagnostic { binding, ..Diagnostic::new("dead-command", message).shown_by(&path) }))
    }

    fn never_held(&self, _: &dyn Files) -> Known<Option<Diagnostic>> {
        Ok(None)
    }
}

fn is_source(path: &str) -> bool {
    let is_test = path.split(['/', '.', '_']).any(|part| matches!(part, "test" | "tests" | "spec"));
    SOURCES.contains(&paths::extension(path)) && !is_test && !is_foreign(path, "")
}

fn is_parser(path: &str, package_dir: &str) -> bool {
    let inside = paths::below(package_dir, path);
    inside.is_some_and(|path| PARSER_MARKS.iter().any(|mark| path.contains(mark)))
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("//") || line.trim_start().starts_with("# ")
}

fn letters(text: &str) -> String {
    text.to_ascii_lowercase().replace(['-', '_'], "")
}

fn declares(text: &str, name: &str) -> bool {
    let bare = name.trim_start_matches('-');
    let is_flag = bare != name;
    let quoted = text.match_indices(bare).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + bare.len()..]);
        let near = &before[before.floor_char_boundary(at.saturating_sub(LEAD_LIMIT))..];
        let lead = near.rsplit('\n').next().unwrap_or_default();
        let call = lead.strip_suffix(['"', '\'']).unwrap_or_default().trim_end();
        let is_declared = if is_flag {
            let is_option =
                ["option(", "Option(", "add_argument("].iter().any(|it| lead.contains(it));
            is_option && lead.ends_with("--")
                || !call.is_empty() && (call.contains("Flags().") || call.ends_with(".long("))
        } else {
            DECLARERS.iter().any(|declarer| call.ends_with(declarer))
        };
        is_declared && !is_comment(lead) && after.starts_with(['"', '\'', ' '])
    });
    // clap derives a flag from a field, and a subcommand from a variant.
    let is_derived = |pair: &[&str]| {
        let item = pair[1].trim().trim_start_matches("pub ");
        let word = item.split([':', '(', ' ', ',']).next().unwrap_or_default();
        let is_marked = if is_flag {
            pair[0].contains("#[arg(") && pair[0].contains("long") && !pair[0].contains("long =")
        } else {
            pair[0].trim_start().starts_with("///") && word.starts_with(char::is_uppercase)
        };
        is_marked && letters(word) == letters(bare)
    };
    quoted || text.contains("clap") && text.lines().collect::<Vec<_>>().windows(2).any(is_derived)
}
