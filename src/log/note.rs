//! Plans the addition of one entry to the log or to a lane's spool.

use anyhow::{Result, bail, ensure};
use jiff::civil::Date;

use super::init::RECENT_HEADING;
use super::lint::{self, EditedEntry};
use super::{archive, insertion};
use crate::base::finding::{Edit, apply_edits};
use crate::base::store::FileChange;
use crate::base::text::{covers, one_line, printable, quote};
use crate::markdown::{Document, Entry, Reference, imports, normalize_tag};
use crate::project::{OpenFile, Project, Visibility};

const LOCAL_FILE: &str = "CLAUDE.local.md";
const EMPTY: &str = "the statement is empty or struck through";

pub struct Note<'a> {
    pub tag: &'a str,
    pub statement: &'a str,
    pub why: Option<&'a str>,
    pub supersedes: &'a [Reference],
    pub is_local: bool,
}

pub struct NotePlan {
    /// The `.gitignore` line that keeps the personal file private. It must be written first.
    pub ignore_rule: Option<FileChange>,
    pub change: FileChange,
    pub file: String,
    pub line: String,
    pub remarks: Vec<String>,
}

/// An error in the entry itself, which rewording can fix.
#[derive(Debug)]
pub struct Refusal(pub String);

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn plan(project: &Project, note: &Note) -> Result<NotePlan> {
    let file = if note.is_local { local_file(project)? } else { OpenFile::with_log(project)? };
    let ignore_rule = if note.is_local { ignore_rule(project)? } else { None };
    let spool = if note.is_local { None } else { project.lane_spool() };
    let spool = spool.map(|path| OpenFile::at(project, &path)).transpose()?;
    let line = escape(project, &file, &compose(project, note));
    let spooled = spool.iter().flat_map(|spool| spool.doc.dated_items()).collect();
    ensure!(!note.statement.trim().is_empty(), Refusal(EMPTY.to_owned()));
    let mut remarks = validate(project, &file, &line, note.is_local, spooled)?;
    let strike_edits = strike_edits(project, &file, note.supersedes)?;
    if spool.is_none() && project.is_lane() {
        remarks.extend(lane_remark(project, &file, note)?);
    }
    let (change, name) = match spool {
        Some(spool) => {
            remarks.push("This is a lane, so the note is pending until `evolve-md fold` accepts it; commit the file with your work.".to_owned());
            (spool.change.append(&format!("{line}\n")), spool.name)
        }
        None => {
            // `Date::MAX` puts it in the newest position, whatever dates the others have.
            let noted = insertion::add(&file, &[(Date::MAX, &line)], strike_edits)?;
            (noted.change, noted.name)
        }
    };
    Ok(NotePlan { ignore_rule, change, file: name, line, remarks })
}

/// For a lane that writes straight to a log: a remark, or an error if the entry would be lost.
fn lane_remark(project: &Project, file: &OpenFile, note: &Note) -> Result<Option<String>> {
    let (repo, name) = (project.repo(), printable(&file.name));
    if !note.is_local && !repo.keeps_private(&file.change.path) {
        return Ok(Some(format!(
            "Git would not carry this lane's pending notes, so the entry is in the log itself; commit {name} with your work."
        )));
    }
    if !repo.layout.is_linked_worktree() {
        return Ok(None);
    }
    ensure!(
        note.is_local,
        "git ignores {name}, so the entry would be deleted with this worktree; note it in the main checkout, or set `\"lane_spool\": \"off\"` if this one stays"
    );
    Ok(Some(format!("{name} is this worktree's own, and is deleted with it.")))
}

fn compose(project: &Project, note: &Note) -> String {
    let sentence = |text: &str| {
        let text = one_line(&printable(text));
        if text.is_empty() || text.ends_with(['.', '!', '?', '。', '！', '？']) {
            text
        } else {
            text + "."
        }
    };
    let tag = one_line(&normalize_tag(&printable(note.tag))).replace([' ', '_'], "-");
    let mut line =
        format!("- {} — **{tag}** — {}", project.env().today(), sentence(note.statement));
    let why = sentence(note.why.unwrap_or_default().trim().trim_start_matches("Why:"));
    if !why.is_empty() {
        line += &format!(" Why: {why}");
    }
    line.extend(note.supersedes.iter().map(|old| format!(" Supersedes: {old}")));
    line
}

/// Escapes what would act as a comment or as an import.
pub(super) fn escape(project: &Project, file: &OpenFile, line: &str) -> String {
    let doc = Document::parse(line);
    let is_escaped =
        |at: usize| line[..at].chars().rev().take_while(|c| *c == '\\').count() % 2 == 1;
    let is_text = |at: usize| {
        covers(&doc.outline.code, at) || doc.outline.fence_at(at).is_some() || is_escaped(at)
    };
    let comments = line.match_indices("<!--").map(|(at, _)| at).filter(|at| !is_text(*at));
    let imports = imports::find(&doc)
        .into_iter()
        .filter(|import| file.would_import(project, &import.path))
        .map(|import| import.span.start - 1);
    apply_edits(line, comments.chain(imports).map(|at| Edit::insert(at, "\\")).collect())
}

/// Refuses an entry that the lint would deny. Otherwise returns the lint's advice.
pub(super) fn validate(
    project: &Project,
    file: &OpenFile,
    line: &str,
    is_local: bool,
    spooled: Vec<Entry>,
) -> Result<Vec<String>> {
    if !is_local && let Some(objection) = lint::added_secret("", line) {
        bail!(Refusal(objection));
    }
    let Some(entry) = Entry::from_text(line).filter(|entry| !entry.is_struck) else {
        bail!(Refusal(EMPTY.to_owned()));
    };
    let is_duplicate = file.log()?.live().chain(&spooled).any(|other| other.key() == entry.key());
    let touched = EditedEntry::new(&entry, is_duplicate);
    if let Some(objection) = touched.objection(project.env().latest_date()) {
        bail!(Refusal(format!("{objection}\n{}", lint::reminder(&file.doc))));
    }
    let mut remarks = touched.advice();
    if !is_local {
        remarks.extend(lint::added_home_path("", line));
    }
    Ok(remarks)
}

/// The edits that strike the superseded entries. Refuses an unknown or ambiguous reference.
pub(super) fn strike_edits(
    project: &Project,
    file: &OpenFile,
    superseded: &[Reference],
) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for (index, old) in superseded.iter().enumerate() {
        let is_it = |entry: &Entry| entry.reference().as_ref() == Some(old);
        let live: Vec<&Entry> = file.log()?.live().filter(|entry| is_it(entry)).collect();
        let is_known = || {
            file.doc.entries().iter().any(is_it)
                || project.log_file().is_some_and(|log| {
                    archive::entries(project, &log)
                        .chain(log.doc.dated_items())
                        .any(|it| is_it(&it))
                })
        };
        let name = quote(&old.to_string());
        match live[..] {
            _ if superseded[..index].contains(old) => {}
            [entry] => edits.extend(entry.strike(&file.doc)),
            [] => ensure!(
                is_known(),
                Refusal(format!(
                    "no entry in the log or its archives is {name}; correct the date or the tag"
                ))
            ),
            _ => bail!(Refusal(format!(
                "{} live entries are {name}; give the others another tag, so that the link has one meaning",
                live.len()
            ))),
        }
    }
    Ok(edits)
}

fn ignore_rule(project: &Project) -> Result<Option<FileChange>> {
    let repo = project.repo();
    if repo.layout.git_dir.is_none() || repo.is_ignored(LOCAL_FILE, false) {
        return Ok(None);
    }
    let rules = repo.absolute(".gitignore");
    ensure!(
        !rules.is_symlink(),
        "git does not read a .gitignore that is a link, so {LOCAL_FILE} would not be private; add it to .git/info/exclude"
    );
    Ok(Some(FileChange::open(&rules)?.append(&format!("{LOCAL_FILE}\n"))))
}

/// The personal file with a log in it.
fn local_file(project: &Project) -> Result<OpenFile> {
    let repo = project.repo();
    ensure!(
        !repo.is_tracked(LOCAL_FILE),
        "git tracks {LOCAL_FILE}, so it is not private; run `git rm --cached {LOCAL_FILE}` and commit"
    );
    if let Some(real) = repo.real_path(&repo.absolute(LOCAL_FILE))
        && let Some(name) = repo.relative(&real)
    {
        ensure!(
            name == LOCAL_FILE
                || repo.layout.git_dir.is_none()
                || Visibility::of(repo, &real) == Visibility::Private,
            "{LOCAL_FILE} is a link to {name}, which git shares; make git ignore that file, or remove the link"
        );
    }
    let mut file = OpenFile::at(project, &repo.absolute(LOCAL_FILE))?;
    // Creating this file would stop an AGENTS.md from loading as the fallback, so import that.
    let agents = repo.absolute("AGENTS.md");
    if project.shared().any(|file| file.hops == 0 && file.seen_as == agents) {
        file = file.extended("@AGENTS.md\n");
    }
    Ok(if file.doc.log().is_some() { file } else { file.extended(&format!("{RECENT_HEADING}\n")) })
}
