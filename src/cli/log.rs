//! The commands that start and add to the log: `init`, `note` and `fold`.

use anyhow::Result;

use super::{Outcome, dropped, writer};
use crate::decisions::compaction::Compaction;
use crate::decisions::note::{self, Note, Refusal};
use crate::decisions::{fold, init};
use crate::document::{Reference, secrets};
use crate::env::Env;
use crate::project::Project;
use crate::store::Changes;
use crate::text::{count, printable, printable_lines, quote};

pub fn init(env: &Env) -> Result<Outcome> {
    let writer = writer(env);
    let here = writer.project();
    let project =
        if here.log_file().is_some() { here } else { Project::open(env, here.repo().root()) };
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
            "{} has {} that could move into the log; standing rules are fine where they are.\n",
            quote(&heading.title),
            count(bullets, "bullet")
        );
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

pub fn note(env: &Env, args: &NoteArgs) -> Result<Outcome> {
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
            return Ok(Outcome {
                stderr: format!("refused: {error}\n"),
                status: 1,
                ..Outcome::default()
            });
        }
        planned => planned?,
    };
    let entry = Changes::from(written.change);
    if let Some(rule) = written.ignore_rule {
        writer.vet(&entry)?;
        writer.apply(&rule.into())?;
    }
    writer.apply(&entry)?;
    // With a link it may be a step of the compaction.
    if args.supersedes.is_empty() {
        Compaction::spare(&project, &written.line);
    }
    let remarks: String = written.remarks.iter().map(|remark| format!("{remark}\n")).collect();
    Ok(format!(
        "Added to {}:\n{}\n{remarks}",
        printable(&written.file),
        secrets::masked(&written.line)
    )
    .into())
}

#[derive(clap::Args)]
pub struct FoldArgs {
    /// Remove the spools that the last `fold` showed, if they have not changed since
    #[arg(long)]
    remove: bool,
}

pub fn fold(env: &Env, args: &FoldArgs) -> Result<Outcome> {
    let writer = writer(env);
    let project = writer.project();
    let spools = project.spools();
    let mut out: String = project
        .loader
        .unreadable()
        .iter()
        .map(|(name, _, error)| format!("Cannot read {}: {error}.\n", printable(name)))
        .collect();
    if spools.is_empty() {
        return Ok((out + "No lane has spooled anything.\n").into());
    }
    if args.remove {
        let (removals, unseen) = fold::removal(&project)?;
        let (mut removed, mut stderr) = (0, String::new());
        for removal in removals {
            let name = printable(&project.repo().display(&removal.path));
            let step = Changes::from(removal);
            // What has been removed is printed even if a later spool cannot be.
            match writer.apply(&step) {
                Ok(()) => {
                    removed += 1;
                    out += &dropped(&format!("{name} held"), &step.dropped_lines());
                }
                Err(error) => stderr += &format!("error: {error:#}\n"),
            }
        }
        out += &format!("Removed {}.\n", count(removed, "spool"));
        out.extend(unseen.iter().map(|name| {
            format!(
                "Kept {}, which `evolve-md fold` has not shown as it is now.\n",
                printable(name)
            )
        }));
        let status = if stderr.is_empty() { u8::from(!unseen.is_empty()) } else { 2 };
        return Ok(Outcome { stdout: out, stderr, status });
    }
    for spool in &spools {
        out += &format!(
            "{}\n{}\n",
            printable(&spool.name),
            printable_lines(spool.doc.text().trim_start_matches('\u{feff}'))
        );
    }
    for pair in fold::near_duplicates(&spools) {
        out += "Near-duplicates:\n";
        out.extend(pair.iter().map(|one| {
            printable(&format!("  {}: {}", crate::paths::name(&one.spool.name), one.text)) + "\n"
        }));
    }
    if project.lane_spool().is_some() {
        return Ok((out + "This is a lane. Merge it, and fold on the default branch.\n").into());
    }
    fold::remember_shown(&project, &spools);
    Ok((out
        + "Write those worth keeping with `evolve-md note`, then run `evolve-md fold --remove`.\n")
        .into())
}
