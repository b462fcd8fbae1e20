//! Commands that print what other tools need to know about this one.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::{Cli, CommandOutput};
use crate::base::config::Config;
use crate::check;
use crate::hooks::wiring::{self, Route};
use crate::project::agents::{claude, codex};

#[derive(clap::Args)]
pub struct HooksArgs {
    /// The directory of the hook executables [default: that of this one]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,

    /// Print the plugin's own hooks file
    #[arg(long, hide = true, conflicts_with = "dir")]
    plugin: bool,

    /// Print the plugin's hooks file for Codex
    #[arg(long, hide = true, conflicts_with_all = ["dir", "plugin"])]
    codex: bool,
}

pub fn hooks(args: &HooksArgs) -> Result<CommandOutput> {
    let dir = args.dir.clone().map_or_else(own_dir, Ok)?;
    let route = if args.plugin || args.codex { Route::Launcher } else { Route::Direct(&dir) };
    let agent = if args.codex { &codex::AGENT } else { &claude::AGENT };
    let settings = wiring::settings(agent, &route);
    Ok(format!("{settings:#}\n").into())
}

pub fn completions(shell: Shell) -> CommandOutput {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "evolve-md", &mut script);
    String::from_utf8_lossy(&script).into_owned().into()
}

pub fn schema() -> Result<CommandOutput> {
    let mut schema = serde_json::to_value(schemars::schema_for!(Config))?;
    schema["properties"]["disabled_checks"]["items"]["enum"] =
        check::CHECKS.iter().map(|check| check.id).collect();
    schema["patternProperties"] = json!({"^[$_/]": {}});
    schema["additionalProperties"] = false.into();
    Ok(format!("{schema:#}\n").into())
}

fn own_dir() -> Result<PathBuf> {
    let program = std::env::current_exe()
        .and_then(|program| crate::base::env::canonical(&program))
        .context("cannot find this executable")?;
    Ok(program.parent().context("this executable is in no directory")?.to_owned())
}
