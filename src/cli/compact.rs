//! The commands that shrink a file: `archive` and `compact`.

use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use jiff::civil::Date;

use super::{CommandOutput, dropped, moves, progress, writer};
use crate::base::env::Env;
use crate::base::text::{count, list, printable, quote};
use crate::compact::compaction::{Compaction, Undo};
use crate::compact::verify;
use crate::log::archive::{self, Archival};
use crate::log::plan::{self, LogPlan, Size};
use crate::markdown::secrets;
use crate::output::compaction as render;
use crate::project::{OpenFile, Project, Source, VisibilityChange, Writer};

#[derive(clap::Args)]
pub struct ArchiveArgs {
    /// Move the entries of this date and earlier
    #[arg(long, value_name = "YYYY-MM-DD", required_unless_present = "struck")]
    cutoff: Option<Date>,

    /// Move only struck entries, such as the originals of a merge
    #[arg(long)]
    struck: bool,

    /// Make the changes; without this they are only listed
    #[arg(long)]
    apply: bool,

    #[command(flatten)]
    consent: Consent,
}

#[derive(clap::Args)]
pub(super) struct Consent {
    /// Move entries even between a file that git shares and one that it ignores
    #[arg(long)]
    change_visibility: bool,
}

impl Consent {
    pub(super) fn writer(&self, env: &Env) -> Writer {
        let mut writer = writer(env);
        if self.change_visibility {
            writer.allow_visibility_change();
        }
        writer
    }
}

/// Adds the flag that overrides it to a refusal to change visibility.
pub(super) fn with_consent_hint(error: anyhow::Error) -> anyhow::Error {
    if error.is::<VisibilityChange>() {
        return anyhow!("{error}, or add --change-visibility");
    }
    error
}

pub fn archive(env: &Env, args: &ArchiveArgs) -> Result<CommandOutput> {
    let cutoff = args.cutoff.unwrap_or(Date::MAX);
    ensure!(
        args.cutoff.is_none_or(|cutoff| cutoff <= env.today()),
        "the cutoff {cutoff} is in the future, so nothing was changed; today is {}",
        env.today()
    );
    let writer = args.consent.writer(env);
    let project = writer.project();
    let file = OpenFile::with_log(&project)?;
    let archival = archive::plan(&project, &file, |entry, date| {
        date <= cutoff && (!args.struck || entry.is_obsolete(&file.doc))
    })?;
    let mut out = describe_and_apply(&writer, &project, &file, &archival, args.apply)?;
    if archival.changes.is_empty() {
        out += "Nothing to archive.\n";
    } else if !args.apply {
        out += &match writer.validate(&archival.changes).map_err(with_consent_hint) {
            Ok(()) => "Nothing was changed; add --apply to do this.\n".to_owned(),
            Err(error) => format!("--apply would be refused: {error:#}.\n"),
        };
    }
    out += &left_behind(&archival);
    let doc = if args.apply { &archival.after.doc } else { &file.doc };
    let entries = archival.after.doc.entries().iter();
    for entry in entries.filter(|it| it.last_day().is_none() && !it.date_text.is_empty()) {
        let same = doc.entries().iter().find(|other| other.key() == entry.key());
        let line = same.map_or(0, |other| doc.line_number(other.span.start));
        out += &format!(
            "{}:{line} stays, because {} is not a date.\n",
            printable(&file.name),
            quote(&entry.date_text)
        );
    }
    Ok(out.into())
}

fn left_behind(archival: &Archival) -> String {
    archival.left.iter().map(|why| printable(&secrets::masked(why)) + "\n").collect()
}

/// Describes the plan, and applies it if `applies`.
fn describe_and_apply(
    writer: &Writer,
    project: &Project,
    file: &OpenFile,
    archival: &Archival,
    applies: bool,
) -> Result<String> {
    let mut out = String::new();
    if archival.changes.is_empty() {
        return Ok(out);
    }
    if applies
        && !Compaction::apply(writer, project, file, &archival.changes)
            .map_err(with_consent_hint)?
    {
        out += "The starting state could not be saved, so --undo will not work.\n";
    }
    for (file, labels) in &archival.moved {
        let verb = if applies { "Moved" } else { "Would move" };
        let entries = count(labels.len(), "entry");
        out += &format!("{verb} {entries} to {}: {}\n", printable(file), list(labels, 40));
    }
    let [before, after] = [&file.doc, &archival.after.doc].map(|doc| render::size(&Size::of(doc)));
    Ok(out + &format!("{}: {before} → {after}\n", printable(&file.name)))
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("action").args(["json", "apply", "verify", "undo"])))]
pub struct CompactArgs {
    #[command(flatten)]
    common: moves::CommonArgs,
    /// Account for every entry and rule that the file had when the compaction began
    #[arg(long)]
    verify: bool,

    /// Compare every instruction file with this revision instead
    #[arg(long, value_name = "REV", requires = "verify")]
    since: Option<String>,
    /// Print the accounts as Markdown, for a pull request
    #[arg(long, requires = "verify")]
    markdown: bool,
    /// Restore the state that the compaction began in
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    moves: moves::MoveArgs,
}

pub fn compact(env: &Env, args: &CompactArgs) -> Result<CommandOutput> {
    // Read before the lock is taken, since whatever writes the plan may need the lock too.
    let plan = args.moves.read_plan(env)?;
    let writer = args.consent.writer(env);
    let project = writer.project();
    if args.undo {
        return undo(&writer, &project);
    }
    if args.verify {
        return verify(env, &project, args);
    }
    let common = &args.common;
    let named = common.file.as_ref().map(|it| moves::open(env, &project, Some(it))).transpose()?;
    let is_the_log = |log: Rc<Source>| named.as_ref().is_none_or(|it| it.change.path == log.path);
    let has_log = project.log_file().is_some_and(is_the_log);
    // Without a log, a plan of moves is all that there is to show.
    let shows_moves = !has_log && !common.apply && project.main_file().is_some();
    if args.moves.are_given() || shows_moves {
        return moves::run(env, &writer, &project, common, &args.moves, plan)
            .map_err(with_consent_hint);
    }
    ensure!(
        has_log || named.is_none(),
        "that file has no log; add --budget SIZE to move its sections"
    );
    let file = OpenFile::with_log(&project)?;
    Compaction::resume(&project, &file).save(&project);
    if common.apply {
        let (archival, struck) = plan::automatic_steps(&project, &file)?;
        let moves = describe_and_apply(&writer, &project, &file, &archival, true)?;
        let done = match struck {
            0 if moves.is_empty() => {
                "Nothing can be done without judgement; `evolve-md compact` lists what is left.\n"
                    .to_owned()
            }
            0 => moves,
            _ => format!("Struck {}.\n{moves}", count(struck, "superseded entry")),
        };
        return Ok((done + &left_behind(&archival)).into());
    }
    let plan = progress::during("planning", || LogPlan::new(&project, &file))?;
    if common.json {
        return Ok((serde_json::to_string_pretty(&plan)? + "\n").into());
    }
    let is_large = file.doc.size() > project.config().file_budget();
    let more = if is_large { "To move other sections too, add --budget SIZE.\n" } else { "" };
    Ok((render::plan(&plan) + more).into())
}

fn verify(env: &Env, project: &Project, args: &CompactArgs) -> Result<CommandOutput> {
    let only = args.common.file.as_ref().map(|path| env.locate(path));
    let only = only.map(|path| project.repo().real_path(&path).unwrap_or(path));
    let all = match &args.since {
        Some(revision) => verify::since(project, revision, only.as_deref())?,
        None => verify::run(project, only.as_deref())?,
    };
    let render = if args.markdown { render::markdown } else { render::verification };
    let text: Vec<String> = all.iter().map(render).collect();
    let text = if text.is_empty() {
        "No instruction file has changed.\n".to_owned()
    } else {
        text.join("\n")
    };
    Ok(CommandOutput::from(text)
        .failing_if(!all.iter().all(|verification| verification.is_lossless)))
}

fn undo(writer: &Writer, project: &Project) -> Result<CommandOutput> {
    let Undo { changes, withdrawn } = Compaction::undo(project)?;
    writer.apply(&changes).map_err(with_consent_hint)?;
    Compaction::forget(project);
    let mut out = if changes.is_empty() { "Nothing had changed.\n" } else { "" }.to_owned();
    for change in changes.effective() {
        let verb = if change.after.is_some() { "Restored" } else { "Removed" };
        if change.after.is_none() {
            writer.remove_empty_dirs(&change.path);
        }
        out += &format!("{verb} {}.\n", printable(&project.repo().display(&change.path)));
    }
    out += &dropped("These lines were written during the compaction, and went with it", &withdrawn);
    Ok(out.into())
}
