//! Shows and applies the corrections that verdicts ask for.

use anyhow::Result;

use super::ReviewScope;
use crate::base::text::{count, printable};
use crate::cli::CommandOutput;
use crate::output::{diff, review as render};
use crate::project::Writer;
use crate::review::{Ledger, correction, reviewed_files};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum CorrectionFormat {
    /// A unified diff, with the reasons on standard error
    Patch,
    /// An annotation for each false statement, for GitHub Actions
    Github,
}

fn ledger(scope: &ReviewScope) -> Ledger {
    let repo = scope.project.repo();
    if scope.named.is_empty() {
        Ledger::if_any(repo, &scope.with_any_verdict(reviewed_files(repo).iter()))
    } else {
        let mut ledger = Ledger::if_any(repo, &scope.named);
        ledger.statements.iter_mut().for_each(|one| one.is_named = true);
        ledger
    }
}

pub fn diff(scope: &ReviewScope) -> Result<CommandOutput> {
    show(scope, &ledger(scope))
}

pub fn show(scope: &ReviewScope, ledger: &Ledger) -> Result<CommandOutput> {
    let (statements, mut stderr) = (&ledger.statements, render::skipped(&ledger.problems));
    let steps = correction::plan(statements)?;
    let stdout = match scope.args.format {
        CorrectionFormat::Github => render::annotations(statements),
        CorrectionFormat::Patch => {
            stderr += &render::refutations(statements);
            steps.iter().map(|step| diff::render(scope.project.repo(), step)).collect()
        }
    };
    Ok(CommandOutput { stdout, stderr, status: u8::from(!steps.is_empty()) })
}

pub fn apply(writer: &Writer, scope: &ReviewScope) -> Result<CommandOutput> {
    let Ledger { statements, problems } = ledger(scope);
    let (corrected, left): (Vec<_>, Vec<_>) =
        statements.into_iter().partition(|one| correction::replacement(one).is_ok());
    let mut outcome = CommandOutput {
        stderr: render::skipped(&problems) + &render::refutations(&left),
        ..CommandOutput::default()
    };
    for step in correction::plan(&corrected)? {
        let path = &step.0[0].path;
        let name = printable(&scope.project.repo().display(path));
        // One file that cannot be written does not hold up the others.
        match writer.apply(&step) {
            Ok(()) => {
                let own = corrected.iter().filter(|one| one.file().path == *path).count();
                outcome.stdout += &format!("Corrected {} in {name}.\n", count(own, "statement"));
            }
            Err(error) => {
                outcome.stderr += &format!("error: {error:#}\n");
                outcome.status = 2;
            }
        }
    }
    if corrected.is_empty() {
        outcome.stdout += "There is no correction to apply.\n";
    }
    Ok(outcome)
}
