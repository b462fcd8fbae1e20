//! Turning a hand-kept list into entries of the log.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use jiff::civil::Date;

use super::dating::DateFinder;
use super::lint::EditedEntry;
use super::{archive, headline, init, insertion};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::store::{Changes, FileChange};
use crate::base::text::{Span, has_any_word};
use crate::markdown::trailer::{self, Trailer};
use crate::markdown::{BODY_LIMIT, Document, Entry, HandKeptItem, HandKeptList, secrets};
use crate::project::{OpenFile, Project};

/// Replaces an adopted list, so that its heading, which links may point to, is not left empty.
const POINTER: &str = "These are now in the Decisions & Learnings log.";
/// The most characters of a list's subject that each of its entries repeats.
const SUBJECT_LIMIT: usize = 100;

pub struct Adoption {
    /// The file as it is now.
    pub file: OpenFile,
    /// The full texts come first, so that an interruption cannot lose any text.
    pub changes: Changes,
    pub entries: usize,
    /// How many of them link to their full text.
    pub linked: usize,
    /// The first line of each bullet or list that stays, and why.
    pub left: Vec<(String, &'static str)>,
    /// Set if history is incomplete, in which case the dates may be too late.
    pub history_gap: Option<String>,
}

/// Adopts the lists under `title`, or else those under headings about lessons or decisions.
pub fn plan(project: &Project, title: Option<&str>) -> Result<Adoption> {
    let mut file = OpenFile::at(project, &init::file_that_loads(project))?;
    if let Some(source) = project.loader.source(&file.change.path) {
        file.archive_dir = project.archive_dir(&source);
    }
    let (doc, dating) = (&file.doc, DateFinder::new(project, &file.name));
    let mut drafts = Drafts {
        project,
        file: &file,
        imports: archive::live_imports(project, &file),
        tags: doc.entries().iter().filter_map(|entry| entry.tag.clone()).collect(),
        entries: Vec::new(),
        full_texts: Changes::default(),
    };
    let (mut cuts, mut left) = (Vec::new(), Vec::new());
    for list in doc.hand_kept_lists(title) {
        if let Some(reason) = why_list_stays(doc, &list) {
            left.push((doc.line(list.items[0].span.start).to_owned(), reason));
            continue;
        }
        let mut moved = Vec::new();
        for item in &list.items {
            let date = item.date.unwrap_or_else(|| dating.first_seen(doc.slice(&item.words)));
            match drafts.add(&list, item, date)? {
                Some(reason) => left.push((doc.line(item.span.start).to_owned(), reason)),
                None => moved.push(item.span.clone()),
            }
        }
        cuts.extend(removal(doc, &list, moved));
    }
    let Drafts { entries, full_texts: mut changes, .. } = drafts;
    let (linked, history_gap) = (changes.0.len(), dating.gap());
    if !entries.is_empty() {
        let new: Vec<(Date, &str)> = entries.iter().map(|(date, line)| (*date, &**line)).collect();
        let rest = init::with_log(file.edited(cuts))?;
        changes.push(insertion::add(&rest, &new, Vec::new())?.change);
    }
    Ok(Adoption { file, changes, entries: entries.len(), linked, left, history_gap })
}

fn why_list_stays(doc: &Document, list: &HandKeptList) -> Option<&'static str> {
    let (comments, start) = (&doc.outline.comments, list.items[0].span.start);
    let (above, below) = comments.split_at(comments.partition_point(|it| it.start < start));
    let says = |comment: &Span, words| has_any_word(&doc.slice(comment).to_lowercase(), words);
    if above.last().is_some_and(|it| says(it, &["start", "begin"]))
        && below.iter().any(|it| says(it, &["end"]))
    {
        Some("the list is between another tool's markers")
    } else if list.is_detail {
        Some("the list belongs to the text beside it")
    } else if subject(list).chars().count() > SUBJECT_LIMIT {
        Some("the list depends on the long line or headings above it")
    } else {
        None
    }
}

/// The prefix of each entry, since `Never:` or `On Windows` above a list is part of its meaning.
fn subject(list: &HandKeptList) -> String {
    let parts = list.subject.iter().map(|part| part.replace("**", ""));
    parts.map(|part| format!("{}: ", part.trim_end_matches([':', '：', ' ']))).collect()
}

fn removal(doc: &Document, list: &HandKeptList, moved: Vec<Span>) -> Vec<Edit> {
    let (Some(first), Some(last)) = (moved.first(), moved.last()) else { return Vec::new() };
    if moved.len() < list.items.len() {
        return moved.into_iter().map(Edit::delete).collect();
    }
    // A section with the log's own title becomes the log.
    let heading = doc.outline.headings_over(first.start).next();
    let is_the_log =
        heading.is_some_and(|it| Document::parse(doc.line(it.span.start)).log().is_some());
    let newline = doc.newline();
    // Blank lines keep adjacent text from joining the pointer, and `---` from making it a heading.
    let gap = |line: &str| if line.trim().is_empty() { "" } else { newline };
    let below = doc.text()[last.end..].lines().next().unwrap_or_default();
    let pointer = format!("{}{POINTER}{newline}{}", gap(doc.line(first.start - 1)), gap(below));
    vec![Edit::replace(first.start..last.end, if is_the_log { String::new() } else { pointer })]
}

struct Drafts<'a> {
    project: &'a Project,
    file: &'a OpenFile,
    imports: BTreeMap<usize, String>,
    tags: HashSet<String>,
    entries: Vec<(Date, String)>,
    full_texts: Changes,
}

impl Drafts<'_> {
    /// Adds the entry for a bullet, or returns why the bullet has to stay.
    fn add(
        &mut self,
        list: &HandKeptList,
        item: &HandKeptItem,
        date: Date,
    ) -> Result<Option<&'static str>> {
        if let Some(reason) = self.why_item_stays(item) {
            return Ok(Some(reason));
        }
        let words = self.file.doc.slice(&item.words);
        let (paragraph, is_all) = first_paragraph(words);
        let (tag, subject) = (headline::tag(&paragraph, &self.tags), subject(list));
        let head = format!("- {date} — **{tag}** — {subject}");
        let is_short = is_all && subject.chars().count() + paragraph.chars().count() <= BODY_LIMIT;
        let (line, full_text) = if is_short {
            (head + &paragraph, None)
        } else {
            let (name, change) = self.full_text(list, item, &format!("{date}-{tag}"))?;
            let link = paths::relative(self.file.dir(), &name).replace(' ', "%20");
            (format!("{head}{} [Full text]({link})", headline::summary(&paragraph)), Some(change))
        };
        let latest = self.project.env().latest_date();
        let entry = Entry::from_text(&line);
        if entry.is_none_or(|entry| EditedEntry::new(&entry, false).objection(latest).is_some()) {
            return Ok(Some("its words do not make a valid entry"));
        }
        self.tags.insert(tag);
        self.entries.push((date, line));
        self.full_texts.0.extend(full_text);
        Ok(None)
    }

    fn why_item_stays(&self, item: &HandKeptItem) -> Option<&'static str> {
        let (doc, span) = (&self.file.doc, &item.span);
        let below = doc.span_of(doc.text()[span.end..].trim_start()).start;
        let line_above = doc.full_line(span.start - 1).start;
        let comments = &doc.outline.comments;
        let next_comment = comments.get(comments.partition_point(|it| it.end <= line_above));
        if item.date.is_some_and(|date| date > self.project.env().today()) {
            Some("its date is in the future, so that is part of what it says")
        } else if self.imports.range(span.clone()).next().is_some() {
            Some("it imports a file")
        } else if !secrets::find(doc.slice(span)).is_empty() {
            Some("it holds a credential")
        } else if doc.slice(&item.words).starts_with("~~") {
            Some("it is struck through")
        } else if next_comment.is_some_and(|it| {
            span.contains(&it.start) || it.start < span.start && doc.is_opaque(it.start)
        }) {
            Some("it has a comment")
        } else if doc.outline.fence_at(below).is_some() {
            Some("the code block below may belong to it; indent that")
        } else if matches!(trailer::find(doc, span), Some(Trailer::Unclear(_))) {
            Some("a line at its margin may be a rule; indent that, or put a blank line above it")
        } else {
            None
        }
    }

    /// Plans a file that holds the whole bullet, below its headings and its subject.
    fn full_text(
        &self,
        list: &HandKeptList,
        item: &HandKeptItem,
        stem: &str,
    ) -> Result<(String, FileChange)> {
        let (file, doc) = (self.file, &self.file.doc);
        let mut headings: Vec<_> = doc.outline.headings_over(item.span.start).collect();
        headings.reverse();
        let mut text = String::new();
        for heading in headings {
            text += &format!("{}\n", archive::relinked(file, &heading.span));
        }
        if let Some(lead_in) = list.subject.last().filter(|last| !text.contains(*last)) {
            text += &format!("{lead_in}\n\n");
        }
        text += &archive::relinked(file, &item.span);
        let definitions = archive::definitions(file, &text, "");
        if !definitions.is_empty() {
            text += &format!("\n{definitions}");
        }
        let text = text.replace('\n', doc.newline());
        let (mut name, mut copy) = (format!("{stem}.md"), 1);
        loop {
            let path = paths::child(&file.archive_dir, &name);
            let change = OpenFile::at(self.project, &self.project.repo().absolute(&path))?.change;
            // An earlier run may have stopped after writing this file.
            if change.before.as_ref().is_none_or(|old| *old == text) {
                return Ok((path, change.to(text)));
            }
            copy += 1;
            name = format!("{stem}-{copy}.md");
        }
    }
}

/// A bullet's first paragraph on one line, and whether that is all of it.
fn first_paragraph(words: &str) -> (String, bool) {
    let opens_block = |line: &str| {
        let doc = Document::parse(line);
        line.starts_with(['>', '|', '#'])
            || !doc.outline.fences.is_empty()
            || !doc.all_items().is_empty()
    };
    let lines: Vec<&str> = words.lines().map(str::trim).collect();
    let more = lines.iter().skip(1).take_while(|line| !line.is_empty() && !opens_block(line));
    let length = lines.len().min(1 + more.count());
    (lines[..length].join(" "), length == lines.len())
}
