//! The command line: parses the arguments, runs a command and prints its output.

mod atlas;
mod check;
mod compact;
mod doctor;
mod explain;
mod fold;
mod inspect;
mod log;
mod moves;
mod progress;
mod review;
mod setup;
mod tables;

use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use jiff::civil::Date;

use crate::base::env::Env;
use crate::base::store::PAYLOAD_LIMIT;
use crate::base::text::is_hidden;
use crate::markdown::secrets;
use crate::output::screen;
use crate::project::{Project, Writer};
use crate::repo::Layout;

/// Keeps a project's CLAUDE.md true, small and loaded.
#[derive(Parser)]
#[command(name = "evolve-md", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 fine, 1 findings or a refused entry, 2 could not run, 3 rejected and not stored."
)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,

    /// Use this date as today
    #[arg(long, global = true, value_name = "YYYY-MM-DD")]
    today: Option<Date>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Report what is false, too large or not loading in the instruction files
    Check(check::CheckArgs),
    /// List every check with its id and severity
    Checks,
    /// Describe a check, or show why a line was or was not reported
    Explain(explain::ExplainArgs),
    /// Have a model judge the statements that no proof covers, and apply its corrections
    Review(review::Args),
    /// Show which files a session loads, why, and what each costs
    Context(inspect::ContextArgs),
    /// Compare the instructions at two revisions
    Diff(inspect::DiffArgs),
    /// Write an HTML page of costs, growth, the log and the findings
    Report(inspect::ReportArgs),
    /// Add the Decisions & Learnings log to the file that loads
    Init(log::InitArgs),
    /// Write one entry in the log
    Note(log::NoteArgs),
    /// Show the worktrees' pending notes, or move them into the log
    Fold(fold::FoldArgs),
    /// Move old entries to quarterly files
    Archive(compact::ArchiveArgs),
    /// Plan, apply, verify or undo a compaction of the log, or of any instruction file
    Compact(compact::CompactArgs),
    /// Generate the tables of MCP servers and skills
    Tables(tables::TablesArgs),
    /// Map, categorize and search the installed skills
    Atlas(atlas::AtlasArgs),
    /// Run the language server for an editor, on standard input and output
    Lsp {
        /// Some editors pass this; it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the hook settings for a manual install
    Hooks(setup::HooksArgs),
    /// Say whether the hooks are installed and can run, and which settings are in force
    Doctor,
    /// Print the JSON schema of config.json
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// A command's output and exit status.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct CommandOutput {
    #[serde(with = "screen::stored")]
    stdout: String,
    #[serde(with = "screen::stored")]
    stderr: String,
    status: u8,
}

impl CommandOutput {
    fn failing_if(self, failed: bool) -> Self {
        Self { status: u8::from(failed), ..self }
    }
}

impl From<String> for CommandOutput {
    fn from(stdout: String) -> Self {
        Self { stdout, ..Self::default() }
    }
}

/// Pretty JSON of an object, with `"version": 1` as its first key.
fn json(value: &impl serde::Serialize) -> Result<String> {
    #[derive(serde::Serialize)]
    struct Versioned<T> {
        version: u8,
        #[serde(flatten)]
        value: T,
    }
    Ok(serde_json::to_string_pretty(&Versioned { version: 1, value })? + "\n")
}

fn open(env: &Env) -> Project {
    Project::open(env, &env.locate(&env.cwd))
}

/// All of standard input.
fn read_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(PAYLOAD_LIMIT + 1).read_to_end(&mut bytes).context("cannot read the input")?;
    ensure!(bytes.len() as u64 <= PAYLOAD_LIMIT, "the input is larger than the limit of 32 MiB");
    Ok(bytes)
}

fn writer(env: &Env) -> Writer {
    Writer::wait(env, &Layout::find(env, &env.locate(&env.cwd)))
}

/// Lists the lines that a command removed from a file, under a heading. Empty if there are none.
fn dropped(heading: &str, lines: &[impl AsRef<str>]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let text: String = lines.iter().map(|line| format!("{}\n", line.as_ref())).collect();
    format!("{heading}:\n{}", secrets::masked(&text))
}

pub fn main() -> ExitCode {
    // A panic's message can quote repository text, so its control characters must be escaped.
    std::panic::set_hook(Box::new(|panic| print_error(&format!("error: {panic}\n"))));
    let outcome = match Cli::try_parse() {
        Ok(cli) => run(cli).unwrap_or_else(|error| could_not_run(format!("error: {error:#}\n"))),
        // clap's errors quote the arguments, which may be a repository's file names from a shell glob.
        Err(error) if error.use_stderr() && has_hidden_argument() => {
            could_not_run(error.to_string())
        }
        Err(error) => error.exit(),
    };
    print_error(&outcome.stderr);
    let stdout = screen::finish(&outcome.stdout, io::stdout().is_terminal());
    match anstream::stdout().write_all(stdout.as_bytes()) {
        // A closed pipe, as after `| head`, is not an error.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            print_error(&format!("error: cannot write the output: {error}\n"));
            ExitCode::from(2)
        }
        _ => ExitCode::from(outcome.status),
    }
}

fn could_not_run(stderr: String) -> CommandOutput {
    CommandOutput { stderr, status: 2, ..CommandOutput::default() }
}

fn has_hidden_argument() -> bool {
    std::env::args_os().any(|argument| argument.to_string_lossy().contains(is_hidden))
}

fn print_error(text: &str) {
    let _ = anstream::stderr().write_all(screen::finish(text, true).as_bytes());
}

fn run(cli: Cli) -> Result<CommandOutput> {
    let mut env = Env::from_process()?;
    if let Some(today) = cli.today {
        env.set_today(today);
    }
    match cli.command {
        CliCommand::Check(args) => check::run(&env, &args),
        CliCommand::Checks => Ok(explain::list()),
        CliCommand::Explain(args) => explain::run(&env, &args),
        CliCommand::Review(args) => review::run(&env, &args),
        CliCommand::Context(args) => inspect::context(&env, &args),
        CliCommand::Diff(args) => inspect::diff(&env, &args),
        CliCommand::Report(args) => inspect::report(&env, &args),
        CliCommand::Tables(args) => tables::run(&env, &args),
        CliCommand::Atlas(args) => atlas::run(&env, args),
        CliCommand::Init(args) => log::init(&env, &args),
        CliCommand::Note(args) => log::note(&env, &args),
        CliCommand::Fold(args) => fold::run(&env, &args),
        CliCommand::Archive(args) => compact::archive(&env, &args),
        CliCommand::Compact(args) => compact::compact(&env, &args),
        CliCommand::Lsp { .. } => {
            Ok(CommandOutput::default().failing_if(!crate::lsp::serve(&env)?))
        }
        CliCommand::Hooks(args) => setup::hooks(&args),
        CliCommand::Doctor => Ok(doctor::run(&env)),
        CliCommand::Schema => setup::schema(),
        CliCommand::Completions { shell } => Ok(setup::completions(shell)),
    }
}
