//! Traces each entry and rule of a file's old text to where it is now.

use std::collections::{HashMap, HashSet};

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::units::{self, TextUnit, normalize};
use crate::base::paths;
use crate::base::store::PAYLOAD_LIMIT;
use crate::base::text::list;
use crate::compact::moves::destination;
use crate::markdown::{Document, trailer};
use crate::project::{ARCHIVE_DIR, AgentFile, Project, Reason};

/// What became of a unit. Ordered from best to worst.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Kept,
    Struck,
    /// The file, and when it loads.
    Moved(String, String),
    /// It was false, and has been changed as `check` or a review suggests.
    Corrected,
    /// The file, and why no agent would read it.
    Unreachable(String, &'static str),
    /// It is in this file, under other headings or parents than it had.
    ContextChanged(String),
    Lost,
}

impl Status {
    pub fn is_preserved(&self) -> bool {
        matches!(self, Self::Kept | Self::Struck | Self::Moved(..) | Self::Corrected)
    }
}

/// With more units missing than this, the substring search is skipped as too slow.
const SEARCH_LIMIT: usize = 500;
/// Shorter text could turn up inside other text by chance.
const MIN_SEARCH_LENGTH: usize = 30;

/// The units of `before`, each with what became of it in `after` or in another file of the project.
pub fn locate(
    project: &Project,
    name: &str,
    before: &Document,
    after: &Document,
) -> Vec<(TextUnit, Status)> {
    let (before, after) = (&trailer::separate_rules(before), &trailer::separate_rules(after));
    let mut old: Vec<(TextUnit, Status)> =
        units::of(before).into_iter().map(|it| (it, Status::Lost)).collect();
    find(&mut old, name, after, &Status::Kept);

    let repo = project.repo();
    // For a removed import, what matters is the imported file. If that is gone, it is verified separately.
    old.retain_mut(|(unit, status)| {
        let Some(written) = unit.import.as_ref().filter(|_| !status.is_preserved()) else {
            return true;
        };
        let Some(path) = paths::join(paths::parent(name), written) else { return true };
        *status = status_in(project, name, &path);
        repo.absolute(&path).is_file() || written.starts_with(['~', '/'])
    });
    let ignored = repo.tree().ignored.items().iter().map(|(path, _)| path.as_str());
    let read = project.agent_files().iter().map(|it| it.source.name.as_str());
    let mut others: Vec<&str> = read.chain(repo.tree().files_below("")).chain(ignored).collect();
    let mut seen = HashSet::from([name]);
    others.retain(|path| paths::is_markdown(path) && seen.insert(path));
    others.sort_by_key(|path| !path.contains(ARCHIVE_DIR));
    for path in others {
        if old.iter().all(|(_, status)| status.is_preserved()) {
            break;
        }
        // Text in an unreadable file counts as lost.
        let Ok(bytes) = repo.read(&repo.absolute(path), PAYLOAD_LIMIT) else { continue };
        let doc = Document::parse(String::from_utf8_lossy(&bytes));
        find(&mut old, path, &doc, &status_in(project, name, path));
    }
    old
}

/// Counts a missing unit as preserved if its counterpart in `corrected` is.
pub fn allow_corrections(units: &mut [(TextUnit, Status)], corrected: &[(TextUnit, Status)]) {
    let keys =
        |all: &[(TextUnit, Status)]| Vec::from_iter(all.iter().map(|(unit, _)| unit.key.clone()));
    for operation in capture_diff_slices(Algorithm::Myers, &keys(units), &keys(corrected)) {
        let (tag, old, new) = operation.as_tag_tuple();
        let is_paired = old.len() == new.len();
        let missing = units[old].iter_mut().enumerate().filter(|(_, it)| !it.1.is_preserved());
        for (offset, (_, status)) in missing {
            let counterparts = if is_paired {
                &corrected[new.start + offset..][..1]
            } else {
                &corrected[new.clone()]
            };
            if counterparts.iter().all(|(_, status)| status.is_preserved()) {
                *status = if tag == DiffTag::Equal {
                    counterparts[0].1.clone()
                } else {
                    Status::Corrected
                };
            }
        }
    }
}

/// The status of text that has moved from the file `from` to `path`.
fn status_in(project: &Project, from: &str, path: &str) -> Status {
    let repo = project.repo();
    let moved = |when: &str| Status::Moved(path.to_owned(), when.to_owned());
    let unreachable = |why| Status::Unreachable(path.to_owned(), why);
    if path.contains(ARCHIVE_DIR) {
        return moved("is read on request");
    }
    if repo.keeps_private(&repo.absolute(path)) && !repo.keeps_private(&repo.absolute(from)) {
        return unreachable("git ignores it");
    }
    let loaded = |name: &str| project.files().iter().find(|it| it.source.name == name);
    let is_hidden = |name: &str| loaded(name).is_some_and(|file| file.is_hidden());
    if project.launch().iter().any(|it| it.source.name == path) {
        return moved("loads at launch");
    }
    if let Some(file) = loaded(path) {
        return match &file.reason {
            Reason::Rule { globs, .. }
                if destination::matching(project, path, globs).is_empty() =>
            {
                unreachable("its globs match no file")
            }
            Reason::Rule { globs, .. } => moved(&format!("loads with {}", list(globs, 4))),
            Reason::Import { by } => moved(&format!("loads with {by}")),
            Reason::Hidden { .. } if is_hidden(from) => moved("loads for other agents"),
            Reason::Hidden { .. } => unreachable("only other agents read it"),
            _ => moved(&format!("loads with the files of {}/", file.source.home())),
        };
    }
    let is_in_commands = paths::parents(path).any(|dir| paths::name(dir) == "commands");
    // Not asked of a rule or another agent's file, since a mention seldom tells the reader to open one.
    let names_it = |it: &AgentFile| {
        let (file, text) = (&it.source, it.source.doc.visible_text());
        file.name != path
            && (!is_hidden(&file.name) || is_hidden(from))
            && [file.dir(), file.home()]
                .iter()
                .any(|dir| text.contains(&paths::relative(dir, path)))
    };
    match project.agent_files().iter().find(|it| it.source.name == path) {
        Some(it) if it.is_for_others => unreachable("only other agents read it"),
        Some(it) if it.source.role.skill.is_some() => moved("loads when the skill is used"),
        Some(it) if it.source.role.is_portable && is_in_commands => {
            moved("loads when the command is used")
        }
        _ if project.instructions().iter().any(names_it) => moved("is read on request"),
        _ => unreachable("nothing leads to it"),
    }
}

/// Gives `status` to the units that are in `doc`, unless they already have a better one.
fn find(old: &mut [(TextUnit, Status)], name: &str, doc: &Document, status: &Status) {
    let own = units::of(doc);
    let mut copies: HashMap<&str, Vec<&TextUnit>> = HashMap::new();
    own.iter().for_each(|unit| copies.entry(&unit.key).or_default().push(unit));
    let dated: HashSet<String> =
        doc.dated_items().iter().map(|entry| normalize(&entry.key())).collect();
    let bodies: Vec<(&str, String)> =
        doc.entries().iter().map(|entry| (&*entry.date_text, normalize(&entry.body))).collect();
    let titles: HashSet<String> =
        doc.outline.headings.iter().map(|it| units::ancestor_key(&it.title)).collect();
    let may_search =
        old.iter().filter(|(_, status)| *status == Status::Lost).count() <= SEARCH_LIMIT;
    for (unit, best) in old.iter_mut().filter(|(_, status)| !status.is_preserved()) {
        let if_in_context = |is_in_context: bool| {
            if is_in_context { status.clone() } else { Status::ContextChanged(name.to_owned()) }
        };
        // One copy of a repeated text is enough.
        let of_copy = |copy: &TextUnit| match if_in_context(unit.fits_under(&copy.context)) {
            Status::Kept if copy.is_struck && !unit.is_struck => Status::Struck,
            status => status,
        };
        let is_adopted = || bodies.iter().any(|(date, body)| is_made_of(date, body, &unit.key));
        // A heading that was empty is no longer a unit once it has text or the index below it.
        let is_heading = unit.title.as_ref().is_some_and(|title| titles.contains(title));
        let words = normalize(unit.text.trim_start_matches(['-', '*', '+', ' ']));
        let found = match copies.get(unit.key.as_str()) {
            Some(copies) => copies.iter().copied().map(of_copy).min(),
            None if is_heading || may_search && is_adopted() => {
                let mut headings = unit.context.iter().filter(|it| it.is_heading && !it.is_title);
                Some(if_in_context(headings.all(|it| titles.contains(&it.key))))
            }
            None if dated.contains(&unit.key) => Some(status.clone()),
            // A closing tag directly below a table was parsed as a row.
            None if words.starts_with("</") && doc.lines().any(|line| line.trim() == words) => {
                Some(status.clone())
            }
            // It may now be part of a longer text, as long as that does not turn it into a prohibition.
            None if may_search && words.len() >= MIN_SEARCH_LENGTH => {
                let holders = own
                    .iter()
                    .filter(|it| it.key.contains(&words) && (unit.forbids || !it.forbids));
                holders.map(of_copy).min()
            }
            None => None,
        };
        if let Some(found) = found.filter(|found| found < best) {
            *best = found;
        }
    }
}

/// Whether an entry is a bullet that was adopted: the same words, perhaps after its list's subject.
fn is_made_of(date: &str, body: &str, bullet: &str) -> bool {
    let undated =
        bullet.strip_prefix(date).map(|it| it.trim_start_matches([' ', ':', '-', '–', '—']));
    let head = body.strip_suffix(undated.unwrap_or(bullet));
    head.is_some_and(|head| head.is_empty() || head.ends_with(": "))
}
