//! `evolve-md checks` and `evolve-md explain`.

use anyhow::{Context, Result, bail};

use super::{CommandOutput, progress};
use crate::base::env::Env;
use crate::base::text::quote;
use crate::check::explain::Explanation;
use crate::check::{self, CHECKS};
use crate::output::{explanation, manual};

pub fn list() -> CommandOutput {
    let rows = CHECKS
        .iter()
        .map(|check| format!("{:<17} {:<8} {}\n", check.id, check.severity.name(), check.about));
    rows.collect::<String>().into()
}

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// A check's id, such as missing-path, or a line of a Markdown file, such as CLAUDE.md:12
    #[arg(value_name = "CHECK | FILE:LINE")]
    subject: String,
}

pub fn run(env: &Env, args: &ExplainArgs) -> Result<CommandOutput> {
    if let Some(check) = check::find(&args.subject) {
        let entry = manual::entry(check.id)
            .with_context(|| format!("the manual has no entry for `{}`", check.id))?;
        return Ok(format!("{}: {}.\n\n{entry}\n", check.id, check.about).into());
    }
    let Some((file, line)) = file_and_line(&args.subject) else {
        bail!(
            "{} names no line and no check; write it like CLAUDE.md:12, or take an id from `evolve-md checks`",
            quote(&args.subject)
        );
    };
    let explained = progress::during("checking", || Explanation::of(env, file.as_ref(), line))?;
    Ok(explanation::render(&explained).into())
}

/// Parses `FILE:LINE` or `FILE:LINE:COLUMN`.
fn file_and_line(place: &str) -> Option<(&str, usize)> {
    let split = |text| {
        let (rest, number) = str::rsplit_once(text, ':')?;
        Some((rest, number.parse().ok()?))
    };
    let last = split(place)?;
    Some(split(last.0).unwrap_or(last))
}
