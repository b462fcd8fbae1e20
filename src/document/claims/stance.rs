//! Whether the words around a citation say that the thing exists.

use super::cues::{
    CHANGELOG_HEADINGS, DOUBTFUL_HEADINGS, DOUBTS, EXAMPLES, NEGATIONS, NEGATIVE_HEADINGS, PAST,
    PAST_HEADINGS, PLACING, SCRATCH, TURNS, WRITING,
};
use crate::document::{Block, BlockKind, Document, Fence};
use crate::text::{Span, covers, find_word, has_any_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// Struck, an example, a negation or an account of the past.
    Silent,
    /// It may be about something else, so only what was true when written can go stale.
    Doubtful,
    Asserts,
}

/// Bytes of a sentence that are read on each side of a citation.
const BEFORE: usize = 240;
const AFTER: usize = 60;

pub struct Stances<'a> {
    doc: &'a Document,
    /// What each heading makes of the text below it.
    headings: Vec<Stance>,
}

impl<'a> Stances<'a> {
    pub fn new(doc: &'a Document) -> Self {
        let mut headings: Vec<Stance> = Vec::new();
        for (index, heading) in doc.outline.headings.iter().enumerate() {
            let title = heading.title.to_lowercase().replace('’', "'");
            let start = title.trim_start_matches(|c: char| !c.is_alphabetic() && c != '❌');
            let is_negative = NEGATIVE_HEADINGS.iter().any(|cue| start.starts_with(cue))
                || title.ends_with("to avoid");
            let own =
                if heading.parent.is_none() && heading.level == 1 && !start.starts_with("change") {
                    Stance::Asserts
                } else if is_negative
                    || has_any_word(&title, PAST_HEADINGS)
                    || has_any_word(&title, CHANGELOG_HEADINGS) && lists_releases(doc, index)
                    || opens_with_date(&title)
                {
                    Stance::Silent
                } else if has_any_word(&title, DOUBTFUL_HEADINGS) {
                    Stance::Doubtful
                } else {
                    Stance::Asserts
                };
            headings.push(heading.parent.map_or(own, |parent| own.min(headings[parent])));
        }
        Self { doc, headings }
    }

    pub fn at(&self, span: &Span) -> Stance {
        let (outline, at) = (&self.doc.outline, span.start);
        if covers(&outline.struck, at)
            || covers(&outline.comments, at)
            || covers(&outline.hidden, at)
        {
            return Stance::Silent;
        }
        // The text of a link to a site names what is on that site.
        let link = outline.links.get(outline.links.partition_point(|link| link.target.start < at));
        if link.is_some_and(|link| {
            link.span.start <= at && self.doc.slice(&link.target).contains("://")
        }) {
            return Stance::Silent;
        }
        let section =
            outline.headings.partition_point(|heading| heading.span.start <= at).checked_sub(1);
        let mut stance = section.map_or(Stance::Asserts, |index| self.headings[index]);
        let entry = self.doc.log().and_then(|log| log.entry_at(at));
        if let Some(entry) = entry {
            stance = if entry.is_struck || entry.is_historic {
                Stance::Silent
            } else {
                Stance::Doubtful
            };
        }
        let fence =
            outline.fences[..outline.fences.partition_point(|fence| fence.span.start <= at)].last();
        let (own, lead_in) = match (fence.filter(|fence| at < fence.span.end), outline.block_at(at))
        {
            (Some(fence), _) => (self.in_fence(fence, span), fence.lead_in),
            (None, Some(block))
                if entry.is_none() && opens_with_date(self.doc.slice(&block.span)) =>
            {
                return Stance::Silent;
            }
            (None, Some(block)) => (self.in_block(block, span), block.lead_in),
            (None, None) => (Stance::Asserts, None),
        };
        let lead_ins =
            std::iter::successors(lead_in, |index| outline.blocks[*index].lead_in).take(4);
        lead_ins
            .map(|index| &outline.blocks[index])
            .filter(|block| block.kind != BlockKind::Heading)
            .map(|block| self.introduced_by(block))
            .fold(stance.min(own), Ord::min)
    }

    fn in_block(&self, block: &Block, span: &Span) -> Stance {
        let before =
            self.words(block.span.start.max(span.start.saturating_sub(BEFORE))..span.start);
        let after = self.words(span.end..block.span.end.min(span.end + AFTER));
        sentence(&before, &after)
    }

    /// A command is qualified by the comment on its line or just above it.
    fn in_fence(&self, fence: &Fence, span: &Span) -> Stance {
        let line = self.doc.full_line(span.start);
        let above =
            if line.start > fence.body.start { self.doc.line(line.start - 1).trim() } else { "" };
        let beside = self
            .doc
            .text()
            .get(span.end..line.end)
            .and_then(|rest| rest.split_once(['#', '(', '←']));
        let comments = [above.strip_prefix('#'), beside.map(|(_, comment)| comment)];
        let judge = |comment: &str| {
            let comment = comment.trim().to_lowercase();
            let start = comment.trim_start_matches(['(', '[']);
            let opens_with =
                |cues: &[&str]| cues.iter().any(|cue| find_word(start, cue).next() == Some(0));
            if opens_with(NEGATIVE_HEADINGS)
                || opens_with(PAST)
                || opens_with(&["bad", "wrong", "old", "before:", "example", "e.g"])
            {
                Stance::Silent
            } else if has_any_word(&comment, DOUBTS) || has_any_word(&comment, PAST) {
                Stance::Doubtful
            } else {
                Stance::Asserts
            }
        };
        comments.into_iter().flatten().map(judge).min().unwrap_or(Stance::Asserts)
    }

    /// What a line such as "Never create:" makes of the list or fence that follows it.
    fn introduced_by(&self, block: &Block) -> Stance {
        let text =
            self.words(block.span.start.max(block.span.end.saturating_sub(BEFORE))..block.span.end);
        let text = text.trim_end();
        if opens_with_date(text) && self.doc.log().is_none_or(|log| !log.contains(block.span.start))
        {
            return Stance::Silent;
        }
        let is_label = text.ends_with([':', '：']) || text.split_whitespace().count() <= 3;
        let stance = sentence(text.trim_end_matches([':', '：', '.']), "");
        if is_label && block.kind != BlockKind::Row { stance } else { stance.max(Stance::Doubtful) }
    }

    /// In lower case on one line, without emphasis, and with no code or link target to be taken for a cue.
    fn words(&self, span: Span) -> String {
        let (text, code) = (self.doc.text(), &self.doc.outline.code);
        let start =
            (span.start..=text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len());
        let chars = text[start..].char_indices().take_while(|(at, _)| start + at < span.end);
        let links = &self.doc.outline.links;
        let is_target = |at: usize| {
            links
                .get(links.partition_point(|link| link.target.end <= at))
                .is_some_and(|link| link.target.start <= at)
        };
        let mut words = String::with_capacity(span.len());
        for (at, c) in chars.filter(|(_, c)| !matches!(c, '*' | '\r')) {
            match c {
                _ if covers(code, start + at) || is_target(start + at) => {}
                '’' => words.push('\''),
                _ if c.is_whitespace() => words.extend((!words.ends_with(' ')).then_some(' ')),
                _ => words.push(c.to_ascii_lowercase()),
            }
        }
        words
    }
}

fn sentence(before: &str, after: &str) -> Stance {
    let before = before.replace("e.g.", "e.g").replace("i.e.", "i.e");
    let (before, after) = (
        after_last(&before, &[". ", "! ", "? ", "。"]),
        after.split(". ").next().unwrap_or_default(),
    );
    let clause = after_last(before, &["; ", " — ", " – ", " - ", " -- ", "|", ") ", "),"]);
    // In "skip these unless asked: …", the list belongs to the main clause.
    let main = clause.split_once(" unless ").filter(|(_, condition)| condition.contains(':'));
    let governing = after_last(main.map_or(clause, |(main, _)| main), TURNS);
    let next = after.split([';', '|', '—']).next().unwrap_or_default();
    let lead = before.trim_end_matches(['`', ' ', '[']);
    let follows = |words: &[&str]| words.iter().any(|word| lead.ends_with(word));
    let is_destination = follows(&[" to", " by", " with", " into"]);
    let is_past = has_any_word(governing, PAST) && !is_destination || has_any_word(next, PAST);
    let is_denied = has_any_word(
        next,
        &[
            "does not exist",
            "doesn't exist",
            "do not exist",
            "is not",
            "isn't",
            "must not",
            "should not",
            "banned",
            "are forbidden",
            "is forbidden",
            "not allowed",
        ],
    );
    // A place to write to need not exist beforehand.
    let is_target = follows(&[" to", " into"]) && has_any_word(governing, WRITING)
        || follows(&[" in", " into", " under"])
            && has_any_word(governing, SCRATCH)
            && has_any_word(governing, PLACING);
    if has_any_word(governing, NEGATIONS)
        || is_dismissed(governing)
        || is_target
        || has_any_word(governing, EXAMPLES)
        || is_past
        || is_denied
    {
        Stance::Silent
    } else if [NEGATIONS, EXAMPLES, PAST, DOUBTS]
        .iter()
        .any(|cues| has_any_word(before, cues) || has_any_word(next, cues))
    {
        Stance::Doubtful
    } else {
        Stance::Asserts
    }
}

/// Whether the reader is told to pass over what follows. "Ignore rules are in" tells of a place.
fn is_dismissed(clause: &str) -> bool {
    let object = ["ignore", "disregard", "exclude"]
        .iter()
        .filter_map(|verb| Some(&clause[find_word(clause, verb).last()? + verb.len()..]))
        .min_by_key(|object| object.len());
    object.is_some_and(|object| {
        !has_any_word(object, &["in", "via", "with", "using", "by", "is", "are", "file", "list"])
    })
}

/// The text after the last of the marks.
fn after_last<'a>(text: &'a str, marks: &[&str]) -> &'a str {
    let ends = marks
        .iter()
        .filter(|mark| text.contains(*mark))
        .filter_map(|mark| Some(find_word(text, mark).last()? + mark.len()));
    &text[ends.max().unwrap_or(0)..]
}

fn opens_with_date(text: &str) -> bool {
    let start = text.trim_start_matches(['*', '[', '(', '_', '|', ' ']);
    start.get(..10).is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
}

fn lists_releases(doc: &Document, heading: usize) -> bool {
    let section = &doc.text()[doc.outline.headings[heading].span.end..doc.section_end(heading)];
    section.lines().map(|line| line.trim_start_matches(['#', '-', '*', '[', ' ', 'v'])).any(
        |start| {
            let is_numbered = start.starts_with(|c: char| c.is_ascii_digit())
                && !start.get(..4).is_some_and(|head| head.contains(". "));
            is_numbered
                || ["Added", "Fixed", "Changed", "Recent"]
                    .iter()
                    .any(|word| start.starts_with(word))
        },
    )
}
