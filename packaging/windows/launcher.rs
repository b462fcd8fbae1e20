//! What `scripts/hook` and `bin/evolve-md` do, for Windows, which cannot start a script.
//! It is saved beside each, with `.exe` added, and acts as the one whose name it has.
//!
//! It is no part of the crate, so that rustc alone builds it in a moment: it has to answer for
//! the hooks while they are still being built.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, exit};

fn main() -> io::Result<()> {
    let own = std::env::current_exe()?;
    let root = own.ancestors().nth(2).unwrap_or(Path::new(".."));
    let dir = root.join("libexec").join(format!("{OS}-{ARCH}"));
    let run = |name: &str, arguments: &[OsString]| {
        Command::new(dir.join(format!("{name}{EXE_SUFFIX}"))).args(arguments).status()
    };
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();

    if own.file_stem().is_some_and(|name| name.eq_ignore_ascii_case("evolve-md")) {
        match run("evolve-md", &arguments) {
            Ok(status) => exit(status.code().unwrap_or(2)),
            Err(error) => {
                eprintln!(
                    "error: evolve-md in {} cannot start ({error}); wait for the plugin's \
                     background build, or run scripts/build in Git Bash",
                    dir.display()
                );
                exit(2)
            }
        }
    }
    if let Some((hook, rest)) = arguments.split_first()
        && run(&format!("evolve-md-{}", hook.display()), rest).is_err()
    {
        // A payload left unread would break the agent's pipe.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
    }
    Ok(())
}
