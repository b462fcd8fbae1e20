//! `fold`: showing the lanes' pending notes, and accepting or removing them.

use std::rc::Rc;

use anyhow::Result;

use super::compact::{Consent, with_consent_hint};
use super::{CommandOutput, dropped};
use crate::base::env::Env;
use crate::base::finding::{Edit, apply_edits};
use crate::base::paths;
use crate::base::store::Changes;
use crate::base::text::{count, printable, printable_lines};
use crate::compact::compaction::Compaction;
use crate::log::accept;
use crate::log::fold::{self, Pending};
use crate::markdown::secrets;
use crate::project::{Project, Source, Writer};

const NONE: &str = "No lane has pending notes.\n";

#[derive(clap::Args)]
#[command(mut_arg("change_visibility", |arg| arg.requires("accept")))]
pub struct FoldArgs {
    /// Move these notes into the log, or `all` of them
    #[arg(long, value_name = "ID", num_args = 1.., value_delimiter = ',', conflicts_with = "remove")]
    accept: Vec<String>,

    /// Remove the notes that the last `fold` showed, if their files have not changed since
    #[arg(long)]
    remove: bool,

    #[command(flatten)]
    consent: Consent,
}

pub fn run(env: &Env, args: &FoldArgs) -> Result<CommandOutput> {
    let writer = args.consent.writer(env);
    let project = writer.project();
    let files = project.spools();
    let mut unreadable = String::new();
    for (name, _, error) in project.loader.unreadable().iter() {
        unreadable += &format!("Cannot read {}: {error}.\n", printable(name));
    }
    let outcome = if !args.accept.is_empty() {
        accept(&writer, &project, &args.accept).map_err(with_consent_hint)?
    } else if files.is_empty() {
        NONE.to_owned().into()
    } else if args.remove {
        remove(&writer, &project)?
    } else {
        show(&project, &files).into()
    };
    Ok(CommandOutput { stdout: unreadable + &outcome.stdout, ..outcome })
}

fn show(project: &Project, files: &[Rc<Source>]) -> String {
    let mut out = String::new();
    for file in files {
        let ids = Pending::all_in(file).into_iter();
        let ids = ids.map(|note| Edit::insert(note.span.start, format!("[{}] ", note.id)));
        let text = apply_edits(file.doc.text(), ids.collect());
        let text = printable_lines(text.trim_start_matches('\u{feff}'));
        out += &format!("{}\n{text}\n", printable(&file.name));
    }
    for pair in fold::near_duplicates(files) {
        out += "Near-duplicates:\n";
        for note in pair {
            let lane = paths::name(&note.file.name);
            out += &(printable(&format!("  [{}] {lane}: {}", note.id, note.text())) + "\n");
        }
    }
    if project.lane_spool().is_some() {
        return out + "This is a lane. Merge it, and fold on the default branch.\n";
    }
    fold::remember_shown(project, files);
    out + "Keep notes with `evolve-md fold --accept ID…` or `--accept all`; `evolve-md fold --remove` drops the rest.\n"
}

fn accept(writer: &Writer, project: &Project, ids: &[String]) -> Result<CommandOutput> {
    let done = accept::plan(project, ids)?;
    // Check each source separately, so that a refusal names the file that the text would leave.
    if let [log, sources @ ..] = &done.changes.0[..] {
        for source in sources {
            writer.validate(&Changes(vec![log.clone(), source.clone()]))?;
        }
    }
    writer.apply(&done.changes)?;
    fold::remember_rest(project, &done.changes);
    for line in done.added.iter().flat_map(|text| text.lines()) {
        Compaction::protect_entry(project, line);
    }

    let mut out = String::new();
    if !done.added.is_empty() {
        let added = secrets::masked(&done.added.join("\n"));
        out += &format!("Added to {}:\n{added}\n", printable(&done.log_name));
    }
    out.extend(done.known.iter().map(|id| format!("The log had [{id}] already.\n")));
    out.extend(done.remarks.iter().map(|remark| format!("{remark}\n")));
    let mut stderr = String::new();
    for (note, reason) in &done.refused {
        let (id, name) = (&note.id, printable(&note.file.name));
        stderr += &format!("refused [{id}], which stays in {name} for you to reword: {reason}\n");
    }
    let left: usize = writer.project().spools().iter().map(|it| Pending::all_in(it).len()).sum();
    out += &match left {
        0 => NONE.to_owned(),
        _ => format!("{} still pending.\n", count(left, "note")),
    };
    Ok(CommandOutput { stdout: out, stderr, status: u8::from(!done.refused.is_empty()) })
}

fn remove(writer: &Writer, project: &Project) -> Result<CommandOutput> {
    let (removals, unseen) = fold::removal(project)?;
    let (mut removed, mut out, mut stderr) = (0, String::new(), String::new());
    for removal in removals {
        let name = printable(&project.repo().display(&removal.path));
        let step = Changes::from(removal);
        // What has been removed is printed even if a later file cannot be.
        match writer.apply(&step) {
            Ok(()) => {
                removed += 1;
                out += &dropped(&format!("{name} held"), &step.dropped_lines());
            }
            Err(error) => stderr += &format!("error: {error:#}\n"),
        }
    }
    out += &format!("Removed {} of pending notes.\n", count(removed, "file"));
    out.extend(unseen.iter().map(|name| {
        format!("Kept {}, which `evolve-md fold` has not shown as it is now.\n", printable(name))
    }));
    let status = if stderr.is_empty() { u8::from(!unseen.is_empty()) } else { 2 };
    Ok(CommandOutput { stdout: out, stderr, status })
}
