//! The lists of gotchas, lessons and decisions that people keep by hand.

use jiff::civil::Date;

use super::entry::after_bullet;
use super::fields::{read_date, split_date, split_separator};
use super::trailer;
use super::{BlockKind, Document, Heading, anchor_key};
use crate::base::text::{Span, has_any_word, one_line};

/// A heading with one of these words may be over a hand-kept list.
const TITLES: &[&str] = &[
    "gotcha",
    "gotchas",
    "learning",
    "learnings",
    "lesson",
    "lessons",
    "hard-won",
    "decision",
    "decisions",
    "notes to self",
];
/// A heading with one of these is about how to decide or learn, and records nothing.
const METHODS: &[&str] = &[
    "framework",
    "making",
    "tree",
    "matrix",
    "guide",
    "process",
    "criteria",
    "machine",
    "deep",
    "mechanism",
    "system",
    "continuous",
    "rules",
    "protocol",
];
/// Words of a title that do not narrow what its list is about.
const GENERAL: &[&str] = &[
    "and",
    "architectural",
    "architecture",
    "common",
    "critical",
    "design",
    "hard",
    "important",
    "key",
    "known",
    "learned",
    "learnt",
    "log",
    "made",
    "notes",
    "pitfalls",
    "project",
    "recent",
    "self",
    "technical",
    "to",
    "won",
];
/// A section with fewer bullets is not counted as a list.
const MIN_BULLETS: usize = 3;

/// Consecutive bullets.
pub struct HandKeptList {
    /// The headings and the line above it that say what its bullets are about, outermost first.
    pub subject: Vec<String>,
    pub items: Vec<HandKeptItem>,
    /// It is under a subheading that also has prose, so its bullets are details of that prose.
    pub is_detail: bool,
}

pub struct HandKeptItem {
    /// Whole lines.
    pub span: Span,
    /// From after the bullet, and after a date that opens it.
    pub words: Span,
    pub date: Option<Date>,
}

impl Document {
    /// The first section in which people keep lessons by hand, with its number of bullets.
    pub fn hand_kept_log(&self) -> Option<(&Heading, usize)> {
        let headings = &self.outline.headings;
        for (index, heading) in headings.iter().enumerate().filter(|it| self.is_hand_kept(it.1)) {
            let next = headings[index + 1..].iter().find(|next| next.level <= 4);
            let end = next.map_or(self.text().len(), |next| next.span.start);
            let bullets = self.list_items(&(heading.span.end..end)).len();
            if bullets >= MIN_BULLETS {
                return Some((heading, bullets));
            }
        }
        None
    }

    /// The lists in the sections with this title, or else in all hand-kept sections. Includes subsections.
    pub fn hand_kept_lists(&self, title: Option<&str>) -> Vec<HandKeptList> {
        let (headings, mut lists, mut read_to) = (&self.outline.headings, Vec::new(), 0);
        for (top, heading) in headings.iter().enumerate() {
            let is_wanted = match title {
                Some(title) => anchor_key(title) == anchor_key(&heading.title),
                None => self.is_hand_kept(heading),
            };
            if !is_wanted || heading.span.start < read_to {
                continue;
            }
            read_to = self.section_end(top);
            let parts = (top..headings.len()).take_while(|it| headings[*it].span.start < read_to);
            let found: Vec<HandKeptList> = parts
                .filter(|it| !self.is_in_log(&headings[*it]))
                .flat_map(|it| self.lists_under(top, it))
                .collect();
            let bullets: usize = found.iter().map(|list| list.items.len()).sum();
            if title.is_some() || bullets >= MIN_BULLETS {
                lists.extend(found);
            }
        }
        lists
    }

    fn is_in_log(&self, heading: &Heading) -> bool {
        self.log().is_some_and(|log| log.contains(heading.span.start))
    }

    fn is_hand_kept(&self, heading: &Heading) -> bool {
        let title = heading.title.to_lowercase();
        (2..=4).contains(&heading.level)
            && !self.is_in_log(heading)
            && has_any_word(&title, TITLES)
            && !has_any_word(&title, METHODS)
    }

    /// The lists directly under heading `index`, which is in the section of heading `top`.
    fn lists_under(&self, top: usize, index: usize) -> Vec<HandKeptList> {
        let headings = &self.outline.headings;
        let body = headings[index].span.end..self.next_heading_start(index);
        let chain = std::iter::successors(Some(index), |it| headings[*it].parent);
        // A heading above the section, such as "Windows", is part of the subject too.
        let is_title = |it: &usize| {
            *it < top && self.title().is_some_and(|title| title.span == headings[*it].span)
        };
        let mut titles: Vec<&str> =
            chain.filter(|it| !is_title(it)).map(|it| headings[it].title.trim()).collect();
        titles.reverse();
        titles.retain(|title| !is_general(title));
        // A dated heading gives its date to the bullets below it.
        let day = titles.iter().rev().find_map(|title| opening_date(title).0);
        let titles = titles.iter().map(|title| opening_date(title).1).filter(|it| !it.is_empty());
        let titles: Vec<String> = titles.map(str::to_owned).collect();

        let items: Vec<HandKeptItem> =
            self.list_items(&body).into_iter().filter_map(|it| self.kept_item(it, day)).collect();
        let (mut lists, mut from, mut has_prose) = (Vec::<HandKeptList>::new(), body.start, false);
        for item in items {
            let above = self.text()[from..item.span.start].trim();
            from = item.span.end;
            match lists.last_mut() {
                Some(list) if above.is_empty() => list.items.push(item),
                _ => {
                    let lead_in = self.lead_in(above);
                    has_prose |= above.len() > lead_in.map_or(0, str::len);
                    let subject = titles.iter().cloned().chain(lead_in.map(one_line)).collect();
                    lists.push(HandKeptList { subject, items: vec![item], is_detail: false });
                }
            }
        }
        has_prose |= self.text()[from..body.end].contains(char::is_alphanumeric);
        lists.iter_mut().for_each(|list| list.is_detail = has_prose && index != top);
        lists
    }

    /// The last paragraph of `above`, if it is bold or ends with a colon.
    fn lead_in(&self, above: &str) -> Option<&str> {
        let last = self.span_of(above.lines().last()?.trim());
        let block = self.outline.block_at(last.start).filter(|it| it.kind != BlockKind::Row)?;
        let text = self.text()[block.span.start.max(self.span_of(above).start)..last.end].trim();
        let bare = text.trim_end_matches(['*', '_']);
        let is_label = text.starts_with("**") && text.ends_with("**") && !bare.ends_with('.');
        (is_label || bare.ends_with([':', '：'])).then_some(text)
    }

    fn kept_item(&self, span: Span, day: Option<Date>) -> Option<HandKeptItem> {
        let span = trailer::without_rule(self, span);
        let (date, words) = opening_date(after_bullet(self.slice(&span).trim())?);
        Some(HandKeptItem { words: self.span_of(words), date: date.or(day), span })
    }
}

/// The date that opens a text, and the rest of it.
fn opening_date(text: &str) -> (Option<Date>, &str) {
    let (written, rest) = split_date(text);
    let date = read_date(written, false, &mut Vec::new());
    let (separator, words) = split_separator(rest);
    let is_closed = written.starts_with(char::is_numeric) == written.ends_with(char::is_numeric);
    let has_separator = !separator.trim().is_empty() || words.is_empty();
    // In `2026-01-05 is the cutoff` the date belongs to the sentence.
    match date {
        Some(_) if is_closed && has_separator => (date, words),
        Some(_) if !words.starts_with(char::is_lowercase) => (date, text),
        _ => (None, text),
    }
}

fn is_general(title: &str) -> bool {
    let title = title.split('(').next().unwrap_or_default().to_lowercase();
    let mut words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| TITLES.contains(&word) || GENERAL.contains(&word))
}
