//! Runs the steps of each case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use evolving_claude_md::check::{self, Options};

use crate::expect;
use crate::outcome::{Flags, Outcome};
use crate::parse::{self, Case, Step};
use crate::project::Project;

pub fn cases_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules/cases")
}

/// Returns the messages of a case file, or panics with all of its failures.
pub fn file(name: &str) -> String {
    let text = std::fs::read_to_string(cases_dir().join(format!("{name}.txt"))).unwrap();
    let (messages, failures) = cases(name, &text);
    assert!(failures.is_empty(), "{} failed:\n\n{}\n", failures.len(), failures.join("\n\n"));
    messages
}

/// Returns the messages and the failures.
pub fn cases(name: &str, text: &str) -> (String, Vec<String>) {
    let path = format!("tests/rules/cases/{name}.txt");
    let (mut messages, mut failures) = (String::new(), Vec::new());
    for case in parse::cases(text).unwrap_or_else(|error| panic!("{path}: {error}")) {
        match run_case(name, &case) {
            Ok(said) if said.is_empty() => {}
            Ok(said) => messages += &format!("== {}\n{said}\n", case.name),
            Err(error) => failures.push(format!("{path}: {}: {error:#}", case.name)),
        }
    }
    (messages, failures)
}

fn run_case(file: &str, case: &Case) -> Result<String> {
    let mut run = Run { file, project: Project::new()?, messages: String::new(), checks: 0 };
    for step in &case.steps {
        catch_unwind(AssertUnwindSafe(|| run.step(step)))
            .unwrap_or_else(|_| Err(anyhow!("it panicked")))
            .with_context(|| format!("line {}", step.line.number))?;
    }
    ensure!(run.checks > 0, "the case has no `check`");
    Ok(run.messages)
}

struct Run<'a> {
    file: &'a str,
    project: Project,
    messages: String,
    checks: usize,
}

impl Run<'_> {
    fn step(&mut self, step: &Step) -> Result<()> {
        let (verb, rest) = step.line.text.split_once(' ').unwrap_or((&step.line.text, ""));
        match verb {
            "write" | "append" | "reads" => self.text_step(verb, rest, step),
            "check" => self.check(step),
            "repeat" => {
                let (times, repeated) = rest.split_once(' ').context("no step to repeat")?;
                let mut step = step.clone();
                step.line.text = repeated.to_owned();
                (1..=times.parse::<u32>()?)
                    .try_for_each(|n| self.step(&step.map(|it| it.replace("{n}", &n.to_string()))))
            }
            _ if !step.body.is_empty() => bail!("`{verb}` takes no indented lines"),
            "config" => self.project.write(".claude/evolving-claude-md/config.json", rest),
            _ => self.word_step(&step.line.words()?),
        }
    }

    fn text_step(&self, verb: &str, rest: &str, step: &Step) -> Result<()> {
        let (path, inline) = rest.split_once(" = ").unwrap_or((rest, ""));
        let mut text = inline.to_owned();
        for line in &step.body {
            let line = line.text.strip_prefix('|').context("a line of text starts with `|`")?;
            text += line.strip_prefix(' ').unwrap_or(line);
            text += "\n";
        }
        match verb {
            "write" => self.project.write(path, &text),
            "append" => self.project.append(path, &text),
            _ => {
                let found = self.project.read(path)?;
                ensure!(found == text, "{path} reads {found:?}");
                Ok(())
            }
        }
    }

    fn word_step(&mut self, words: &[String]) -> Result<()> {
        let project = &mut self.project;
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            ["touch", ref paths @ ..] => paths.iter().try_for_each(|it| project.write(it, it)),
            ["remove", ref paths @ ..] => paths.iter().try_for_each(|it| project.remove(it)),
            ["move", from, to] => project.rename(from, to),
            ["replace", path, old, new] => {
                let text = project.read(path)?;
                ensure!(text.contains(old), "{path} has no {old:?}");
                project.write(path, &text.replace(old, new))
            }
            ["commit"] => project.commit(None),
            ["commit", label] => project.commit(Some(label)),
            ["branch", name] => project.branch(name),
            ["switch", name] => project.switch(name),
            ["merge", name] => project.merge(name),
            ["fix", ref paths @ ..] => {
                let paths = &Vec::from_iter(paths.iter().map(PathBuf::from));
                let options = Options { paths, ..Options::default() };
                let (_, fixes) = check::fix::apply(&project.env(), &options)?;
                ensure!(fixes.refused.is_empty(), "refused: {:?}", fixes.refused);
                Ok(())
            }
            _ => bail!("no such step"),
        }
    }

    fn check(&mut self, step: &Step) -> Result<()> {
        let flags = Flags::parse(&step.line.words()?[1..])?;
        let outcome = Outcome::of(&self.project, &flags, self.file)?;
        expect::verify(&outcome, &step.body).map_err(|it| anyhow!("{it}\n{}", outcome.dump()))?;
        self.checks += 1;
        for message in outcome.messages() {
            self.messages += &format!("check {}: {message}\n", self.checks);
        }
        Ok(())
    }
}
