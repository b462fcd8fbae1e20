//! The commands that start and add to the log: `init` and `note`.

use anyhow::Result;

use super::compact::{Consent, with_consent_hint};
use super::{CommandOutput, writer};
use crate::base::env::Env;
use crate::base::store::Changes;
use crate::base::text::{count, printable, quote};
use crate::compact::compaction::Compaction;
use crate::log::note::{self, Note, Refusal};
use crate::log::{adopt, init};
use crate::markdown::{Reference, secrets};
use crate::output::diff;
use crate::project::{Project, Writer};

#[derive(clap::Args)]
#[command(mut_arg("change_visibility", |arg| arg.requires("adopt")))]
pub struct InitArgs {
    /// Also turn the hand-kept lists of gotchas, lessons and decisions into entries, or else the list under this heading
    #[arg(long, value_name = "HEADING")]
    adopt: Option<Option<String>>,

    /// Show what --adopt would change, and change nothing
    #[arg(long, requires = "adopt")]
    diff: bool,

    #[command(flatten)]
    consent: Consent,
}

pub fn init(env: &Env, args: &InitArgs) -> Result<CommandOutput> {
    let writer = args.consent.writer(env);
    let here = writer.project();
    let project =
        if here.log_file().is_some() { here } else { Project::open(env, here.repo().root()) };
    if let Some(title) = &args.adopt {
        return adopt(&writer, &project, title.as_deref(), args.diff).map_err(with_consent_hint);
    }
    let file = init::plan(&project)?;
    let (changes, name) = (Changes::from(file.change.clone()), printable(&file.name));
    writer.apply(&changes)?;
    let mut out = if changes.is_empty() {
        format!("{name} already has the log.\n")
    } else {
        format!(
            "Added the log to {name}. Write an entry with `evolve-md note TAG \"statement\" --why \"reason\"`.\n"
        )
    };
    if let Some((heading, bullets)) = file.doc.hand_kept_log() {
        out += &format!(
            "{} has {} that could move into the log with `evolve-md init --adopt`; standing rules are fine where they are.\n",
            quote(&heading.title),
            count(bullets, "bullet")
        );
    }
    out.extend(project.leftovers().iter().map(|leftover| printable(leftover) + "\n"));
    Ok(out.into())
}

fn adopt(
    writer: &Writer,
    project: &Project,
    title: Option<&str>,
    previews: bool,
) -> Result<CommandOutput> {
    let adoption = adopt::plan(project, title)?;
    let (file, changes) = (&adoption.file, &adoption.changes);
    let name = printable(&file.name);
    let mut out = String::new();
    if changes.is_empty() {
        out += &match title {
            _ if !adoption.left.is_empty() => "Nothing could be adopted.\n".to_owned(),
            Some(title) => anyhow::bail!(
                "{name} has no list under {} outside the log, so nothing was changed; give the heading as it is written",
                quote(title)
            ),
            None => format!(
                "{name} has no hand-kept list of three or more gotchas, lessons or decisions, so nothing was changed. Name another list with `--adopt HEADING`, or add an empty log with `evolve-md init`.\n"
            ),
        };
    } else {
        writer.validate(changes)?;
        let verb = if previews { "Would add" } else { "Added" };
        out += &format!("{verb} {} to the log in {name}.\n", count(adoption.entries, "entry"));
        if adoption.linked > 0 {
            out += &format!(
                "The full text of {} is in {}/, where it neither loads nor is checked.\n",
                count(adoption.linked, "long one"),
                printable(&file.archive_dir)
            );
        }
        if let Some(gap) = &adoption.history_gap {
            out += &format!("Dates may be too late: {gap}.\n");
        }
    }
    for (opening, reason) in &adoption.left {
        out += &format!("{} stays, because {reason}.\n", quote(&secrets::masked(opening)));
    }
    if previews {
        // The remarks go to stderr, so that stdout is a valid patch.
        let patch = diff::render(project.repo(), changes);
        return Ok(CommandOutput { stdout: patch, stderr: out, status: 0 });
    }
    if !changes.is_empty() {
        out += if Compaction::apply(writer, project, file, changes)? {
            "Until you commit, `evolve-md compact --undo` takes this back.\n"
        } else {
            "The starting state could not be saved, so `evolve-md compact --undo` will not work.\n"
        };
    }
    out.extend(project.leftovers().iter().map(|leftover| printable(leftover) + "\n"));
    Ok(out.into())
}

#[derive(clap::Args)]
pub struct NoteArgs {
    /// The topic, in one or two words; reuse one that the log has
    tag: String,

    /// What is true from now on, in one sentence
    #[arg(allow_hyphen_values = true)]
    statement: String,

    /// The constraint, incident or preference behind it
    #[arg(long, value_name = "REASON", allow_hyphen_values = true)]
    why: Option<String>,

    /// The entry that this one replaces, which is struck through
    #[arg(long, value_name = "DATE TAG", value_parser = reference)]
    supersedes: Vec<Reference>,

    /// Write to CLAUDE.local.md, which stays on this machine
    #[arg(long)]
    local: bool,
}

fn reference(text: &str) -> Result<Reference, &'static str> {
    let whole = Reference::parse(text).filter(|(_, rest)| rest.trim().is_empty());
    whole
        .map(|(reference, _)| reference)
        .ok_or("give a date and a tag, such as \"2026-01-10 build\"")
}

pub fn note(env: &Env, args: &NoteArgs) -> Result<CommandOutput> {
    let writer = writer(env);
    let project = writer.project();
    let note = Note {
        tag: &args.tag,
        statement: &args.statement,
        why: args.why.as_deref(),
        supersedes: &args.supersedes,
        is_local: args.local,
    };
    let written = match note::plan(&project, &note) {
        Err(error) if error.is::<Refusal>() => {
            let stderr = format!("refused: {error}\n");
            return Ok(CommandOutput { stderr, status: 1, ..CommandOutput::default() });
        }
        planned => planned?,
    };
    let entry = Changes::from(written.change);
    if let Some(rule) = written.ignore_rule {
        writer.validate(&entry)?;
        writer.apply(&rule.into())?;
    }
    writer.apply(&entry)?;
    // An entry that supersedes another may be a step of the compaction, so undo may remove it.
    if args.supersedes.is_empty() {
        Compaction::protect_entry(&project, &written.line);
    }
    let remarks: String = written.remarks.iter().map(|remark| format!("{remark}\n")).collect();
    let (file, line) = (printable(&written.file), secrets::masked(&written.line));
    Ok(format!("Added to {file}:\n{line}\n{remarks}").into())
}
