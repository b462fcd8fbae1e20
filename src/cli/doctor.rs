//! `evolve-md doctor`.

use super::{CommandOutput, open, progress};
use crate::base::env::Env;
use crate::base::text::printable;
use crate::hooks::doctor;

pub fn run(env: &Env) -> CommandOutput {
    let sections = progress::during("checking", || doctor::diagnose(&open(env)));
    let mut text = format!("evolve-md {}\n", env!("CARGO_PKG_VERSION"));
    for (title, lines) in &sections {
        text += &format!("\n{title}\n{}", if lines.is_empty() { "  nothing\n" } else { "" });
        for line in lines {
            let line = line.clone().unwrap_or_else(|problem| format!("problem: {problem}"));
            text += &format!("  {}\n", printable(&line));
        }
    }
    CommandOutput::from(text)
        .failing_if(sections.iter().flat_map(|(_, lines)| lines).any(Result::is_err))
}
