//! Commands that print what other tools need to know about this one.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Outcome;
use crate::hooks::wiring::{self, Route};

#[derive(clap::Args)]
pub struct HooksArgs {
    /// The directory of the hook executables [default: that of this one]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,

    /// Print the plugin's own hooks file
    #[arg(long, hide = true, conflicts_with = "dir")]
    plugin: bool,
}

pub fn hooks(args: &HooksArgs) -> Result<Outcome> {
    let dir = args.dir.clone().map_or_else(own_dir, Ok)?;
    let route = if args.plugin { Route::Launcher } else { Route::Direct(&dir) };
    Ok(format!("{:#}\n", wiring::settings(&route)).into())
}

pub fn own_dir() -> Result<PathBuf> {
    let program = std::env::current_exe()
        .and_then(dunce::canonicalize)
        .context("cannot find this executable")?;
    Ok(program.parent().context("this executable is in no directory")?.to_owned())
}
