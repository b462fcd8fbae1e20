//! Writing one entry.

use anyhow::{Result, ensure};

use super::init::RECENT_HEADING;
use super::lint::{self, Touched};
use crate::document::{Document, Entry, Log, Reference, imports, normalize_tag};
use crate::finding::{Edit, apply_edits};
use crate::project::{OpenFile, Project, Visibility};
use crate::store::Change;
use crate::text::{covers, one_line, printable, quote};

const LOCAL_FILE: &str = "CLAUDE.local.md";

pub struct Note<'a> {
    pub tag: &'a str,
    pub statement: &'a str,
    pub why: Option<&'a str>,
    pub supersedes: &'a [Reference],
    pub is_local: bool,
}

pub struct Written {
    /// The rule that keeps the personal file private. It has to be in force first.
    pub ignore_rule: Option<Change>,
    pub change: Change,
    pub file: String,
    pub line: String,
    pub remarks: Vec<String>,
}

/// The entry itself is at fault, and can be reworded.
#[derive(Debug)]
pub struct Refusal(pub String);

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn plan(project: &Project, note: &Note) -> Result<Written> {
    let file = if note.is_local { local_file(project)? } else { OpenFile::with_log(project)? };
    let ignore_rule = if note.is_local { ignore_rule(project)? } else { None };
    let spool = if note.is_local { None } else { project.lane_spool() };
    let spool = spool.map(|path| OpenFile::at(project, &path)).transpose()?;
    let line = as_text(project, &file, &compose(project, note));
    let spooled = spool.iter().flat_map(|spool| spool.doc.dated_items()).collect();
    let mut remarks = judge(project, &file, note, &line, spooled)?;
    let strikes = strikes(project, &file, note.supersedes)?;
    if spool.is_none() && project.is_lane() {
        remarks.extend(without_spool(project, &file, note)?);
    }
    let (change, name) = match spool {
        Some(spool) => {
            remarks.push("This is a lane, so the entry waits for `evolve-md fold`; commit the spool with your work.".to_owned());
            (spool.change.append(&format!("{line}\n")), spool.name)
        }
        None => {
            let log = file.log()?;
            let noted = file.edited([strikes, vec![insertion(&file.doc, log, &line)]].concat());
            ensure!(
                noted.doc.entries().len() == log.entries.len() + 1,
                "the log in {} ends in an open code block or comment; close it",
                file.name
            );
            (noted.change, noted.name)
        }
    };
    Ok(Written { ignore_rule, change, file: name, line, remarks })
}

/// What a lane has to know when its entry goes straight into a log.
fn without_spool(project: &Project, file: &OpenFile, note: &Note) -> Result<Option<String>> {
    let (repo, name) = (project.repo(), printable(&file.name));
    if !note.is_local && !repo.keeps_private(&file.change.path) {
        return Ok(Some(format!(
            "Git would not carry this lane's spool, so the entry is in the log itself; commit {name} with your work."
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
    let why = note
        .why
        .map(|why| sentence(why.trim().trim_start_matches("Why:")))
        .filter(|why| !why.is_empty());
    line.extend(why.map(|why| format!(" Why: {why}")));
    line.extend(note.supersedes.iter().map(|old| format!(" Supersedes: {old}")));
    line
}

/// Escapes what would act as a comment or as an import.
fn as_text(project: &Project, file: &OpenFile, line: &str) -> String {
    let doc = Document::parse(line);
    let comments =
        line.match_indices("<!--").map(|(at, _)| at).filter(|at| !covers(&doc.outline.code, *at));
    let imports = imports::find(&doc)
        .into_iter()
        .filter(|import| file.would_import(project, &import.path))
        .map(|import| import.span.start - 1);
    apply_edits(line, comments.chain(imports).map(|at| Edit::insert(at, "\\")).collect())
}

/// Holds the entry to what the lint would, and gives the lint's advice.
fn judge(
    project: &Project,
    file: &OpenFile,
    note: &Note,
    line: &str,
    spooled: Vec<Entry>,
) -> Result<Vec<String>> {
    let refuse = |reason: String| anyhow::Error::msg(Refusal(reason));
    if !note.is_local
        && let Some(objection) = lint::added_secret("", line)
    {
        return Err(refuse(objection));
    }
    let doc = Document::parse(line);
    let entry = Entry::parse(&doc, 0..line.len(), false, true)
        .filter(|entry| !entry.is_struck && !note.statement.trim().is_empty());
    let entry =
        entry.ok_or_else(|| refuse("the statement is empty or struck through".to_owned()))?;
    let is_duplicate = file.log()?.live().chain(&spooled).any(|other| other.key() == entry.key());
    let touched = Touched { is_duplicate, ..Touched::new(&entry) };
    if let Some(objection) = touched.objection(project.env().latest_date()) {
        return Err(refuse(format!("{objection}\n{}", lint::reminder(&file.doc))));
    }
    let mut remarks = Vec::from_iter(touched.advice());
    if !note.is_local {
        remarks.extend(lint::added_home_path("", line));
    }
    Ok(remarks)
}

fn strikes(project: &Project, file: &OpenFile, superseded: &[Reference]) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for (index, old) in superseded.iter().enumerate() {
        let is_it = |entry: &Entry| entry.reference().as_ref() == Some(old);
        let live: Vec<&Entry> = file.log()?.live().filter(|entry| is_it(entry)).collect();
        let is_retired = || {
            let mut others = project
                .log_file()
                .into_iter()
                .flat_map(|file| project.archives(&file).into_iter().chain([file]));
            file.doc.entries().iter().any(is_it)
                || others.any(|file| file.doc.dated_items().iter().any(is_it))
        };
        let name = quote(&old.to_string());
        match live[..] {
            _ if superseded[..index].contains(old) => {}
            [entry] => edits.extend(entry.strike(&file.doc)),
            [] => ensure!(
                is_retired(),
                Refusal(format!(
                    "no entry in the log or its archives is {name}; correct the date or the tag"
                ))
            ),
            _ => anyhow::bail!(Refusal(format!(
                "{} live entries are {name}; give the others another tag, so that the link has one meaning",
                live.len()
            ))),
        }
    }
    Ok(edits)
}

/// Where the log's own order and spacing put a new entry. Newest first, unless it runs the other way.
fn insertion(doc: &Document, log: &Log, line: &str) -> Edit {
    let (part, newline) = (log.recent(), doc.newline());
    let entries: Vec<&Entry> =
        log.entries.iter().filter(|entry| part.body.contains(&entry.span.start)).collect();
    let dates: Vec<_> = entries.iter().filter_map(|entry| entry.date).collect();
    let trend: isize = dates.windows(2).map(|pair| pair[1].cmp(&pair[0]) as isize).sum();
    let is_spaced =
        entries.len() > 1 && entries.windows(2).all(|pair| pair[0].span.end < pair[1].span.start);
    let gap = if is_spaced { newline } else { "" };
    let line_break = |at: usize| if doc.text()[..at].ends_with('\n') { "" } else { newline };
    let first_teaser =
        log.teasers.iter().map(|teaser| teaser.span.start).find(|at| part.body.contains(at));
    match (entries.first().map(|first| first.span.start).or(first_teaser), entries.last()) {
        (_, Some(last)) if trend > 0 => Edit::insert(
            last.span.end,
            format!("{}{gap}{line}{newline}", line_break(last.span.end)),
        ),
        (Some(first), _) => Edit::insert(first, format!("{line}{newline}{gap}")),
        (None, _) => {
            // Below a note on the format, and above whatever else follows the heading.
            let notes = doc
                .slice(&part.body)
                .lines()
                .take_while(|line| line.trim().is_empty() || line.starts_with('>'));
            let last = notes
                .filter(|line| !line.trim().is_empty())
                .last()
                .map_or(part.heading.start, |note| doc.span_of(note).start);
            let at = doc.full_line(last).end.max(part.body.start);
            let is_followed =
                !doc.text()[at..].lines().next().unwrap_or_default().trim().is_empty();
            Edit::insert(
                at,
                format!(
                    "{}{newline}{line}{newline}{}",
                    line_break(at),
                    if is_followed { newline } else { "" }
                ),
            )
        }
    }
}

fn ignore_rule(project: &Project) -> Result<Option<Change>> {
    let repo = project.repo();
    if repo.layout.git_dir.is_none() || repo.is_ignored(LOCAL_FILE, false) {
        return Ok(None);
    }
    let rules = repo.absolute(".gitignore");
    ensure!(
        !rules.is_symlink(),
        "git does not read a .gitignore that is a link, so {LOCAL_FILE} would not be private; add it to .git/info/exclude"
    );
    Ok(Some(Change::open(&rules)?.append(&format!("{LOCAL_FILE}\n"))))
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
    // Its mere presence would switch off an AGENTS.md that loads for want of a CLAUDE.md.
    let agents = repo.absolute("AGENTS.md");
    if project.shared().any(|file| file.hops == 0 && file.seen_as == agents) {
        file = file.extended("@AGENTS.md\n");
    }
    Ok(if file.doc.log().is_some() { file } else { file.extended(&format!("{RECENT_HEADING}\n")) })
}
