//! One step into a task that is defined: whether it can still do its work.

use super::oracle::Diagnostic;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::Binding;
use crate::markdown::claims::shell::inputs;
use crate::repo::ecosystems::{PLAYWRIGHT, PROGRAMS};
use crate::repo::{Change, Files, History, Known, Unknown};

/// The runners whose tasks are shell commands, run beside the manifest.
const SHELL_RUNNERS: [&str; 5] = ["script", "make", "just", "composer", "deno"];
/// A manifest with one of these may run its tasks somewhere else, or carry on after a failure.
const UNUSUAL: [&str; 4] = ["working-directory", "no-cd", ".IGNORE", ".ONESHELL"];

pub struct Definition {
    pub runner: &'static str,
    pub manifest: String,
    pub body: String,
}

pub enum Fault {
    /// It only prints that it is gone.
    Stub,
    /// It needs the file that this change removed.
    Needs(String, Change),
    /// It asks Vitest for coverage, which Vitest leaves to a package of its own.
    NoProvider,
}

impl Definition {
    pub fn fault(&self, history: &History, files: &dyn Files) -> Known<Option<Fault>> {
        let needs = if self.runner == PLAYWRIGHT.id {
            vec![self.body.clone()]
        } else if !SHELL_RUNNERS.contains(&self.runner) {
            return Ok(None);
        } else if self.is_stub() {
            return Ok(Some(Fault::Stub));
        } else if self.lacks_provider(files)? {
            return Ok(Some(Fault::NoProvider));
        } else {
            inputs::of_recipe(&self.body, &PROGRAMS)
        };
        for needed in needs {
            let Some(path) = paths::join(paths::parent(&self.manifest), &needed) else { continue };
            match files.has(&path) {
                Ok(false) => {}
                Ok(true) | Err(Unknown::Unseen(_)) => continue,
                Err(why) => return Err(why),
            }
            let text = files.text(&self.manifest)?.unwrap_or_default();
            if UNUSUAL.iter().any(|mark| text.contains(mark)) || inputs::is_made(&text, &needed) {
                continue;
            }
            // A file that the project never had may be made by some earlier step.
            if let Some(removal) = history.removals()?.of(&path).next() {
                return Ok(Some(Fault::Needs(path.clone(), removal.change)));
            }
        }
        Ok(None)
    }

    fn lacks_provider(&self, files: &dyn Files) -> Known<bool> {
        let words: Vec<&str> = self.body.split_whitespace().collect();
        if self.runner != "script"
            || words.first() != Some(&"vitest")
            || !words.contains(&"--coverage")
        {
            return Ok(false);
        }
        let may_name_one = |path: &str| {
            let name = paths::name(path);
            name == "package.json" || name.starts_with("vite")
        };
        for path in files.matching(&may_name_one)? {
            let text = files.text(&path)?.unwrap_or_default();
            if text.contains("@vitest/coverage-") || text.contains("customProviderModule") {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_stub(&self) -> bool {
        let words = self.body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        // A recipe's prerequisites may do the work, unless it ends by failing.
        let is_whole = !matches!(self.runner, "make" | "just") || says(&["exit 1"]);
        says(&["removed", "no longer", "deprecated", "renamed"])
            && says(&["instead", "use "])
            && is_whole
            && inputs::only_prints(&self.body)
    }

    pub fn diagnostic(&self, history: &History, command: &str, fault: &Fault) -> Diagnostic {
        let (command, manifest) = (quote(command), quote(&self.manifest));
        let message = match fault {
            Fault::Stub => {
                format!(
                    "{command} does nothing: in {manifest} it only prints what to use instead; write that here"
                )
            }
            Fault::NoProvider => format!(
                "{command} runs `vitest --coverage`, and no package.json has the provider that it needs; add `@vitest/coverage-v8`"
            ),
            Fault::Needs(path, change) => format!(
                "{command} fails: in {manifest} it needs {}, which was removed {}; fix it there, or remove this",
                quote(path),
                history.evidence(*change).when()
            ),
        };
        let binding = Binding::Inferred("what a task needs, read from its commands");
        Diagnostic { binding, ..Diagnostic::new("dead-command", message).shown_by(&self.manifest) }
    }
}
