//! What became of each entry and rule that a file once had.

use std::collections::HashMap;

use crate::document::{BlockKind, Document, trailer};
use crate::paths;
use crate::project::{ARCHIVE_DIR, Project, Reason};
use crate::text::{Span, covers, list, one_line};

/// The best first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Kept,
    Struck,
    /// The file, and when it loads.
    Moved(String, String),
    /// The file, and why no reader gets there.
    Stranded(String, &'static str),
    /// It is in this file, and a heading that governed it is not.
    Reframed(String),
    Lost,
}

impl Fate {
    pub fn is_sound(&self) -> bool {
        matches!(self, Self::Kept | Self::Struck | Self::Moved(..))
    }
}

pub struct Unit {
    pub text: String,
    pub is_entry: bool,
    pub fate: Fate,
    /// Those over it, innermost first. The document's title is none of them, and an entry has none.
    pub headings: Vec<String>,
    /// What it says, whatever its wrapping, strikes and link targets.
    key: String,
}

/// With more than this missing, a search of each file for each would take too long.
const SEARCH_LIMIT: usize = 500;
/// Shorter text could turn up inside other text by chance.
const DISTINCTIVE: usize = 30;

/// The units of `before`, each with its fate in `after` or in another file of the project.
pub fn settle(project: &Project, name: &str, before: &Document, after: &Document) -> Vec<Unit> {
    let (before, after) = (&trailer::set_apart(before), &trailer::set_apart(after));
    let mut old = units(before);
    if let Some(title) = before.outline.headings.first().filter(|first| first.level == 1) {
        let title = title_key(&title.title);
        old.iter_mut().for_each(|unit| _ = unit.headings.pop_if(|outermost| *outermost == title));
    }
    let was_struck: Vec<bool> = old.iter().map(|unit| unit.fate == Fate::Struck).collect();
    old.iter_mut().for_each(|unit| unit.fate = Fate::Lost);
    find(&mut old, name, after, &Fate::Kept);
    for (unit, _) in
        old.iter_mut().zip(was_struck).filter(|(unit, was)| *was && unit.fate == Fate::Struck)
    {
        unit.fate = Fate::Kept;
    }

    let repo = project.repo();
    let ignored = repo.tree().ignored.items().iter().map(|(path, _)| path.as_str());
    let read = project.readings().iter().map(|it| it.source.name.as_str());
    let mut others: Vec<&str> = read.chain(repo.tree().files_below("")).chain(ignored).collect();
    let mut seen = std::collections::HashSet::from([name]);
    others.retain(|path| path.ends_with(".md") && seen.insert(path));
    others.sort_by_key(|path| !path.contains(ARCHIVE_DIR));
    for path in others {
        if old.iter().all(|unit| unit.fate.is_sound()) {
            break;
        }
        // What cannot be read holds nothing, so its text counts as lost.
        let Ok(bytes) = repo.read(&repo.absolute(path), crate::store::PAYLOAD_LIMIT) else {
            continue;
        };
        let doc = Document::parse(String::from_utf8_lossy(&bytes));
        find(&mut old, path, &doc, &fate_in(project, name, path));
    }
    old
}

/// What it means for text of the file `from` to be in `path`.
fn fate_in(project: &Project, from: &str, path: &str) -> Fate {
    let (repo, moved) =
        (project.repo(), |when: &str| Fate::Moved(path.to_owned(), when.to_owned()));
    if path.contains(ARCHIVE_DIR) {
        return moved("is read on request");
    }
    if repo.keeps_private(&repo.absolute(path)) && !repo.keeps_private(&repo.absolute(from)) {
        return Fate::Stranded(path.to_owned(), "git ignores it");
    }
    if let Some(file) = project.files().iter().find(|it| it.source.name == path) {
        return match &file.reason {
            _ if project.launch().iter().any(|it| it.source.name == path) => {
                moved("loads at launch")
            }
            Reason::Rule { globs, .. } => moved(&format!("loads with {}", list(globs, 4))),
            Reason::Import { by } => moved(&format!("loads with {by}")),
            Reason::Hidden { .. } => moved("loads for other agents than Claude Code"),
            Reason::Launch | Reason::Nested => {
                moved(&format!("loads with the files of {}/", file.source.home()))
            }
        };
    }
    let reading = project.readings().iter().find(|it| it.source.name == path);
    let names_it = |file: &crate::project::Loaded| {
        file.source.doc.text().contains(&paths::relative(file.source.dir(), path))
    };
    match reading {
        Some(it) if it.source.role.skill.is_some() => moved("loads when the skill is used"),
        _ if reading.is_some() || project.files().iter().any(names_it) => {
            moved("is read on request")
        }
        _ => Fate::Stranded(path.to_owned(), "nothing leads to it"),
    }
}

/// Gives `fate` to the units that `doc` has, unless they have a better one.
fn find(old: &mut [Unit], name: &str, doc: &Document, fate: &Fate) {
    let own = units(doc);
    let mut copies: HashMap<&str, Vec<&Unit>> = HashMap::new();
    own.iter().for_each(|unit| copies.entry(&unit.key).or_default().push(unit));
    let dated: std::collections::HashSet<String> =
        doc.dated_items().iter().map(|entry| plain(&entry.key())).collect();
    let bodies: Vec<(&str, String)> =
        doc.entries().iter().map(|entry| (&*entry.date_text, plain(&entry.body))).collect();
    let is_adopted = |key: &str| bodies.iter().any(|(date, body)| is_made_of(date, body, key));
    let titles: Vec<String> = doc.outline.headings.iter().map(|it| title_key(&it.title)).collect();
    let may_search = old.iter().filter(|unit| unit.fate == Fate::Lost).count() <= SEARCH_LIMIT;
    let text = if may_search { plain(&doc.visible_text()) } else { String::new() };
    for unit in old.iter_mut().filter(|unit| !unit.fate.is_sound()) {
        let governed = |headings: &[String]| {
            if unit.headings.iter().all(|it| headings.contains(it)) {
                fate.clone()
            } else {
                Fate::Reframed(name.to_owned())
            }
        };
        // One copy of a repeated text is all that there is to keep.
        let of_copy = |copy: &&Unit| match governed(&copy.headings) {
            Fate::Kept if copy.fate == Fate::Struck => Fate::Struck,
            fate => fate,
        };
        let words = plain(unit.text.trim_start_matches(['-', '*', '+', ' ']));
        let found = match copies.get(unit.key.as_str()) {
            Some(copies) => copies.iter().map(of_copy).min(),
            None if may_search && is_adopted(&unit.key) => Some(governed(&titles)),
            None if dated.contains(&unit.key) => Some(fate.clone()),
            // Right below a table, a lone tag was read as a row.
            None if words.starts_with("</") && doc.lines().any(|line| line.trim() == words) => {
                Some(fate.clone())
            }
            // It has become part of a longer text.
            None => {
                (words.len() >= DISTINCTIVE && text.contains(&words)).then(|| governed(&titles))
            }
        };
        if let Some(found) = found.filter(|found| *found < unit.fate) {
            unit.fate = found;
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

fn title_key(title: &str) -> String {
    one_line(title).to_lowercase()
}

fn headings_over(doc: &Document, offset: usize) -> Vec<String> {
    let is_in_log =
        |log: &crate::document::Log| log.parts.iter().any(|part| part.body.contains(&offset));
    if doc.log().is_some_and(is_in_log) {
        return Vec::new();
    }
    doc.outline.headings_over(offset).map(|heading| title_key(&heading.title)).collect()
}

/// Entries, and the paragraphs, items, rows and code blocks around them.
fn units(doc: &Document) -> Vec<Unit> {
    let unit = |span: &Span, key: String, is_struck, is_entry| Unit {
        text: doc.slice(span).trim_end().to_owned(),
        is_entry,
        fate: if is_struck { Fate::Struck } else { Fate::Kept },
        headings: if is_entry { Vec::new() } else { headings_over(doc, span.start) },
        key,
    };
    let teasers =
        doc.log().into_iter().flat_map(|log| &log.teasers).map(|teaser| teaser.span.clone());
    let mut in_log: Vec<Span> =
        doc.entries().iter().map(|entry| entry.span.clone()).chain(teasers).collect();
    in_log.sort_by_key(|span| span.start);
    let blocks = doc
        .outline
        .blocks
        .iter()
        .filter(|block| block.kind != BlockKind::Heading)
        .map(|block| &block.span);
    let rules = blocks
        .chain(doc.outline.fences.iter().map(|fence| &fence.body))
        .filter(|span| !span.is_empty() && !covers(&in_log, span.start));
    let entries = doc
        .entries()
        .iter()
        .map(|entry| unit(&entry.span, plain(&entry.key()), entry.is_struck, true));
    entries
        .chain(rules.map(|span| {
            unit(span, plain(doc.slice(span)), covers(&doc.outline.struck, span.start), false)
        }))
        .collect()
}

/// The text without its wrapping, strikes and link targets.
pub(super) fn plain(text: &str) -> String {
    let text = text.replace("~~", "").replace("\n>", "\n");
    let mut pieces = text.split("](");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, after)| after));
    one_line(&[first].into_iter().chain(rest).collect::<Vec<_>>().join("]"))
}
